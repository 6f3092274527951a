find_package(PNG REQUIRED)
orrery_tests(render LINK PNG::PNG)
