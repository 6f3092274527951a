# Tests of the project itself. Each function test_<name> in a <suite>_test.sh is one test.

# What the build knows and the tests check: a line "<module> <floor> <linked libraries>" each.
set(table "")
foreach(module IN LISTS orrery_all_modules)
  string(APPEND table "${module} ${orrery_floor_of_${module}}")
  if(TARGET orrery_${module})
    string(APPEND table " $<JOIN:$<TARGET_PROPERTY:orrery_${module},LINK_LIBRARIES>, >")
  endif()
  string(APPEND table "\n")
endforeach()
file(GENERATE OUTPUT modules.txt CONTENT "${table}")

set(suites setup commands floors)
# A sanitized library links only into a sanitized program.
if(TARGET orrery_core AND NOT ORRERY_SANITIZE)
  list(APPEND suites package)
endif()
if(TARGET orrery_program)
  list(APPEND suites program compatibility)
endif()
if(TARGET orrery_program AND CMAKE_BUILD_TYPE STREQUAL Release)
  list(APPEND suites archive source)
endif()

foreach(suite IN LISTS suites)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${suite}_test.sh)
  file(STRINGS ${suite}_test.sh names REGEX "^test_[a-z0-9_]+\\(\\) {$")
  list(TRANSFORM names REPLACE "^test_([a-z0-9_]+).*" "\\1")
  foreach(name IN LISTS names)
    add_test(NAME project.${suite}.${name}
             COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run" "${PROJECT_BINARY_DIR}" ${suite} ${name})
    set_tests_properties(project.${suite}.${name} PROPERTIES LABELS project SKIP_RETURN_CODE 77 TIMEOUT 1800)
  endforeach()
endforeach()

add_custom_target(orrery_project_tests)
add_dependencies(orrery_project_tests orrery_installed)
