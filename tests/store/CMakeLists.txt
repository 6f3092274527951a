orrery_tests(store LINK Orrery::agents Orrery::physics orrery_test_databases)
target_link_libraries(orrery_store_tests PRIVATE orrery_fuzzer)
