cmake_minimum_required(VERSION 3.28)
project(Orrery VERSION 1.0.0 LANGUAGES CXX
        DESCRIPTION "An Entity Component System engine in which a world is a cheap value")

option(ORRERY_CORE_ONLY "Configure the core and its tests alone, looking for no other library" OFF)
option(BUILD_TESTING "Build the tests" ON)
set(ORRERY_SANITIZE "" CACHE STRING "Sanitizers, as -fsanitize= takes them")

include(cmake/Floors.cmake)
include(cmake/Compiler.cmake)
include(cmake/Targets.cmake)

if(ORRERY_CORE_ONLY)
  set(orrery_all_modules core)
endif()

# Adds each of the folders that holds a CMakeLists.txt, and notices when another gains one.
function(orrery_add_folders)
  foreach(folder IN LISTS ARGN)
    file(GLOB found CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt")
    if(found)
      add_subdirectory(${folder})
    endif()
  endforeach()
endfunction()

if(BUILD_TESTING)
  enable_testing()
endif()

set(orrery_modules "")
foreach(module IN LISTS orrery_all_modules)
  orrery_add_folders(src/${module})
  if(TARGET orrery_${module})
    list(APPEND orrery_modules ${module})
  endif()
endforeach()
if(NOT ORRERY_CORE_ONLY)
  orrery_add_folders(examples)
endif()
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
if(BUILD_TESTING AND NOT ORRERY_CORE_ONLY)
  orrery_add_folders(bench)
endif()

include(cmake/Install.cmake)
