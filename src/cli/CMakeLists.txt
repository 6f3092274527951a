find_package(CLI11 CONFIG REQUIRED)
find_package(indicators CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

orrery_module(cli USES core scene agents host store net physics script server
                  PRIVATE CLI11::CLI11 indicators::indicators nlohmann_json::nlohmann_json
                  WITHOUT "^graphics/|^no_graphics")
set_property(SOURCE arguments.cpp PROPERTY COMPILE_DEFINITIONS ORRERY_VERSION="${PROJECT_VERSION}")

if(ORRERY_GRAPHICS)
  file(GLOB graphics CONFIGURE_DEPENDS graphics/*.cpp)
  target_sources(orrery_cli PRIVATE ${graphics})
  target_link_libraries(orrery_cli PUBLIC Orrery::render Orrery::editor)

  # Being in a target, it is linted.
  add_library(orrery_cli_no_graphics OBJECT EXCLUDE_FROM_ALL no_graphics.cpp)
  target_link_libraries(orrery_cli_no_graphics PRIVATE Orrery::core)
  target_include_directories(orrery_cli_no_graphics PRIVATE "${PROJECT_SOURCE_DIR}/src")
else()
  target_sources(orrery_cli PRIVATE no_graphics.cpp)
endif()

orrery_program(orrery_program NAME orrery SOURCES main.cpp LINK Orrery::cli)
