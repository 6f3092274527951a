# shellcheck shell=bash
# What the scripts tell the user. All of it goes to standard error.

say() { printf 'dev: %s\n' "$*" >&2; }

fail() {
  say "$*"
  exit 1
}

# wait_for_lock DESCRIPTOR WHAT
wait_for_lock() {
  flock --nonblock "$1" && return
  say "waiting for another ./dev, which is working on $2"
  flock "$1"
}
