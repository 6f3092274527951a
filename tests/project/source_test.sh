# shellcheck shell=bash
# Other ways to build the source: inside a user's project, and with no graphics.
# shellcheck disable=SC2016

# shellcheck source=tests/project/user_project.sh
source "$ROOT/tests/project/user_project.sh"

graphics_libraries='wgpu|vulkan|lavapipe|glfw|libGL|X11|imgui|SDL'

# repository NAME TAG: commits the folder NAME.
repository() {
  git -C "$1" init --quiet
  git -C "$1" add .
  git -C "$1" -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit --quiet -m "$2"
  git -C "$1" tag "$2"
}

# The manual's project, with repositories on this machine, and with checks of what Orrery leaves behind.
fetching_project() {
  mkdir -p orrery pfr/include/boost
  cp -r "$ROOT"/{CMakeLists.txt,bench,cmake,examples,include,licences,src,tests} orrery
  repository orrery v1.0.0
  cp -r "$CONDA_PREFIX"/include/boost/pfr{,.hpp} pfr/include/boost
  repository pfr boost-1.91.0
  user_project 'add_compile_options(-Werror)' "$(
    sed -n '/^include(FetchContent)$/,/^```$/p' "$ROOT/docs/installing.md" |
      sed "\$d; s|https://github.com/boostorg/pfr|file://$WORK/pfr|; s|<Orrery's git URL>|file://$WORK/orrery|"
  )" 'if(DEFINED BUILD_TESTING OR DEFINED CMAKE_CXX_STANDARD OR CMAKE_EXPORT_COMPILE_COMMANDS OR CMAKE_BUILD_TYPE)' \
    '  message(FATAL_ERROR "Orrery has changed this project")' 'endif()'
  readme_block cpp >game/main.cpp
}

use_only_the_system() {
  [[ -x /usr/bin/g++ && -x /usr/bin/cmake && -d /usr/include/glm && -d /usr/include/oneapi/tbb &&
    -f /usr/include/xxhash.h && -d /usr/include/nlohmann ]] ||
    skip "needs Debian's g++, cmake, libglm-dev, libtbb-dev, libxxhash-dev and nlohmann-json3-dev"
  rm path/cmake
}

test_the_core_is_fetched_and_built_with_the_system_compiler() {
  local cache
  use_only_the_system
  fetching_project
  cache="$(command -v ccache);cache_dir=$(ccache --get-config cache_dir);base_dir=$WORK"
  exits 0 as_user cmake -S game -B build -G Ninja -DCMAKE_CXX_COMPILER=/usr/bin/g++ \
    -DCMAKE_CXX_COMPILER_LAUNCHER="$cache"
  exits 0 as_user cmake --build build --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
  runs_the_readme_program

  exits 0 as_user ldd build/game
  mv stdout loaded
  exits 1 grep -F "$CONDA_PREFIX" loaded
  exits 0 as_user ninja -C build -t commands
  mv stdout commands
  exits 1 grep -E "$CONDA_PREFIX/(include|lib)|orrery-src/(tests|examples|bench)|-Wall" commands
  holds ! -e build/compile_commands.json
  exits 0 as_user cmake --install build --prefix installed
  holds ! -e installed
}

test_a_boost_that_is_too_old_gets_a_remedy() {
  write old/boost/pfr.hpp ''
  exits 1 cmake -S "$ROOT" -B build -G Ninja -DORRERY_CORE_ONLY=ON -DORRERY_PFR_DIR="$WORK/old"
  says 'git clone'
  says '-DORRERY_PFR_DIR'
}

test_inside_a_project_only_the_modules_that_it_links_are_built() {
  user_project 'include(FetchContent)' "FetchContent_Declare(orrery SOURCE_DIR \"$ROOT\")" \
    'FetchContent_MakeAvailable(orrery)' 'target_link_libraries(game Orrery::host)'
  touch game/main.cpp
  exits 0 cmake -S game -B build -G Ninja
  exits 0 ninja -C build -t commands
  holds "$(grep -oP 'CMakeFiles/\K\w+(?=\.dir)' stdout | sort -u | xargs)" = \
    'game orrery_agents orrery_core orrery_host orrery_scene'
}

test_a_server_builds_with_no_graphics_library() {
  local refused
  ninja -C "$BUILD_DIR" -t commands orrery_installed | tr -d '\\"' | tr -s ' ' >known
  sed -n '\|^```sh tests/project/source_test.sh$|,/^```$/s|^./dev exec ||p' "$ROOT/docs/installing.md" |
    sed 's|build/server|build|; s|PREFIX|prefix|; s|--preset|-S "$1" -DCMAKE_CXX_COMPILER_LAUNCHER="$2" &|' >steps
  exits 0 bash -e steps "$ROOT" "$ROOT/tests/project/reuse_object;$BUILD_DIR"
  cut -d : -f 1 build/CMakeCache.txt | grep -v '^[/#]' >looked_for
  exits 1 grep -iE "$graphics_libraries" looked_for
  holds "$(<compiled)" = "$ROOT/src/cli/no_graphics.cpp"

  exits 0 as_user ldd prefix/bin/orrery
  mentions "$WORK/prefix/"
  cut -d '=' -f 1 stdout >loaded
  exits 1 grep -iE "$graphics_libraries|render|editor" loaded
  serves env -i prefix/bin/orrery serve "$ROOT/examples/arena" --store arena.db
  for refused in view edit 'run --store refused.db --picture refused.png'; do
    # shellcheck disable=SC2086
    exits 1 env -i prefix/bin/orrery $refused "$ROOT/examples/arena"
    says 'ORRERY_GRAPHICS=OFF'
  done
  holds ! -e refused.db

  write CMakeLists.txt 'cmake_minimum_required(VERSION 3.25)' 'project(Game CXX)' \
    'find_package(Orrery REQUIRED COMPONENTS cli)' 'add_executable(game game.cpp)' \
    'target_link_libraries(game Orrery::cli)'
  write game.cpp '#include <orrery/main.hpp>' \
    'int main(int argc, char** argv) { return orrery::main(orrery::Game{}, argc, argv); }'
  exits 0 cmake -S . -B own -G Ninja -DCMAKE_PREFIX_PATH="$WORK/prefix"
  exits 0 cmake --build own
  serves env -i own/game serve
}
