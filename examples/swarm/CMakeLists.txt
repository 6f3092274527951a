add_executable(swarm main.cpp)
target_link_libraries(swarm PRIVATE Orrery::cli)
target_compile_definitions(swarm PRIVATE SWARM_SHADER="${CMAKE_CURRENT_SOURCE_DIR}/swarm.wgsl")
