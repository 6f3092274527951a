find_package(nlohmann_json CONFIG REQUIRED)
find_package(PNG REQUIRED)

foreach(game IN ITEMS colony fickle ledger)
  add_executable(${game} games/${game}.cpp)
  target_link_libraries(${game} PRIVATE Orrery::cli)
endforeach()
target_include_directories(ledger PRIVATE ..)
target_compile_definitions(ledger PRIVATE ORRERY_CLOCKS="${CMAKE_CURRENT_SOURCE_DIR}/games/clocks.lua")

orrery_tests(cli LINK nlohmann_json::nlohmann_json PNG::PNG orrery_test_databases)
target_compile_definitions(orrery_cli_tests PRIVATE ORRERY_PROGRAMS="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
                                                    ORRERY_VERSION="${PROJECT_VERSION}")
add_dependencies(orrery_cli_tests orrery_program ecosystem swarm tumble colony fickle ledger)
