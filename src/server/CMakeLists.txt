find_package(Threads REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(jwt-cpp CONFIG REQUIRED)
find_path(ORRERY_BEAST_DIR boost/beast.hpp REQUIRED)
# Its CMake config asks for curl, which only its push client needs.
find_path(ORRERY_PROMETHEUS_DIR prometheus/text_serializer.h REQUIRED)
find_library(ORRERY_PROMETHEUS prometheus-cpp-core REQUIRED)

orrery_module(server USES core scene host store net
              PRIVATE jwt-cpp::jwt-cpp nlohmann_json::nlohmann_json OpenSSL::Crypto Threads::Threads
                      "${ORRERY_PROMETHEUS}")
target_include_directories(orrery_server SYSTEM PRIVATE "${ORRERY_BEAST_DIR}" "${ORRERY_PROMETHEUS_DIR}")
include(site/Site.cmake)
