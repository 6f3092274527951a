find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
find_path(ORRERY_XXHASH_DIR xxhash.h REQUIRED)

orrery_module(core PRIVATE nlohmann_json::nlohmann_json TBB::tbb)
target_include_directories(orrery_core SYSTEM PUBLIC "$<BUILD_INTERFACE:${ORRERY_PFR_DIR}>"
                                                     "$<BUILD_INTERFACE:${ORRERY_GLM_DIR}>"
                                              PRIVATE "${ORRERY_XXHASH_DIR}")
# Calls within the library go straight to their target.
target_link_options(orrery_core PRIVATE LINKER:-Bsymbolic-functions)

# Systems are compiled in the user's files, so these are public. A fused multiply-add rounds once
# where the source rounds twice, and so would make hashes depend on the compiler.
target_compile_options(orrery_core PUBLIC -ffp-contract=off)
target_compile_options(orrery_core PUBLIC -mavx2 -mbmi -mbmi2 -mpopcnt -mlzcnt)

# Its loops have a few turns each, so setting up vectors would cost more than they save.
set_source_files_properties(storage/plain_move.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)

if(ORRERY_SANITIZE STREQUAL thread)
  set_source_files_properties(tick/workers.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread
                                                          COMPILE_DEFINITIONS ORRERY_ANNOTATE_THREADS)
endif()
