#!/usr/bin/env bash
# A game whose glm settings differ from the library's must work, or fail to link with the setting's name.
# Takes a compiler and its flags.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
compiler=("$@" -std=c++20 -O1 -Iinclude -ffunction-sections -fdata-sections)

# Takes a source file, a name for its object, and the settings.
compile() {
  local flags=("${@:3}")
  "${compiler[@]}" "${flags[@]/#/-DGLM_FORCE_}" -c "$1" -o "$work/$2.o"
}
library() { compile src/core/math.cpp "library-$1" "${@:2}"; }
game() { compile tests/project/consumer/vectors.cpp "game-$1" "${@:2}"; }

# Takes the game's name and the library's, and what a refusal must say if there may be one.
expect() {
  echo "game: $1, library: $2"
  if "${compiler[@]}" -Wl,--gc-sections "$work/game-$1.o" "$work/library-$2.o" -o "$work/game" 2>"$work/errors"; then
    "$work/game"
  elif [[ -z ${3:-} ]] || ! grep "$3" "$work/errors"; then
    cat "$work/errors"
    return 1
  fi
}

for side in library game; do
  $side plain
  $side zeroing CTOR_INIT
  $side swizzling SWIZZLE INTRINSICS
done
game aligned INTRINSICS DEFAULT_ALIGNED_GENTYPES
game narrow XYZW_ONLY SWIZZLE EXPLICIT_CTOR PRECISION_MEDIUMP_FLOAT
game long SIZE_T_LENGTH
game pure PURE SWIZZLE INLINE

for name in plain aligned narrow pure; do expect $name plain; done
expect zeroing zeroing
expect swizzling swizzling
expect long plain GLM_FORCE_SIZE_T_LENGTH
expect zeroing plain with_GLM_FORCE_CTOR_INIT
expect swizzling plain with_GLM_FORCE_SWIZZLE
expect zeroing swizzling GLM_FORCE_CTOR_INIT
expect plain zeroing without_GLM_FORCE_CTOR_INIT
expect plain swizzling without_GLM_FORCE_CTOR_INIT_or_GLM_FORCE_SWIZZLE
