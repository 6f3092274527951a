find_package(CLI11 CONFIG REQUIRED)
find_package(indicators CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

orrery_module(cli USES core scene agents host store net render physics script server editor
                  PRIVATE CLI11::CLI11 indicators::indicators nlohmann_json::nlohmann_json)
set_property(SOURCE arguments.cpp PROPERTY COMPILE_DEFINITIONS ORRERY_VERSION="${PROJECT_VERSION}")

orrery_program(orrery_program NAME orrery SOURCES main.cpp LINK Orrery::cli)
