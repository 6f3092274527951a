# shellcheck shell=bash
# The archive of `./dev package`. Making one takes a while, so one test has all its checks.

# shellcheck source=tests/project/user_project.sh
source "$ROOT/tests/project/user_project.sh"

place='/opt/my games/orrery'
unpacked=$WORK/machine$place
loader=/lib64/ld-linux-x86-64.so.2
# With no /proc, a program finds its own folder only if the loader is given its path.
on_bare_machine=(env -i "$(command -v unshare)" --root "$WORK/machine" --wd "$place")
((EUID == 0)) || on_bare_machine+=(--map-root-user)
orrery=("${on_bare_machine[@]}" "$loader" "$place/bin/orrery")

# A root folder that holds glibc, an empty /tmp and nothing else.
make_bare_machine() {
  local glibc
  glibc=$(dirname "$(/usr/bin/ldd /bin/sh | awk '$1 == "libc.so.6" { print $3 }')")
  mkdir -p "$unpacked" machine/tmp
  cp --parents "$loader" "$glibc"/lib{c.so.6,m.so.6,dl.so.2,pthread.so.0,rt.so.1,resolv.so.2} machine
  "${on_bare_machine[@]}" "$loader" --version >/dev/null || skip "needs root, or user namespaces"
}

runs_the_main_jobs() {
  local demo=(run examples/models/rocket.glb --worlds 64 --ticks 10 --json)
  exits 0 "$BUILD_DIR/bin/orrery" "${demo[@]/#examples/$ROOT/examples}" --picture expected.png
  mv stdout expected
  exits 0 "${orrery[@]}" "${demo[@]}" --store demo.db --picture demo.png
  prints "$(<expected)"
  holds "$(head -c 24 "$unpacked/demo.png" | sha256sum)" = "$(head -c 24 expected.png | sha256sum)"
  holds "$(stat -c %s "$unpacked/demo.png")" -gt "$(($(stat -c %s expected.png) / 2))"
  exits 0 "${orrery[@]}" verify demo.db

  exits 0 "${orrery[@]}" run examples/arena --ticks 20
  serves "${orrery[@]}" serve examples/cards --store cards.db
}

says_what_it_needs_and_holds() {
  local notices=$unpacked/share/doc/orrery/licences package
  exits 0 cat "$unpacked/README.txt"
  mentions AVX2
  mentions 'glibc 2.'
  for package in assimp cli11 glfw glm imgui indicators jolt-physics jwt-cpp libboost-headers libgcc libllvm23 \
    libpq libsqlite libstdcxx lua mesa-lavapipe nlohmann_json openssl sdl3 tbb webgpu-headers wgpu-native; do
    exits 0 grep -q "^$package " "$notices/README.txt"
    holds -n "$(find "$notices/$package" -type f)"
  done
  holds -z "$(find "$notices" -empty)"
  holds -s "$notices/three.js.txt" -a -s "$notices/ubuntu-font.txt"
  exits 0 grep -rq RapidJSON "$notices/assimp"
  exits 1 grep -rlF -e "$CONDA_PREFIX" -e "$ROOT/src" -e "$BUILD_DIR" "$unpacked/bin" "$unpacked/lib"
}

programs_build_against_it() {
  ln -s "$unpacked" prefix
  user_project 'find_package(Orrery 1.0 REQUIRED)' 'target_link_libraries(game Orrery::cli)'
  readme_block cpp >game/main.cpp
  exits 0 configure /usr/bin/g++
  runs_the_readme_program
  exits 1 grep -F "$CONDA_PREFIX/lib" build/build.ninja

  write client/package.json '{}'
  exits 0 npm install --prefix client --offline --no-audit "$unpacked"/share/orrery/orrery-client-*.tgz
  write client/main.mjs 'import { Client } from "orrery-client";' 'console.log(typeof Client);'
  exits 0 node client/main.mjs
  prints function
}

test_works_on_a_machine_with_only_glibc() {
  [[ -x /usr/bin/g++ ]] || skip "needs /usr/bin/g++"
  make_bare_machine
  exits 0 env ORRERY_PRESET="${BUILD_DIR##*/}" "$ROOT/dev" package release.tar
  prints release.tar
  tar --extract --file release.tar --directory "$unpacked" --strip-components 1
  says_what_it_needs_and_holds
  runs_the_main_jobs
  programs_build_against_it
}

test_a_bad_name_for_it_is_refused() {
  exits 2 "$ROOT/dev" package release.zip
  says '.tar.gz'
  exits 1 env ORRERY_PRESET="${BUILD_DIR##*/}" "$ROOT/dev" package absent/release.tar
  says 'cannot write absent/release.tar'
}
