orrery_tests(store LINK Orrery::agents Orrery::physics orrery_test_databases)
