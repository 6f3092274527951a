# shellcheck shell=bash
# Runs the command lines that earlier releases promised, and checks that their fixtures are unedited.

gives() {
  node - "$WORK/stdout" "$@" <<'END' || fail "the JSON differs"
const assert = require("node:assert/strict");
const [file, ...checks] = process.argv.slice(2);
const answer = JSON.parse(require("node:fs").readFileSync(file, "utf8"));
for (const check of checks) {
  const [path, wanted] = check.split("=");
  const value = path.split(".").reduce((part, key) => part?.[key], answer);
  assert.notEqual(value, undefined, `there is no ${path}`);
  if (wanted) assert.deepEqual(value, JSON.parse(wanted), `${path} is not ${wanted}`);
}
END
}

start_server() { start_serving orrery serve "$@"; }
stop_server() { stop_serving; }

test_the_fixtures_of_each_release_are_as_it_left_them() {
  local release
  for release in "$ROOT"/tests/compatibility/*/; do
    (cd "$release" && find . -type f -print0 | LC_ALL=C sort -z | xargs -0 sha256sum) >sums
    exits 0 diff "${release%/}.sha256" sums
  done
}

test_the_commands_of_1_0() {
  cp -r "$ROOT/tests/compatibility/1.0/command-line/." "$ROOT/examples/models/rocket.glb" .
  unset DISPLAY WAYLAND_DISPLAY XDG_RUNTIME_DIR
  export PATH=$BUILD_DIR/bin:$PATH XDG_CONFIG_HOME=$WORK/config XDG_STATE_HOME=$WORK/state
  # shellcheck source=/dev/null
  source commands.sh
}
