# shellcheck shell=bash
# The installed package, as another CMake project finds it, with no environment activated.

outer_libraries='wgpu|vulkan|glfw|libGL|X11|sqlite|libpq|libssl|libcrypto|libcurl|assimp|Jolt'

# shellcheck source=tests/project/user_project.sh
source "$ROOT/tests/project/user_project.sh"

# first_program_works_with COMPILER
first_program_works_with() {
  install_orrery
  user_project 'find_package(Orrery 1.0 REQUIRED COMPONENTS core)' 'target_link_libraries(game Orrery::core)'
  readme_block cpp >game/main.cpp
  holds "$(wc -l <game/main.cpp)" -lt 20
  exits 0 configure "$1"
  runs_the_readme_program

  exits 0 as_user ldd build/game
  mentions "$WORK/prefix/lib/liborrery_core.so"
  cut -d '=' -f 1 stdout >loaded
  exits 1 grep -E "$outer_libraries" loaded
}

test_the_readme_program_runs_on_the_core_alone() {
  first_program_works_with "$CXX"
}

test_the_readme_program_runs_when_built_with_clang() {
  first_program_works_with clang++-22
}

test_the_readme_program_runs_when_built_with_the_system_compiler() {
  [[ -x /usr/bin/g++ && $(/usr/bin/g++ -dumpversion | cut -d . -f 1) -ge 12 ]] ||
    skip "needs /usr/bin/g++, version 12 or later"
  first_program_works_with /usr/bin/g++
}

test_every_module_is_a_target_with_its_headers() {
  local folder targets=()
  install_orrery
  for folder in "$ROOT"/src/*/CMakeLists.txt; do targets+=("Orrery::$(basename "$(dirname "$folder")")"); done
  user_project 'find_package(Orrery REQUIRED)' 'find_package(Orrery REQUIRED)' \
    "target_link_libraries(game -Wl,--no-as-needed ${targets[*]})"
  find "$ROOT/include" -name '*.hpp' -printf '#include <%P>\n' >game/main.cpp
  echo 'int main() {}' >>game/main.cpp
  exits 0 configure "$CXX"
  exits 0 as_user cmake --build build
  exits 0 env -i build/game
}

test_a_server_loads_no_graphics_library() {
  install_orrery
  exits 0 as_user ldd prefix/lib/liborrery_server.so
  mentions liborrery_core.so
  cut -d '=' -f 1 stdout >loaded
  exits 1 grep -iE 'wgpu|vulkan|glfw|libGL|X11|imgui|SDL' loaded
}

test_the_editors_font_comes_with_its_licence() {
  install_orrery
  exits 0 grep -q 'UBUNTU FONT LICENCE' prefix/share/doc/orrery/licences/ubuntu-font.txt
}

test_an_unknown_component_is_named() {
  install_orrery
  user_project 'find_package(Orrery REQUIRED COMPONENTS core OPTIONAL_COMPONENTS sun)' \
    'find_package(Orrery REQUIRED COMPONENTS moon)'
  touch game/main.cpp
  exits 1 configure "$CXX"
  says "Orrery has no module 'moon'"
  says_not "'sun'"
}

test_the_package_satisfies_any_older_version() {
  install_orrery
  # shellcheck disable=SC2016
  user_project 'find_package(Orrery 0.1 REQUIRED)' 'find_package(Orrery 1.0 REQUIRED)' \
    'find_package(Orrery 999 QUIET)' 'message("found 999: ${Orrery_FOUND}")'
  touch game/main.cpp
  exits 0 configure "$CXX"
  says 'found 999: 0'
}

test_the_core_configures_without_looking_for_other_libraries() {
  exits 0 cmake -S "$ROOT" -B build -G Ninja -DORRERY_CORE_ONLY=ON
  cut -d : -f 1 build/CMakeCache.txt | grep -v '^[/#]' >looked_for
  exits 1 grep -iE "$outer_libraries|PostgreSQL" looked_for
  exits 0 ninja -C build -t query orrery_core
}
