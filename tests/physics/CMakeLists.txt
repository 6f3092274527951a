orrery_tests(physics)
