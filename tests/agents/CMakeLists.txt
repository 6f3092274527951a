orrery_tests(agents)
