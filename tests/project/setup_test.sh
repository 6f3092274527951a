# shellcheck shell=bash
# How ./dev makes its environment: the real micromamba, with a channel and a release on disk.

micromamba=$(command -v micromamba || echo "$ROOT/.dev/bin/micromamba")
[[ -x $micromamba ]] || skip "needs micromamba"

unset ORRERY_ENV XDG_CACHE_HOME "${!CONDA_@}" "${!MAMBA_@}"
export HOME=$WORK/home ORRERY_MICROMAMBA_URL=file://$WORK/release/micromamba-linux-64
mkdir home release
touch links

# Publishes the package `greet` in each version. Its installation adds a line to `links`, and then
# waits for as long as the file `hold` exists.
make_channel() {
  local version file record records=''
  mkdir -p channel/noarch
  for version in "$@"; do
    record="\"name\":\"greet\",\"version\":\"$version\",\"build\":\"0\",\"build_number\":0,\"depends\":[]"
    write package/info/index.json "{$record}"
    write package/info/files bin/greet bin/.greet-post-link.sh etc/conda/activate.d/greet.sh
    write package/etc/conda/activate.d/greet.sh 'export GREETING=hello'
    write package/bin/greet '#!/bin/sh' "echo \$GREETING $version"
    write package/bin/.greet-post-link.sh "echo $version >>'$WORK/links'" \
      "while [ -e '$WORK/hold' ]; do sleep 0.05; done"
    chmod +x package/bin/greet
    file=channel/linux-64/greet-$version-0.tar.bz2
    mkdir -p channel/linux-64
    tar -C package -cjf "$file" info bin etc
    record+=",\"size\":$(stat -c %s "$file"),\"sha256\":\"$(sha256sum <"$file" | cut -c 1-64)\""
    records+="${records:+,}\"${file##*/}\":{$record}"
  done
  write channel/linux-64/repodata.json "{\"info\":{\"subdir\":\"linux-64\"},\"packages\":{$records}}"
  write channel/noarch/repodata.json '{"info":{"subdir":"noarch"},"packages":{}}'
}

# make_checkout FOLDER VERSION
make_checkout() {
  write "$1/environment.yml" channels: "  - file://$WORK/channel" '  - nodefaults' dependencies: "  - greet=$2"
  cp -r "$ROOT/dev" "$ROOT/tools" "$1"
}

# Leaves on the PATH only what a fresh machine has, and offers micromamba as a release.
hide_micromamba() {
  cp "$micromamba" release/micromamba-linux-64
  sha256sum <"$micromamba" | cut -c 1-64 >release/micromamba-linux-64.sha256
  mkdir path
  cp -s /usr/bin/* path 2>/dev/null || true
  rm -f path/micromamba
  export PATH=$WORK/path
  [[ -x path/curl ]] || skip "needs curl"
}

installed() { [[ $(xargs <links) == "$*" ]] || fail "installed '$(xargs <links)', not '$*'"; }

wait_until() {
  for _ in {1..2400}; do
    "$@" && return
    sleep 0.05
  done
  fail "never happened: $*"
}

make_channel 1.0 2.0
make_checkout checkout 1.0
PATH=$(dirname "$micromamba"):$PATH

test_makes_the_environment_once() {
  exits 0 checkout/dev exec greet
  prints 'hello 1.0'
  says "installing the compiler and libraries in $WORK/checkout/.dev/env"
  exits 0 checkout/dev exec greet
  prints 'hello 1.0'
  holds ! -s stderr
  installed 1.0
}

test_follows_a_change_to_the_package_list() {
  exits 0 checkout/dev exec greet
  make_checkout checkout 2.0
  exits 0 checkout/dev exec greet
  prints 'hello 2.0'
}

test_remakes_the_environment_of_a_moved_checkout() {
  exits 0 checkout/dev exec greet
  mv checkout moved
  exits 0 moved/dev exec greet
  installed 1.0 1.0
}

test_resumes_after_a_kill_without_downloading_again() {
  touch hold
  set -m
  checkout/dev exec true &
  set +m
  wait_until test -s links
  kill -KILL -- "-$!"
  rm hold channel/linux-64/*.tar.bz2
  exits 0 checkout/dev exec greet
  prints 'hello 1.0'
  installed 1.0 1.0
}

test_a_second_run_waits_for_the_first() {
  local first
  touch hold
  checkout/dev exec greet >first &
  first=$!
  wait_until test -s links
  checkout/dev exec greet >second 2>stderr &
  wait_until grep -q 'waiting for another' stderr
  rm hold
  wait "$first"
  wait $!
  holds "$(cat first second | xargs)" = 'hello 1.0 hello 1.0'
  installed 1.0
}

test_a_failed_setup_says_so_and_runs_nothing() {
  make_checkout checkout 3.0
  exits 1 checkout/dev exec touch ran
  says 'the environment is not complete'
  holds ! -e ran
}

test_fetches_micromamba_once_where_there_is_none() {
  hide_micromamba
  exits 0 checkout/dev exec greet
  says 'fetching micromamba'
  prints 'hello 1.0'
  rm -r release
  make_checkout checkout 2.0
  exits 0 checkout/dev exec greet
  prints 'hello 2.0'
}

test_refuses_a_cut_or_missing_download() {
  hide_micromamba
  truncate -s 1000 release/micromamba-linux-64
  exits 1 checkout/dev exec true
  says 'does not match its checksum'
  holds ! -e checkout/.dev/bin/micromamba
  rm release/micromamba-linux-64
  exits 1 checkout/dev exec true
  says "cannot download $ORRERY_MICROMAMBA_URL"
}

test_uses_a_complete_environment_but_never_replaces_it() {
  exits 0 micromamba create --yes --root-prefix "$WORK/mamba" --prefix "$WORK/own" --file checkout/environment.yml
  export ORRERY_ENV=own
  exits 0 checkout/dev exec greet
  prints 'hello 1.0'
  make_checkout checkout 2.0
  exits 1 checkout/dev exec greet
  says 'leaves it alone'
  installed 1.0
}

test_leaves_a_folder_of_other_files_alone() {
  write documents/letter.txt 'Dear all'
  exits 1 env ORRERY_ENV=documents checkout/dev exec true
  says "$WORK/documents holds other files"
  holds "$(ls -A documents)" = letter.txt
}

test_keeps_the_environment_out_of_a_path_with_spaces() {
  make_checkout 'my games' 1.0
  exits 0 'my games/dev' exec greet
  prints 'hello 1.0'
  says "$HOME/.cache/orrery/env-"
  exits 1 env ORRERY_ENV='my env' checkout/dev exec true
  says 'path with spaces'
}

test_exec_passes_on_the_folder_arguments_input_and_status() {
  ln -s checkout/dev link
  # shellcheck disable=SC2016
  exits 7 ./link exec sh -c 'echo "$PWD|$1|$(cat)"; exit 7' sh 'a  *' <<<typed
  prints "$WORK|a  *|typed"
}

test_wrong_usage_exits_2_before_any_setup() {
  local words
  for words in '' frobnicate exec install 'install a b' 'install --help' 'demo now'; do
    # shellcheck disable=SC2086
    exits 2 checkout/dev $words
    says 'Usage:'
    prints ''
  done
  exits 2 env ORRERY_PRESET=fast checkout/dev test
  says "'fast'"
  exits 0 checkout/dev --help
  mentions 'Usage:'
  holds ! -e checkout/.dev
}

test_names_a_processor_without_avx2() {
  write cpuinfo 'flags : fpu sse2 sse4_2 avx'
  exits 1 env ORRERY_CPUINFO=cpuinfo checkout/dev demo
  says 'no AVX2'
  holds ! -e checkout/.dev
}
