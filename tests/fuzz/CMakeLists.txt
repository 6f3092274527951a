add_library(orrery_fuzzer STATIC fuzzer/fuzzer.cpp fuzzer/mutation.cpp)
target_link_libraries(orrery_fuzzer PUBLIC Orrery::core orrery_test_support GTest::gtest)

orrery_tests(fuzz LINK Orrery::net orrery_fuzzer)
