find_package(nlohmann_json CONFIG REQUIRED)

orrery_tests(net LINK nlohmann_json::nlohmann_json)
target_compile_definitions(orrery_net_tests PRIVATE ORRERY_EXCHANGES="${PROJECT_SOURCE_DIR}/tests/protocol")
