find_package(libjpeg-turbo CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(PNG REQUIRED)
orrery_tests(scene LINK libjpeg-turbo::turbojpeg nlohmann_json::nlohmann_json PNG::PNG)
