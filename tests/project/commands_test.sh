# shellcheck shell=bash
# What ./dev's commands do, in a checkout with this project's build files and a tiny core.

export ORRERY_PRESET=release XDG_CACHE_HOME=$WORK/cache
header=include/orrery/core/answer.hpp

make_checkout() {
  mkdir -p "$1/tests"
  cp -r "$ROOT"/{dev,tools,cmake,CMakeLists.txt,CMakePresets.json,environment.yml,.clang-format,.clang-tidy} "$1"
  write "$1/$header" '#pragma once' '' 'int answer();'
  write "$1/src/core/answer.cpp" '#include <orrery/core/answer.hpp>' '' 'int answer() { return 42; }'
  write "$1/src/core/main.cpp" '#include <cstdio>' '#include <orrery/core/answer.hpp>' '' \
    'int main(int, char** argv) { return std::puts(argv[1]) > 0 ? answer() : 0; }'
  write "$1/src/core/CMakeLists.txt" 'orrery_module(core)' \
    'orrery_program(orrery_program NAME orrery SOURCES main.cpp LINK Orrery::core)'
  write "$1/tests/CMakeLists.txt" ''
}

make_checkout 'my games'
cd 'my games' || exit

test_orrery_builds_and_leaves_the_output_to_the_program() {
  exits 42 ./dev orrery 'two words'
  prints 'two words'
  exits 42 ./dev orrery again
  holds ! -s "$WORK/stderr"
  write src/core/answer.cpp 'int answer() { int unused; return 42; }'
  exits 1 ./dev orrery stale
  says 'unused-variable'
  prints ''
}

test_presets_take_no_flags_from_the_environment() {
  exits 0 ./dev exec cmake --preset debug
  exits 1 grep -E -- '-O[1-3]|-march|-fstack-protector|NDEBUG' build/debug/compile_commands.json
  exits 0 ./dev exec cmake --preset release
  exits 1 grep -E -- '-O2|-march|-fstack-protector' build/release/compile_commands.json
  exits 0 grep -e -O3 build/release/compile_commands.json
}

test_sanitizers_stop_at_the_first_fault() {
  write src/core/answer.cpp 'volatile int most = 2147483647;' 'int answer() { return most + 43; }'
  exits 1 env ORRERY_PRESET=asan ./dev orrery word
  says 'signed integer overflow'
}

test_a_skip_is_shown_and_can_be_made_a_failure() {
  cp -r "$ROOT"/tests/{CMakeLists.txt,support} tests
  write tests/core/CMakeLists.txt 'orrery_tests(core)'
  write tests/core/a_test.cpp '#include <gtest/gtest.h>' \
    'TEST(A, Skips) { GTEST_SKIP() << "needs a moon"; }' 'TEST(A, DISABLED_Sleeps) {}' \
    'TEST(A, Passes) { SUCCEED(); }' 'TEST(B, Fails) { FAIL(); }'
  exits 0 ./dev test core -R '[.]A[.]'
  says 'core.A.Skips: needs a moon'
  says 'core.A.Sleeps'
  says_not 'core.A.Passes'
  exits 1 ./dev test --no-skips -R '[.]A[.]'
  exits 0 ./dev test --no-skips -R Passes
  exits 1 ./dev test
  exits 1 ./dev test -R NoSuchTest
  exits 2 ./dev test moon
}

test_lint_finds_each_kind_of_fault() {
  write src/core/answer.cpp 'int  answer() {return 42;}'
  exits 1 ./dev lint src
  says 'lint failed: clang-format'
  exits 0 ./dev format
  exits 0 ./dev lint src
  # shellcheck disable=SC2016
  write tools/careless.sh '#!/bin/sh' 'rm $1'
  exits 1 ./dev lint tools/careless.sh
  says 'lint failed: shellcheck'
  write stray.cpp 'int stray();'
  exits 1 ./dev lint stray.cpp
  says 'belongs to no target'
  exits 2 ./dev lint absent.cpp
}

test_lint_remembers_a_pass_until_an_input_changes() {
  exits 0 ./dev lint src
  says 'clang-tidy src/core/answer.cpp'
  make_checkout ../other
  exits 0 ../other/dev lint ../other/src
  says_not 'clang-tidy'

  echo 'target_compile_definitions(orrery_core PRIVATE NEW_FLAG)' >>src/core/CMakeLists.txt
  exits 0 ./dev lint src
  says 'clang-tidy src/core/answer.cpp'
  says_not 'clang-tidy src/core/main.cpp'

  echo 'int BadName();' >>"$header"
  for named in src src "$header"; do
    exits 1 ./dev lint "$named"
    mentions "invalid case style for function 'BadName'"
  done
}
