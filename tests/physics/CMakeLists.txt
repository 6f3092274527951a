orrery_tests(physics LINK Orrery::host)
