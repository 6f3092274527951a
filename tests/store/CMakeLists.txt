find_package(SQLite3 REQUIRED)

orrery_tests(store LINK Orrery::physics SQLite3::SQLite3)
