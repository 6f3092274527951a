find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

add_library(orrery_test_support STATIC support/files.cpp)
target_include_directories(orrery_test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}")
target_compile_definitions(orrery_test_support PUBLIC ORRERY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

if(store IN_LIST orrery_modules)
  find_package(SQLite3 REQUIRED)
  find_package(PostgreSQL REQUIRED)
  add_library(orrery_test_databases STATIC support/databases.cpp)
  target_link_libraries(orrery_test_databases PUBLIC orrery_test_support SQLite3::SQLite3 PostgreSQL::PostgreSQL)
endif()

orrery_add_folders(${orrery_modules})
if(NOT ORRERY_CORE_ONLY)
  orrery_add_folders(fuzz manual project web)
endif()
