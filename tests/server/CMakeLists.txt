orrery_tests(server)
