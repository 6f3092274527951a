# shellcheck shell=bash
# A module uses only modules on lower floors, and public headers show no third-party header.

declare -A floor
while read -r module number _; do floor[$module]=$number; done <"$BUILD_DIR/tests/project/modules.txt"

may_use() { [[ $1 == "$2" ]] || ((${floor[$2]:-99} < ${floor[$1]:-0})); }

# includes FOLDER…: a line "FILE HEADER" for each #include.
includes() {
  { grep -rsE '^\s*#\s*include' "$@" || true; } | sed -E 's/:\s*#\s*include\s*[<"]([^>"]*)[>"].*/ \1/'
}

# resolve FILE HEADER: the project's file that the include names, if any.
resolve() {
  local path
  for path in "${1%/*}/$2" "include/$2" "src/$2"; do
    if [[ -f $path ]]; then realpath --relative-to=. "$path" && return; fi
  done
}

module_of() {
  case $1 in
    include/orrery/orrery.hpp) echo core ;;
    include/orrery/main.hpp) echo cli ;;
    include/*) cut -d / -f 3 <<<"$1" ;;
    *) cut -d / -f 2 <<<"$1" ;;
  esac
}

upward_includes() {
  local file header used
  while read -r file header; do
    used=$(resolve "$file" "$header")
    [[ -z $used ]] || may_use "$(module_of "$file")" "$(module_of "$used")" || echo "$file includes $header"
  done < <(includes include src | grep '\..* .*\.')
}

upward_links() {
  local module libraries library
  while read -r module _ libraries; do
    for library in $libraries; do
      [[ $library =~ (Orrery::|orrery_)([a-z]+)$ && -n ${floor[${BASH_REMATCH[2]}]:-} ]] || continue
      may_use "$module" "${BASH_REMATCH[2]}" || echo "$module links $library"
    done
  done <"$1"
}

foreign_includes() {
  local file header
  while read -r file header; do
    case "$file $header" in
      *' glm/'* | *' immintrin.h' | include/orrery/core/*' boost/pfr'*) ;;
      # The standard library's headers are those with neither a folder nor an ending.
      *) [[ $header != *[./]* || $(resolve "$file" "$header") == include/* ]] || echo "$file includes $header" ;;
    esac
  done < <(includes include)
}

test_modules_include_only_lower_floors() {
  cd "$ROOT" || exit
  exits 0 upward_includes
  prints ''
}

test_modules_link_only_lower_floors() {
  exits 0 upward_links "$BUILD_DIR/tests/project/modules.txt"
  prints ''
}

test_public_headers_show_no_third_party_header() {
  cd "$ROOT" || exit
  exits 0 foreign_includes
  prints ''
}

test_each_kind_of_breach_is_noticed() {
  write include/orrery/orrery.hpp '#include <boost/asio.hpp>'
  write include/orrery/core/fields.hpp '#include <boost/pfr.hpp>' '#include <glm/vec3.hpp>' '#include <vector>'
  write include/orrery/net/client.hpp '#include <orrery/orrery.hpp>' '#include <boost/pfr.hpp>' \
    '#include "net/socket.hpp"'
  write src/net/socket.hpp '#include <orrery/net/client.hpp>'
  write src/core/world.cpp '#include <orrery/net/client.hpp>'
  write src/store/log.cpp '#  include "../net/socket.hpp"'
  exits 0 upward_includes
  holds "$(sort stdout | xargs)" = \
    'src/core/world.cpp includes orrery/net/client.hpp src/store/log.cpp includes ../net/socket.hpp'
  exits 0 foreign_includes
  holds "$(cut -d ' ' -f 3 stdout | sort | xargs)" = 'boost/asio.hpp boost/pfr.hpp net/socket.hpp'
  write links 'store 4 Orrery::core Orrery::net' 'core 1 TBB::tbb orrery_host'
  exits 0 upward_links links
  prints $'store links Orrery::net\ncore links orrery_host'
}
