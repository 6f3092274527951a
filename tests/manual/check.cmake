# Runs PROGRAM in a new folder with a copy of EXAMPLES, and compares what it prints with STEM.txt.
# A first line "$ NAME ARGUMENT…" in that file is the command line.
cmake_minimum_required(VERSION 3.28)

if(NOT EXISTS "${STEM}.txt")
  message(FATAL_ERROR "no text block follows this program. Add one with what it prints")
endif()
file(READ "${STEM}.txt" expected)
set(arguments "")
if(expected MATCHES "^\\$ [^ \n]+([^\n]*)\n(.*)")
  set(expected "${CMAKE_MATCH_2}")
  separate_arguments(arguments UNIX_COMMAND "${CMAKE_MATCH_1}")
endif()

file(REMOVE_RECURSE "${STEM}.run")
file(COPY "${EXAMPLES}" DESTINATION "${STEM}.run")
execute_process(COMMAND "${PROGRAM}" ${arguments} WORKING_DIRECTORY "${STEM}.run" OUTPUT_VARIABLE printed
                RESULT_VARIABLE status)
if(NOT status EQUAL 0 OR NOT printed STREQUAL expected)
  message(NOTICE "The page says:\n${expected}\nThe program printed:\n${printed}")
  message(FATAL_ERROR "the page and its program disagree; exit status: ${status}")
endif()
