find_package(SQLite3 REQUIRED)
find_package(PostgreSQL REQUIRED)
find_package(zstd CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(Threads REQUIRED)

orrery_module(store USES core scene host PRIVATE SQLite3::SQLite3 PostgreSQL::PostgreSQL zstd::libzstd_shared
                                                 nlohmann_json::nlohmann_json Threads::Threads)
