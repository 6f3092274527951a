orrery_tests(net)
