find_package(nlohmann_json CONFIG REQUIRED)
find_package(ZLIB REQUIRED)

orrery_tests(server LINK nlohmann_json::nlohmann_json ZLIB::ZLIB)
