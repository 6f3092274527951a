# shellcheck shell=bash
# Makes and enters the conda-forge environment that environment.yml describes.

micromamba_release=https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0/micromamba-linux-64

# download URL FILE
download() {
  curl --fail --location --retry 3 --progress-bar --output "$2" "$1" ||
    fail "cannot download $1. Check the network and that curl is installed, or put micromamba on the PATH."
}

# fetch_micromamba FILE: the file appears only once it is whole and matches the release's checksum.
fetch_micromamba() {
  local url=${ORRERY_MICROMAMBA_URL:-$micromamba_release} expected actual
  say "fetching micromamba from $url"
  mkdir -p "$(dirname "$1")"
  download "$url" "$1.part"
  download "$url.sha256" "$1.sha256"
  expected=$(<"$1.sha256")
  actual=$(sha256sum <"$1.part")
  [[ ${expected:0:64} == "${actual:0:64}" ]] ||
    fail "the download from $url does not match its checksum. Try again, or put micromamba on the PATH."
  chmod +x "$1.part"
  mv "$1.part" "$1"
}

# make_environment ROOT PREFIX
#
# A run that is cut short leaves no stamp, so the next one comes here again. It keeps the packages
# already downloaded, and links them afresh: a half-linked environment cannot be trusted.
make_environment() {
  local root=$1 prefix=$2 micromamba
  if ! micromamba=$(command -v micromamba); then
    micromamba=$root/.dev/bin/micromamba
    [[ -x $micromamba ]] || fetch_micromamba "$micromamba"
  fi
  say "installing the compiler and libraries in $prefix (once; about 4 GB)"
  # This mark lies beside the folder, which micromamba wants to make itself.
  touch "$prefix.partial"
  rm -rf "$prefix/.orrery-stamp" "$prefix"
  "$micromamba" create --yes --root-prefix "${MAMBA_ROOT_PREFIX:-$root/.dev/mamba}" --prefix "$prefix" \
    --file "$root/environment.yml" >&2 </dev/null ||
    fail "the environment is not complete; the cause is above. Run the same command again to resume."
  touch "$prefix/.orrery-made"
  rm "$prefix.partial"
}

# is_ours PREFIX: whether the folder may be replaced, being absent, empty or the work of this script.
is_ours() { [[ -e $1.partial || -e $1/.orrery-made || ! -e $1 || -z $(ls -A "$1") ]]; }

# has_every_package ROOT PREFIX: whether each `name=version` of environment.yml is installed.
has_every_package() {
  local name version
  while IFS='=' read -r name version; do
    compgen -G "$2/conda-meta/$name-${version:-[0-9]*}[-.]*json" >/dev/null || return 1
  done < <(sed -n '/^dependencies:/,$ s/^ *- *\([^ #]*\).*/\1/p' "$1/environment.yml")
}

is_stamped() { [[ -f $1 && $(<"$1") == "$2" ]]; }

# default_place ROOT: in the checkout, unless conda's compilers could not work there.
default_place() {
  if [[ $1 == *[[:space:]]* ]]; then
    echo "${XDG_CACHE_HOME:-$HOME/.cache}/orrery/env-$(sha256sum <<<"$1" | cut -c 1-12)"
  else
    echo "$1/.dev/env"
  fi
}

# enter_environment ROOT: makes the environment if need be, and activates it in this shell.
enter_environment() {
  local root=$1 prefix wanted script
  prefix=$(realpath -m "${ORRERY_ENV:-$(default_place "$root")}")
  # The place is part of the stamp, since an environment stops working when it is moved.
  wanted=$(cat "$root/environment.yml" - <<<"$prefix" | sha256sum)
  local stamp=$prefix/.orrery-stamp

  if ! is_stamped "$stamp" "$wanted"; then
    [[ $prefix != *[[:space:]]* ]] ||
      fail "conda's compilers do not work in a path with spaces, such as '$prefix'." \
        "Set ORRERY_ENV to a folder without any; the checkout can stay where it is."
    mkdir -p "$(dirname "$prefix")"
    {
      wait_for_lock 8 "the environment"
      if ! is_stamped "$stamp" "$wanted"; then
        if is_ours "$prefix"; then
          make_environment "$root" "$prefix"
        elif ! has_every_package "$root" "$prefix"; then
          fail "$prefix holds other files, or an environment that lacks packages of environment.yml." \
            "./dev did not make it and leaves it alone: set ORRERY_ENV to a new folder."
        fi
        echo "$wanted" >"$stamp"
      fi
    } 8>"$prefix.lock"
  fi

  export CONDA_PREFIX=$prefix PATH=$prefix/bin:$PATH
  set +eu
  for script in "$prefix"/etc/conda/activate.d/*.sh; do
    # shellcheck source=/dev/null
    [[ -f $script ]] && source "$script" >&2
  done
  set -eu
}
