find_package(nlohmann_json CONFIG REQUIRED)

orrery_tests(net LINK nlohmann_json::nlohmann_json)
