# Jolt's exported target does not match its own library, so these are the settings that it was built with.
find_library(ORRERY_JOLT_LIBRARY Jolt REQUIRED)
find_path(ORRERY_JOLT_INCLUDE_DIR Jolt/Jolt.h REQUIRED)

orrery_module(physics USES core scene PRIVATE ${ORRERY_JOLT_LIBRARY})
target_include_directories(orrery_physics SYSTEM PRIVATE ${ORRERY_JOLT_INCLUDE_DIR})
target_compile_definitions(orrery_physics PRIVATE
  JPH_SHARED_LIBRARY JPH_NO_DEBUG JPH_CROSS_PLATFORM_DETERMINISTIC JPH_OBJECT_STREAM JPH_USE_AVX2 JPH_USE_AVX
  JPH_USE_SSE4_1 JPH_USE_SSE4_2 JPH_USE_LZCNT JPH_USE_TZCNT JPH_USE_F16C)
target_compile_options(orrery_physics PRIVATE -mavx2 -mbmi -mpopcnt -mlzcnt -mf16c -ffp-contract=off)
if(ORRERY_SANITIZE MATCHES "undefined")
  target_compile_options(orrery_physics PRIVATE -fno-sanitize=vptr)  # Jolt has no RTTI.
endif()
