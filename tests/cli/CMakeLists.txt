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

# The program that was written for 1.0, and what it must print.
if(TARGET Orrery::editor)
  set(fixture "${PROJECT_SOURCE_DIR}/tests/compatibility/1.0/cpp")
  add_executable(program_of_1_0 "${fixture}/main.cpp" "${fixture}/hosts.cpp" "${fixture}/worlds.cpp")
  set_target_properties(program_of_1_0 PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  foreach(module IN ITEMS core scene agents host store net render physics script server editor cli)
    target_link_libraries(program_of_1_0 PRIVATE Orrery::${module})
  endforeach()
  add_dependencies(orrery_cli_tests program_of_1_0)
  configure_file("${fixture}/expected.txt" program_of_1_0.txt COPYONLY)
  add_test(NAME cli.Compatibility.TheCppProgramOf1_0
           COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:program_of_1_0>" "-DEXAMPLES=${fixture}"
                   "-DSTEM=${CMAKE_CURRENT_BINARY_DIR}/program_of_1_0" -P "${PROJECT_SOURCE_DIR}/tests/manual/check.cmake")
  set_tests_properties(cli.Compatibility.TheCppProgramOf1_0 PROPERTIES LABELS cli TIMEOUT 600
                       ENVIRONMENT_MODIFICATION DISPLAY=unset:)
endif()
