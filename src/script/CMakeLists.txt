find_library(ORRERY_LUA_LIBRARY lua REQUIRED)
find_path(ORRERY_LUA_INCLUDE_DIR lua.hpp REQUIRED)

add_library(orrery_lua INTERFACE IMPORTED GLOBAL)
target_link_libraries(orrery_lua INTERFACE ${ORRERY_LUA_LIBRARY})
target_include_directories(orrery_lua SYSTEM INTERFACE ${ORRERY_LUA_INCLUDE_DIR})

orrery_module(script USES core scene agents host physics PRIVATE $<BUILD_INTERFACE:orrery_lua>)

# The annotations are kept as Lua, and compiled in as a string.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS language.lua)
file(READ language.lua language)
file(CONFIGURE OUTPUT language.inc CONTENT "R\"lua(@language@)lua\"\n" @ONLY)
set_source_files_properties(annotations.cpp PROPERTIES INCLUDE_DIRECTORIES "${CMAKE_CURRENT_BINARY_DIR}")
