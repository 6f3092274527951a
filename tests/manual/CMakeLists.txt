# Builds each whole program in docs/*.md, and tests that it prints the text block that follows it.
# The target orrery_manual_<page> builds those of one page. lua_games runs each page's Lua games, and
# shell_blocks its commands.
include(programs.cmake)

add_custom_target(orrery_manual_tests)
set(check "${CMAKE_COMMAND}" "-DEXAMPLES=${PROJECT_SOURCE_DIR}/examples")
set(script -P "${CMAKE_CURRENT_SOURCE_DIR}/check.cmake")

function(orrery_lua_page test page)
  add_test(NAME manual.${test} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/lua_games" "${page}" "$<TARGET_FILE:orrery_program>"
                                       "${CMAKE_CURRENT_BINARY_DIR}/${test}.run")
  set_tests_properties(manual.${test} PROPERTIES LABELS manual TIMEOUT 120)
endfunction()
add_dependencies(orrery_manual_tests orrery_program)

file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/*.md")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
foreach(page IN LISTS pages)
  cmake_path(GET page STEM topic)
  add_custom_target(orrery_manual_${topic})
  add_dependencies(orrery_manual_tests orrery_manual_${topic})
  file(STRINGS "${page}" lua_files REGEX "^```lua$")
  if(lua_files)
    orrery_lua_page(${topic}.lua "${page}")
  endif()
  orrery_extract_programs("${page}" "${CMAKE_CURRENT_BINARY_DIR}/${topic}" numbers)
  foreach(number IN LISTS numbers)
    set(target manual_${topic}_${number})
    set(stem "${CMAKE_CURRENT_BINARY_DIR}/${topic}/${number}")
    orrery_modules_included("${stem}.cpp" libraries)
    add_executable(${target} "${stem}.cpp")
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
    target_link_libraries(${target} PRIVATE ${libraries})
    add_dependencies(orrery_manual_${topic} ${target})
    add_test(NAME manual.${topic}.${number}
             COMMAND ${check} "-DPROGRAM=$<TARGET_FILE:${target}>" "-DSTEM=${stem}" ${script})
    set_tests_properties(manual.${topic}.${number} PROPERTIES LABELS manual TIMEOUT 120)
  endforeach()
endforeach()

function(orrery_shell_page test page)
  add_test(NAME manual.${test} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/shell_blocks" "${page}" "${PROJECT_BINARY_DIR}")
  set_tests_properties(manual.${test} PROPERTIES LABELS manual SKIP_RETURN_CODE 77 TIMEOUT 900)
endfunction()
add_dependencies(orrery_manual_tests ecosystem make_rocket tumble)

# The commands are those of a release build, at their full size.
if(CMAKE_BUILD_TYPE STREQUAL Release AND NOT ORRERY_SANITIZE)
  add_dependencies(orrery_manual_tests orrery_bench orrery_installed)
  foreach(page IN LISTS pages ITEMS "${PROJECT_SOURCE_DIR}/README.md")
    cmake_path(GET page STEM topic)
    file(STRINGS "${page}" blocks REGEX "^```sh")
    if(blocks)
      orrery_shell_page(${topic}.sh "${page}")
    endif()
  endforeach()
endif()

# The check itself, on a page with mistakes. `echo` stands in for its programs.
orrery_extract_programs("${CMAKE_CURRENT_SOURCE_DIR}/mistakes.md" "${CMAKE_CURRENT_BINARY_DIR}/mistakes" numbers)
function(orrery_manual_mistake name number message)
  add_test(NAME manual.Check.${name}
           COMMAND ${check} -DPROGRAM=echo "-DSTEM=${CMAKE_CURRENT_BINARY_DIR}/mistakes/${number}" ${script})
  set_tests_properties(manual.Check.${name} PROPERTIES LABELS manual PASS_REGULAR_EXPRESSION "${message}")
endfunction()
orrery_manual_mistake(FindsAProgramWithNoOutputBlock 1 "no text block follows")
orrery_manual_mistake(FindsOutputThatDiffers 2 "says:\nthree; four\n.*printed:\none two\n")

function(orrery_lua_mistake name page message)
  orrery_lua_page(Check.${name} "${CMAKE_CURRENT_SOURCE_DIR}/${page}")
  set_tests_properties(manual.Check.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${message}")
endfunction()
orrery_lua_mistake(FindsLuaOutputThatDiffers lua_output.md "md:13: .*says:\none\nthree\n.*printed:\none\ntwo\n")
orrery_lua_mistake(FindsACommandThatFails lua_failure.md "disagree.*broken")

orrery_shell_page(Check.FindsAShellCommandThatFails "${CMAKE_CURRENT_SOURCE_DIR}/shell_failure.md")
set_tests_properties(manual.Check.FindsAShellCommandThatFails PROPERTIES PASS_REGULAR_EXPRESSION "absent.glb.*md:3: ")
