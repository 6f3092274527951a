# shellcheck shell=bash
# For tests that build a project outside the checkout, as a user would.

# readme_block LANGUAGE: the first such block at or after the README's first C++ block.
readme_block() {
  awk -v fence="\`\`\`$1" '$0 == "```cpp" { reached = 1 }
    inside && $0 == "```" { exit }
    inside { print }
    reached && $0 == fence { inside = 1 }' "$ROOT/README.md"
}

# user_project LINE…: a project with the program `game`, made from game/main.cpp.
user_project() {
  write game/CMakeLists.txt 'cmake_minimum_required(VERSION 3.25)' 'project(Game CXX)' \
    'add_executable(game main.cpp)' "$@"
}

# as_user COMMAND…: with CMake and Ninja at hand, but nothing that points at the environment's libraries.
as_user() { env -i PATH="$WORK/path:/usr/bin:/bin" "$@"; }
mkdir path
ln -s "$(command -v cmake)" "$(command -v ninja)" path

# configure COMPILER
configure() {
  as_user CXX="$(command -v "$1")" cmake -S game -B build -G Ninja -DCMAKE_PREFIX_PATH="$WORK/prefix"
}

# runs_the_readme_program: builds the configured project, whose main.cpp is the README's.
runs_the_readme_program() {
  readme_block text >expected
  holds -s expected
  exits 0 as_user cmake --build build
  exits 0 env -i build/game
  prints "$(<expected)"
}
