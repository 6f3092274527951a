# rocket.glb is committed. To make it again, build the target rocket_model.
find_package(glm CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(PNG REQUIRED)

add_executable(make_rocket EXCLUDE_FROM_ALL make_rocket.cpp)
target_link_libraries(make_rocket PRIVATE glm::glm-header-only nlohmann_json::nlohmann_json PNG::PNG)
add_custom_target(rocket_model COMMAND make_rocket "${CMAKE_CURRENT_SOURCE_DIR}/rocket.glb" VERBATIM)
