# Bundles web/ into a source file of the server. Include it after orrery_module(server).
find_program(ORRERY_NPM npm)
find_program(ORRERY_NODE node)
if(NOT ORRERY_NPM OR NOT ORRERY_NODE)
  message(FATAL_ERROR "The server's pages are built with Node.js 22 and npm, which are not on the PATH. "
                      "Build with ./dev, which installs them.")
endif()
find_package(ZLIB REQUIRED)

set(web "${PROJECT_SOURCE_DIR}/web")
file(GLOB web_sources CONFIGURE_DEPENDS "${web}/*.ts" "${web}/client/src/*" "${web}/page/*" "${web}/play/*"
     "${web}/status/*")
set(built_in "${CMAKE_CURRENT_BINARY_DIR}/built_in.cpp")
add_custom_command(OUTPUT "${built_in}"
                   COMMAND "${PROJECT_SOURCE_DIR}/tools/packages"
                   COMMAND "${ORRERY_NODE}" "${web}/build.ts" "${built_in}"
                   DEPENDS ${web_sources} "${PROJECT_SOURCE_DIR}/package-lock.json"
                   COMMENT "Bundling the server's pages" VERBATIM)
set_source_files_properties("${built_in}" PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
target_sources(orrery_server PRIVATE "${built_in}")
target_link_libraries(orrery_server PRIVATE ZLIB::ZLIB)
