orrery_tests(physics LINK Orrery::host)

# manual_test.cpp runs the blocks of docs/physics.md that are no whole programs.
set(page "${PROJECT_SOURCE_DIR}/docs/physics.md")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${page}")
file(READ "${page}" rest)
set(number 0)
while(rest MATCHES "\n```cpp\n([^`]*)```(.*)")
  set(block "${CMAKE_MATCH_1}")
  set(rest "${CMAKE_MATCH_2}")
  math(EXPR number "${number} + 1")
  file(CONFIGURE OUTPUT "block_${number}.inc" CONTENT "@block@" @ONLY)
endwhile()
target_include_directories(orrery_physics_tests PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
