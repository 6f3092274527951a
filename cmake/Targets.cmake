# The three kinds of target: a module, its tests and an installed program.

# Builds everything that is installed, and nothing else.
add_custom_target(orrery_installed)

# Installed files find each other wherever the prefix is, and the other libraries where they were
# at build time, so that nothing has to be activated. The build folder has the same layout and uses the
# same path: the one that CMake would pad for it has an empty entry, which means the current folder.
find_library(ORRERY_CXX_RUNTIME libstdc++.so.6 REQUIRED)
cmake_path(GET ORRERY_CXX_RUNTIME PARENT_PATH orrery_library_dir)
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib" "${orrery_library_dir}")

# Inside another project, a target that is not installed is built only if something links it.
function(orrery_install target)
  if(ORRERY_INSTALL)
    install(TARGETS ${target} ${ARGN})
    add_dependencies(orrery_installed ${target})
  elseif(NOT PROJECT_IS_TOP_LEVEL)
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()

# orrery_module(<module> [USES <lower modules>] [PUBLIC <libraries>] [PRIVATE <libraries>] [WITHOUT <regex>])
#
# Makes the shared library orrery_<module>, alias Orrery::<module>, from every .cpp file under the
# current folder except main.cpp and those that WITHOUT matches. PUBLIC libraries reach this project's
# targets only: an installed module asks its user for no other package.
function(orrery_module module)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "WITHOUT" "USES;PUBLIC;PRIVATE")
  set(target orrery_${module})
  file(GLOB_RECURSE sources RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS *.cpp)
  list(REMOVE_ITEM sources main.cpp)
  if(arg_WITHOUT)
    list(FILTER sources EXCLUDE REGEX "${arg_WITHOUT}")
  endif()
  add_library(${target} SHARED ${sources})
  add_library(Orrery::${module} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${module} BUILD_WITH_INSTALL_RPATH ON)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                                       PRIVATE "${PROJECT_SOURCE_DIR}/src")
  list(TRANSFORM arg_USES PREPEND Orrery::)
  list(TRANSFORM arg_PUBLIC REPLACE ".+" "$<BUILD_INTERFACE:\\0>")
  target_link_libraries(${target} PUBLIC ${arg_USES} ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  orrery_install(${target} EXPORT OrreryTargets LIBRARY DESTINATION lib INCLUDES DESTINATION include)
endfunction()

# orrery_program(<target> [NAME <file name>] SOURCES <files> LINK <libraries>)
#
# Makes a program that is installed in bin/.
function(orrery_program target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAME" "SOURCES;LINK")
  add_executable(${target} ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE ${arg_LINK})
  set_target_properties(${target} PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
  if(arg_NAME)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${arg_NAME})
  endif()
  orrery_install(${target} RUNTIME DESTINATION bin)
endfunction()

# orrery_tests(<module> [LINK <libraries>])
#
# Makes the program orrery_<module>_tests from every .cpp file in the current folder, and registers
# each of its tests with CTest as <module>.<Suite>.<Name>, labelled <module>.
function(orrery_tests module)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LINK")
  set(target orrery_${module}_tests)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${target} ${sources})
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/src")
  target_link_libraries(${target} PRIVATE $<TARGET_NAME_IF_EXISTS:Orrery::${module}> ${arg_LINK}
                                          orrery_test_support GTest::gmock GTest::gtest_main)
  gtest_discover_tests(${target} TEST_PREFIX ${module}. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       TEST_FILTER "-*.DISABLED_AreRecorded*"  # A tool that writes fixtures, and no test.
                       PROPERTIES LABELS ${module} TIMEOUT 600)
endfunction()
