find_package(imgui CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

orrery_tests(editor LINK imgui::imgui nlohmann_json::nlohmann_json orrery_test_databases)
target_sources(orrery_editor_tests PRIVATE ../cli/display.cpp ../cli/program.cpp)
set_property(SOURCE ../cli/program.cpp PROPERTY COMPILE_DEFINITIONS ORRERY_PROGRAMS="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
