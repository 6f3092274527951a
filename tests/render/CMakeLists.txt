find_package(PNG REQUIRED)
orrery_tests(render LINK PNG::PNG Orrery::host Orrery::physics "${ORRERY_WGPU_LIBRARY}")
target_include_directories(orrery_render_tests SYSTEM PRIVATE "${ORRERY_WGPU_INCLUDE_DIR}")
target_compile_definitions(orrery_render_tests PRIVATE
                           SWARM_SHADER="${PROJECT_SOURCE_DIR}/examples/swarm/swarm.wgsl")
