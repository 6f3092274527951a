add_executable(ecosystem main.cpp)
target_link_libraries(ecosystem PRIVATE Orrery::cli)
