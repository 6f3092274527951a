# rocket.glb is committed. This program makes it again.
find_package(glm CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(PNG REQUIRED)

add_executable(make_rocket make_rocket.cpp)
target_link_libraries(make_rocket PRIVATE glm::glm-header-only nlohmann_json::nlohmann_json PNG::PNG)
