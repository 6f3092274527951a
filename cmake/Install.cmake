# The package that find_package(Orrery) finds.
if(NOT orrery_modules)
  return()
endif()
include(CMakePackageConfigHelpers)

# CMake exports no folder that lies in the source tree, as the environment does. The package has
# its own copy of the third-party headers instead.
foreach(module IN LISTS orrery_modules)
  foreach(property INTERFACE_INCLUDE_DIRECTORIES INTERFACE_SYSTEM_INCLUDE_DIRECTORIES)
    get_property(folders TARGET orrery_${module} PROPERTY ${property})
    list(TRANSFORM folders REPLACE "^/.*" "$<BUILD_INTERFACE:\\0>")
    set_property(TARGET orrery_${module} PROPERTY ${property} ${folders})
  endforeach()
  install(DIRECTORY include/orrery/${module} DESTINATION include/orrery OPTIONAL)
endforeach()
install(DIRECTORY "${ORRERY_GLM_DIR}/glm" DESTINATION include/orrery-bundled)
install(DIRECTORY "${ORRERY_PFR_DIR}/boost/pfr" DESTINATION include/orrery-bundled/boost)
install(FILES "${ORRERY_PFR_DIR}/boost/pfr.hpp" DESTINATION include/orrery-bundled/boost)
if(TARGET orrery_render)
  install(FILES "${ORRERY_WGPU_INCLUDE_DIR}/webgpu.h" "${ORRERY_WGPU_INCLUDE_DIR}/wgpu.h"
          DESTINATION include/orrery-bundled)
endif()
if(TARGET orrery_editor)
  install(FILES licences/ubuntu-font.txt DESTINATION share/doc/orrery/licences)
endif()

file(GLOB top_headers CONFIGURE_DEPENDS include/orrery/*.hpp)
install(FILES ${top_headers} DESTINATION include/orrery)

set(package_dir lib/cmake/Orrery)
configure_file(cmake/OrreryConfig.cmake.in package/OrreryConfig.cmake @ONLY)
write_basic_package_version_file(package/OrreryConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT OrreryTargets NAMESPACE Orrery:: DESTINATION ${package_dir})
install(DIRECTORY "${PROJECT_BINARY_DIR}/package/" DESTINATION ${package_dir})
