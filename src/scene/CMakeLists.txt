find_package(assimp CONFIG REQUIRED)
find_package(libjpeg-turbo CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(PNG REQUIRED)
find_path(ORRERY_UNORDERED_DIR boost/unordered/unordered_flat_map.hpp REQUIRED)
find_library(ORRERY_XXHASH_LIBRARY xxhash REQUIRED)

orrery_module(scene USES core
              PRIVATE assimp::assimp libjpeg-turbo::turbojpeg nlohmann_json::nlohmann_json PNG::PNG
                      "${ORRERY_XXHASH_LIBRARY}")
target_include_directories(orrery_scene SYSTEM PRIVATE "${ORRERY_UNORDERED_DIR}")
# Asset ids hash computed floats, which must not depend on whether the compiler fuses operations.
target_compile_options(orrery_scene PRIVATE -ffp-contract=off)
