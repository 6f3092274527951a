find_package(imgui CONFIG REQUIRED)
find_path(ORRERY_ENTT_DIR entt/entt.hpp REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp network/*.cpp)
list(FILTER sources EXCLUDE REGEX "/physics_rows\\.cpp$")
add_executable(orrery_bench ${sources})
target_link_libraries(orrery_bench PRIVATE Orrery::agents Orrery::host Orrery::render "${ORRERY_WGPU_LIBRARY}" orrery_bench_physics)
target_link_libraries(orrery_bench PRIVATE Orrery::script orrery_lua Orrery::store Orrery::net orrery_test_databases)
target_link_libraries(orrery_bench PRIVATE Orrery::editor imgui::imgui)
target_include_directories(orrery_bench PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_include_directories(orrery_bench SYSTEM PRIVATE "${ORRERY_ENTT_DIR}" "${ORRERY_WGPU_INCLUDE_DIR}")
target_compile_definitions(orrery_bench PRIVATE
  ORRERY_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  ORRERY_BENCH_SERVER="$<TARGET_FILE:orrery_bench_server>"
  ORRERY_COMPILER="${CMAKE_CXX_COMPILER}"
  ORRERY_ENTT_DIR="${ORRERY_ENTT_DIR}"
  ORRERY_PFR_DIR="${ORRERY_PFR_DIR}")

add_executable(orrery_bench_server network/server/main.cpp)
target_link_libraries(orrery_bench_server PRIVATE Orrery::server)
add_dependencies(orrery_bench orrery_bench_server orrery_program)
set_property(SOURCE job.cpp PROPERTY COMPILE_DEFINITIONS ORRERY_PROGRAM="$<TARGET_FILE:orrery_program>")

# Apart, so that the flags that Jolt needs reach no other row.
add_library(orrery_bench_physics STATIC physics_rows.cpp)
target_link_libraries(orrery_bench_physics PRIVATE Orrery::physics orrery_jolt)
target_include_directories(orrery_bench_physics PRIVATE "${PROJECT_SOURCE_DIR}/src")

# The benchmark times the compiler on these. Being in a target, they are also linted.
add_library(orrery_bench_first OBJECT first/entt.cpp first/orrery.cpp)
target_link_libraries(orrery_bench_first PRIVATE Orrery::core)
target_include_directories(orrery_bench_first SYSTEM PRIVATE "${ORRERY_ENTT_DIR}")
