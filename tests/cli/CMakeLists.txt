find_package(nlohmann_json CONFIG REQUIRED)
find_package(PNG REQUIRED)

add_executable(fickle games/fickle.cpp)
target_link_libraries(fickle PRIVATE Orrery::cli)

orrery_tests(cli LINK nlohmann_json::nlohmann_json PNG::PNG)
target_compile_definitions(orrery_cli_tests PRIVATE ORRERY_PROGRAMS="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
                                                    ORRERY_VERSION="${PROJECT_VERSION}")
add_dependencies(orrery_cli_tests orrery_program ecosystem swarm tumble fickle)
