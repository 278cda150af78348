#!/usr/bin/env bash
# Runs clang-format and clang-tidy on the files or folders given, or on everything. Needs a configured
# build/release. With --fix first, it reformats rather than complains, and skips clang-tidy.
set -euo pipefail
cd "$(dirname "$0")/.."
source cmake/tidy.sh

format_flags=(--dry-run --Werror)
if [[ ${1:-} == --fix ]]; then
  format_flags=(-i)
  shift
fi
mapfile -t files < <(sources_in "$@")
clang-format-19 "${format_flags[@]}" "${files[@]}"
[[ ${format_flags[0]} == -i ]] && exit

# This unit includes every module. Nothing is precompiled for it, so it checks the headers that the others skip.
export every_header=tests/project/consumer/macros.cpp
printf '%s\n' "${files[@]}" >"$precompiled/chosen"

# A unit that passed is not checked again until it, a file of ours that it includes, or the set-up changes.
tidy() {
  local inputs stamp flags
  mapfile -t inputs < <(inputs_of "$1")
  printf '%s\n' "${inputs[@]}" | grep '\.cpp$' | grep -qxFf "$precompiled/chosen" || return 0
  stamp=$(stamp_of .clang-tidy tests/.clang-tidy "${inputs[@]}")
  [[ -e $stamp ]] && return
  [[ $1 == "$every_header" ]] && inputs=()
  mapfile -t flags < <(flags_for "${inputs[@]}")
  clang-tidy-22 -p "$build" --quiet "${flags[@]/#/--extra-arg=}" "$1" && touch "$stamp"
}
sed -n "s|^ *\"file\": \"$PWD/\(.*\)\",\?$|\1|p" "$build/compile_commands.json" | sort -u >"$precompiled/units"
if ! grep -qxF $every_header "$precompiled/units"; then
  echo "lint.sh: $build lacks $every_header; configure it with the tests and WITS_PROJECT_TESTS" >&2
  exit 1
fi
on_each tidy <"$precompiled/units"
