orrery_tests(script LINK orrery_lua)
