#!/usr/bin/env bash
# Checks that each file given, or each in the folders given, or every file, includes the standard headers that it uses:
# what one standard library brings in by the way, another does not. With --fix first, it inserts them.
# Needs a configured build/release.
set -euo pipefail
cd "$(dirname "$0")/.."
source cmake/tidy.sh

export fix=""
if [[ ${1:-} == --fix ]]; then
  fix=yes
  shift
fi

# The checker looks only at the file that it is given, and most are in no unit of their own. So each gets the
# folders and definitions of the whole build.
grep -oE ' (-I|-isystem )[^ ]+| -D\w+(=\\| )' "$build/compile_commands.json" |
  sed -E 's/^ //; s/ $//; s/^-isystem /-isystem/; s/=\\$/=""/' | sort -u >"$precompiled/flags"

# It takes every header whose name has an ending for someone else's. Insertions wait in a folder until all files are
# read, since a precompiled header is stale once its source changes.
check_file() {
  local inputs stamp flags
  mapfile -t inputs < <(inputs_of "$1")
  stamp=$(stamp_of cmake/includes.sh "${inputs[@]}")
  [[ -e $stamp ]] && return
  mapfile -t flags < <(cat "$precompiled/flags" && flags_for "${inputs[@]}")
  clang-tidy-22 --quiet --export-fixes="$precompiled/${1//\//-}.yaml" --config='{Checks: "-*,misc-include-cleaner",
    WarningsAsErrors: "*", CheckOptions: {misc-include-cleaner.UnusedIncludes: false,
    misc-include-cleaner.IgnoreHeaders: ".*\\.[a-z]+"}}' "$1" -- -xc++ -std=c++20 -w "${flags[@]}" && touch "$stamp" && return
  [[ $fix ]] && ! grep -q clang-diagnostic-error "$precompiled/${1//\//-}.yaml"
}

# The kernels' *_inl.hpp files are included inside a namespace, and cannot be read alone.
status=0
sources_in "$@" | grep -v '_inl\.hpp$' | on_each check_file || status=$?
if [[ $fix ]]; then
  clang-apply-replacements-22 --ignore-insert-conflict "$precompiled"
  cmake/lint.sh --fix "$@"
fi
exit $status
