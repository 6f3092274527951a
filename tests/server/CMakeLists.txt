find_package(jwt-cpp CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(ZLIB REQUIRED)

orrery_tests(server LINK jwt-cpp::jwt-cpp nlohmann_json::nlohmann_json ZLIB::ZLIB orrery_test_databases)
