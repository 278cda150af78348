#!/usr/bin/env bash
# Runs clang-format and clang-tidy on the files or folders given, or on everything. Needs a configured
# build/release. With --fix first, it reformats rather than complains, and skips clang-tidy.
set -euo pipefail
cd "$(dirname "$0")/.."

format_flags=(--dry-run --Werror)
if [[ ${1:-} == --fix ]]; then
  format_flags=(-i)
  shift
fi
mapfile -t files < <(find "${@:-.}" -path ./build -prune -o \( -name '*.hpp' -o -name '*.cpp' \) -print | sed 's|^\./||' | sort)
clang-format-19 "${format_flags[@]}" "${files[@]}"
[[ ${format_flags[0]} == -i ]] && exit

# A unit that passed is not checked again until it, a file of ours that it includes, or the set-up changes.
export passed=${XDG_CACHE_HOME:-$HOME/.cache}/wits-tidy
export chosen=$(printf '%s\n' "${files[@]}")
mkdir -p "$passed"
tidy() {
  local inputs key
  mapfile -t inputs < <(clang++-19 -std=c++20 -MM -MG -nostdinc -Iinclude -Isrc -Itests "$1" 2>/dev/null |
    tr ' ' '\n' | grep -E '^(include|src|tests|examples)/')
  printf '%s\n' "${inputs[@]}" | grep '\.cpp$' | grep -qxFf <(echo "$chosen") || return 0
  key=$({ clang-tidy-22 --version; cat .clang-tidy tests/.clang-tidy cmake/warnings.cmake "${inputs[@]}"; } | sha256sum)
  [[ -e $passed/${key%% *} ]] && return
  clang-tidy-22 -p build/release --quiet --extra-arg=-Wno-unknown-warning-option --extra-arg=-Wno-c2y-extensions \
    --extra-arg=-fno-caret-diagnostics "$1" && touch "$passed/${key%% *}"
}
export -f tidy
sed -n "s|^ *\"file\": \"$PWD/\(.*\)\",\?$|\1|p" build/release/compile_commands.json | sort -u |
  xargs -r -n 1 -P "${WITS_JOBS:-$(nproc)}" bash -c 'tidy "$1"' tidy
