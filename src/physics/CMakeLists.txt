find_library(ORRERY_JOLT_LIBRARY Jolt REQUIRED)
find_path(ORRERY_JOLT_INCLUDE_DIR Jolt/Jolt.h REQUIRED)

# Jolt's exported target does not match its own library, so these are the settings that it was built with.
add_library(orrery_jolt INTERFACE IMPORTED GLOBAL)
target_link_libraries(orrery_jolt INTERFACE ${ORRERY_JOLT_LIBRARY})
target_include_directories(orrery_jolt SYSTEM INTERFACE ${ORRERY_JOLT_INCLUDE_DIR})
target_compile_definitions(orrery_jolt INTERFACE
  JPH_SHARED_LIBRARY JPH_NO_DEBUG JPH_CROSS_PLATFORM_DETERMINISTIC JPH_OBJECT_STREAM JPH_USE_AVX2 JPH_USE_AVX
  JPH_USE_SSE4_1 JPH_USE_SSE4_2 JPH_USE_LZCNT JPH_USE_TZCNT JPH_USE_F16C)
target_compile_options(orrery_jolt INTERFACE -mavx2 -mbmi -mpopcnt -mlzcnt -mf16c -ffp-contract=off)
if(ORRERY_SANITIZE MATCHES "undefined")
  target_compile_options(orrery_jolt INTERFACE -fno-sanitize=vptr)  # Jolt has no RTTI.
endif()

orrery_module(physics USES core scene PRIVATE $<BUILD_INTERFACE:orrery_jolt>)
set_source_files_properties(pair_filter.cpp PROPERTIES COMPILE_OPTIONS -fno-rtti)
