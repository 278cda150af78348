#!/usr/bin/env bash
# Builds the tool in other ways, and checks that each ends every shipped scenario on the release build's hash.
set -euo pipefail
cd "$(dirname "$0")/.."

hashes() {
  for scenario in examples/scenarios/*.json; do
    "$1" run "$scenario" --threads 2 --json | grep -o '"hash":"[0-9a-f]*"'
  done
}
wanted=$(hashes build/release/bin/wits)

compare() {
  local build=build/matrix/$1 found
  cmake -S . -B "$build" -G Ninja -DWITS_BUILD_TESTS=OFF -DWITS_BUILD_BENCH=OFF -DWITS_BUILD_EXAMPLES=OFF "${@:2}" >/dev/null
  cmake --build "$build" --target wits-tool
  found=$(hashes "$build/bin/wits")
  [[ $found == "$wanted" ]] || { echo "$1: the hashes differ from the release build's" >&2; exit 1; }
  echo "$1: same hashes"
}

compare gcc-unoptimised -DWITS_USE_HIGHWAY=OFF -DWITS_MERGE_SOURCES=OFF
compare clang-native -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_CXX_FLAGS='-O3 -march=native'
compare thread-sanitizer -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_CXX_FLAGS='-O1 -fsanitize=thread'
