# The package that find_package(Orrery) finds. Each module installs its own library and headers.
if(NOT orrery_modules)
  return()
endif()
include(CMakePackageConfigHelpers)

# CMake exports no folder that lies in the source tree, as the environment does. So the package's
# config file names the folders of the third-party headers instead.
foreach(module IN LISTS orrery_modules)
  foreach(property INTERFACE_INCLUDE_DIRECTORIES INTERFACE_SYSTEM_INCLUDE_DIRECTORIES)
    get_property(folders TARGET orrery_${module} PROPERTY ${property})
    list(TRANSFORM folders REPLACE "^/.*" "$<BUILD_INTERFACE:\\0>")
    set_property(TARGET orrery_${module} PROPERTY ${property} ${folders})
  endforeach()
endforeach()
find_path(ORRERY_GLM_DIR glm/glm.hpp REQUIRED)
find_path(ORRERY_PFR_DIR boost/pfr.hpp REQUIRED)

file(GLOB top_headers CONFIGURE_DEPENDS include/orrery/*.hpp)
install(FILES ${top_headers} DESTINATION include/orrery)

set(package_dir lib/cmake/Orrery)
configure_file(cmake/OrreryConfig.cmake.in package/OrreryConfig.cmake @ONLY)
write_basic_package_version_file(package/OrreryConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT OrreryTargets NAMESPACE Orrery:: DESTINATION ${package_dir})
install(DIRECTORY "${PROJECT_BINARY_DIR}/package/" DESTINATION ${package_dir})
