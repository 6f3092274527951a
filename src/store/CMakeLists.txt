find_package(SQLite3 REQUIRED)
find_package(zstd CONFIG REQUIRED)
find_package(Threads REQUIRED)

orrery_module(store USES core PRIVATE SQLite3::SQLite3 zstd::libzstd_shared Threads::Threads)
