orrery_tests(host)
