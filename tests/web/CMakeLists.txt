# Each *_test.ts is one test, which Node runs. Most start the real program.
add_custom_target(orrery_web_tests)
add_dependencies(orrery_web_tests orrery_program)

file(GLOB files CONFIGURE_DEPENDS *_test.ts)
foreach(file IN LISTS files)
  string(REGEX REPLACE ".*/(.*)_test.ts" "web.\\1" name "${file}")
  add_test(NAME ${name} COMMAND "${ORRERY_NODE}" --test --test-reporter=spec --test-force-exit "${file}")
  set_tests_properties(${name} PROPERTIES LABELS web TIMEOUT 900
                                          ENVIRONMENT "ORRERY_PROGRAM=$<TARGET_FILE:orrery_program>")
endforeach()
