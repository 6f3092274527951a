# shellcheck shell=bash
# The installed program, run from another folder with an empty environment.

test_tells_its_version() {
  install_orrery
  exits 0 env -i prefix/bin/orrery --version
  mentions "$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$BUILD_DIR/CMakeCache.txt")"
}

test_loads_nothing_from_the_build_folder() {
  install_orrery
  exits 0 env -i /usr/bin/ldd prefix/bin/orrery
  mentions "$WORK/prefix/"
  mv stdout loaded
  exits 1 grep -F -e "$BUILD_DIR" -e 'not found' loaded
}

test_a_processor_without_avx2_gets_a_message() {
  command -v qemu-x86_64 >/dev/null || skip "needs Debian's qemu-user"
  exits 1 qemu-x86_64 -cpu Nehalem "$BUILD_DIR/bin/orrery" --version
  says 'no AVX2'
}

test_runs_keeps_and_draws_worlds() {
  install_orrery
  cp "$ROOT/examples/models/rocket.glb" .
  exits 0 env -i prefix/bin/orrery run rocket.glb --worlds 2 --ticks 5 --store run.db --picture run.png
  holds "$(head -c 15 run.db)" = 'SQLite format 3'
  holds "$(head -c 4 run.png | tail -c 3)" = PNG
}

test_a_game_builds_against_the_installed_package() {
  [[ -z $(sed -n 's/^ORRERY_SANITIZE:STRING=//p' "$BUILD_DIR/CMakeCache.txt") ]] ||
    skip "a sanitized library links only into a sanitized program"
  install_orrery
  cp -r "$ROOT/examples/tumble" tumble
  write CMakeLists.txt 'cmake_minimum_required(VERSION 3.28)' 'project(Game CXX)' \
    'find_package(Orrery REQUIRED COMPONENTS cli)' 'add_subdirectory(tumble)'
  exits 0 cmake -S . -B build -G Ninja -DCMAKE_PREFIX_PATH="$WORK/prefix"
  exits 0 cmake --build build
  exits 0 env -i build/tumble/tumble run --worlds 2 --ticks 5 --json
  mentions '"name":"w1","tick":5,"entities":61'
}
