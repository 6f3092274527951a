find_package(imgui CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

orrery_tests(editor LINK imgui::imgui nlohmann_json::nlohmann_json orrery_test_databases)
