find_package(PNG REQUIRED)
find_package(glfw3 CONFIG REQUIRED)
find_path(ORRERY_WGPU_INCLUDE_DIR wgpu.h REQUIRED)
find_library(ORRERY_WGPU_LIBRARY wgpu_native REQUIRED)
find_file(ORRERY_LAVAPIPE_ICD NAMES lvp_icd.${CMAKE_SYSTEM_PROCESSOR}.json lvp_icd.json
          PATH_SUFFIXES share/vulkan/icd.d REQUIRED)

orrery_module(render USES core scene PRIVATE PNG::PNG glfw "${ORRERY_WGPU_LIBRARY}" ${CMAKE_DL_LIBS})
target_include_directories(orrery_render SYSTEM PRIVATE "${ORRERY_WGPU_INCLUDE_DIR}")
set_property(SOURCE gpu.cpp PROPERTY COMPILE_DEFINITIONS ORRERY_LAVAPIPE="${ORRERY_LAVAPIPE_ICD}")
# WebGPU's descriptors are designed to be zero wherever they are not named.
target_compile_options(orrery_render PRIVATE -Wno-missing-field-initializers)

# Each shaders/NAME.wgsl becomes the string shaders::NAME.
file(GLOB shader_files CONFIGURE_DEPENDS shaders/*.wgsl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shader_files})
set(strings "")
foreach(file IN LISTS shader_files)
  cmake_path(GET file STEM name)
  file(READ "${file}" code)
  string(APPEND strings "inline constexpr const char* ${name} = R\"wgsl(${code})wgsl\";\n")
endforeach()
file(CONFIGURE OUTPUT shaders.hpp @ONLY
     CONTENT "#pragma once\nnamespace orrery::render::shaders {\n@strings@}\n")
target_include_directories(orrery_render PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
