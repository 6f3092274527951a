add_executable(tumble main.cpp)
target_link_libraries(tumble PRIVATE Orrery::cli)
