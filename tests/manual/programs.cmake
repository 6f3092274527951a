# Finds the whole programs in a page of the manual.

# Leaves an unchanged file alone, so that nothing is rebuilt.
function(orrery_write_if_changed path text)
  file(WRITE "${path}.new" "${text}")
  file(COPY_FILE "${path}.new" "${path}" ONLY_IF_DIFFERENT)
  file(REMOVE "${path}.new")
endfunction()

# Writes <folder>/<n>.cpp for the page's n-th cpp block with a `main`, and <n>.txt if the next block is
# a text block. Sets <result> to the list of those numbers.
function(orrery_extract_programs page folder result)
  file(READ "${page}" rest)
  set(numbers "")
  set(number 0)
  set(after_program FALSE)
  while(rest MATCHES "\n```([^\n]*)(\n.*)")
    set(language "${CMAKE_MATCH_1}")
    set(rest "${CMAKE_MATCH_2}")
    string(FIND "${rest}" "\n```" end)
    if(end EQUAL -1)
      message(FATAL_ERROR "${page} has a code block that is never closed")
    endif()
    string(SUBSTRING "${rest}" 1 ${end} block)
    math(EXPR end "${end} + 4")
    string(SUBSTRING "${rest}" ${end} -1 rest)

    if(after_program AND language STREQUAL "text")
      orrery_write_if_changed("${folder}/${number}.txt" "${block}")
    endif()
    set(after_program FALSE)
    if(language STREQUAL "cpp" AND block MATCHES "(^|\n)int main\\(")
      set(after_program TRUE)
      math(EXPR number "${number} + 1")
      list(APPEND numbers ${number})
      orrery_write_if_changed("${folder}/${number}.cpp" "${block}")
      file(REMOVE "${folder}/${number}.txt")
    endif()
  endwhile()
  set(${result} ${numbers} PARENT_SCOPE)
endfunction()

# Sets <result> to the libraries whose headers the source includes.
function(orrery_modules_included source result)
  file(STRINGS "${source}" libraries REGEX "^#include <orrery/([a-z]+/|main\\.hpp)")
  list(TRANSFORM libraries REPLACE "^#include <orrery/([a-z]+).*" "Orrery::\\1")
  list(TRANSFORM libraries REPLACE "::main$" "::cli")
  set(${result} Orrery::core ${libraries} PARENT_SCOPE)
endfunction()
