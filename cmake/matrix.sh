#!/usr/bin/env bash
# Builds the tool in other ways, and checks that each gives the release build's bits on every shipped scenario.
#   matrix.sh            every build, and then each route of packaging.sh
#   matrix.sh NAME...    only those
# WITS_REFERENCE names another tool to take as the release build.
set -euo pipefail
cd "$(dirname "$0")/.."
source cmake/packages.sh

reference=${WITS_REFERENCE:-build/release/bin/wits}
scratch=build/matrix/scratch
mapfile -t scenarios < <(grep -l wits-scenario examples/scenarios/*.json)
mkdir -p $scratch

fail() {
  echo "$name: $scenario: $1" >&2
  exit 1
}

# Runs a command with --json, and prints the value of one key.
value_of() {
  "${@:2}" --json | grep -o "\"$1\":\"\?[0-9a-f]*" | sed -n '1s/.*[:"]//p'
}

expect_hash() {
  local found
  found=$(value_of hash "${@:2}") || fail "$1: the run failed"
  [[ $found == "$wanted" ]] || fail "$1: the hash is $found, and the release build's is $wanted"
}

check_widths() {
  for scenario in "${scenarios[@]}"; do
    wanted=$(value_of hash $reference run "$scenario")
    for lanes in 1 4 8 16; do
      for threads in 1 2; do
        expect_hash "$lanes lanes, $threads threads" "$@" run "$scenario" --lanes $lanes --threads $threads
      done
    done
  done
  echo "$name: the same hashes at each width, on one thread and two"
}

check_crossing() {
  local half
  for scenario in "${scenarios[@]}"; do
    wanted=$(value_of hash $reference run "$scenario" --record $scratch/release.wits)
    half=$(($(value_of tick $reference run "$scenario") / 2))
    expect_hash "a whole run" "$@" run "$scenario" --threads "$threads" --record $scratch/other.wits
    $reference diff $scratch/release.wits $scratch/other.wits >$scratch/diff || fail "$(cat $scratch/diff)"
    expect_hash "its recording, played by the release build" $reference check $scratch/other.wits
    $reference run "$scenario" --ticks $half --save $scratch/release.json >/dev/null
    expect_hash "from the release build's save" "$@" run "$scenario" --load $scratch/release.json
    "$@" run "$scenario" --ticks $half --save $scratch/other.json >/dev/null
    expect_hash "the release build, from its save" $reference run "$scenario" --load $scratch/other.json
  done
  echo "$name: the same hash at every tick of ${#scenarios[@]} scenario(s), and saves cross both ways"
}

# Takes a compiler, its flags, and then arguments for CMake.
configure() {
  cmake -S . -B "build/matrix/$name" -G Ninja -DCMAKE_BUILD_TYPE=Matrix -DCMAKE_CXX_COMPILER="$1" -DCMAKE_CXX_FLAGS="$2" \
    -DWITS_BUILD_TESTS=OFF -DWITS_BUILD_BENCH=OFF -DWITS_BUILD_EXAMPLES=OFF -DWITS_INSTALL=OFF "${@:3}" >/dev/null
}

build() {
  configure "$@"
  cmake --build "build/matrix/$name" --target wits-tool
}

# Takes a system's name, and then as above. Only header-only packages cross, so there is no Highway, and one adapter.
cross_build() {
  build "$2" "$3" -DCMAKE_SYSTEM_NAME="$1" -DCMAKE_PROJECT_wits_INCLUDE="$PWD/cmake/cross.cmake" \
    -DCMAKE_EXE_LINKER_FLAGS=-static -DWITS_USE_HIGHWAY=OFF -DWITS_USE_UTF8PROC=OFF -DWITS_ADAPTERS=obj \
    -DWITS_WARNINGS_AS_ERRORS=OFF "${@:4}"
}

check() {
  name=$1
  local tool=build/matrix/$name/bin/wits threads=2 prefix emscripten
  case $name in
    release)
      check_widths $reference
      return
      ;;
    sanitize)
      install_entt
      cmake --workflow --preset sanitize
      return
      ;;
    crowds)
      cmake --build --preset release --target test-crowd
      WITS_SWEEP=1 build/release/bin/test-crowd
      return
      ;;
    firefox)
      node tests/viewer/viewer_test.mjs $reference firefox-esr
      return
      ;;
    live-threads)
      # The tests have an operator new of their own.
      configure clang++-19 '-O0 -fsanitize=thread' -DWITS_BUILD_TESTS=ON -DWITS_PROJECT_TESTS=OFF -DWITS_BUILD_TOOL=OFF \
        -DWITS_ADAPTERS=live -DCMAKE_EXE_LINKER_FLAGS=-Wl,--allow-multiple-definition
      cmake --build "build/matrix/$name" --target test-live
      TSAN_OPTIONS=halt_on_error=1 "build/matrix/$name/bin/test-live"
      return
      ;;
    gcc-O0) build g++ -O0 -DWITS_USE_HIGHWAY=OFF -DWITS_MERGE_SOURCES=OFF ;;
    gcc-native) build g++ '-O3 -march=native' ;;
    clang-O0) build clang++-19 -O0 ;;
    clang-native) build clang++-19 '-O3 -march=native' ;;
    thread-sanitizer) build clang++-19 '-O1 -fsanitize=thread' ;;
    # Each is the least optimisation at which that compiler would fuse a multiply and an add, if it were let.
    aarch64-clang) cross_build Linux clang++-19 '-O0 --target=aarch64-linux-gnu' ;;
    aarch64-gcc) cross_build Linux aarch64-linux-gnu-g++ '-O1 -fexpensive-optimizations' ;;
    windows) cross_build Windows x86_64-w64-mingw32-g++-posix '-O0 -Wa,-mbig-obj' ;;
    clang-libc++)
      prefix=$(pinned_prefix)
      # Debian pairs these headers with an older shared libc++.
      build clang++-22 '-O0 -stdlib=libc++' -DCMAKE_PROJECT_wits_INCLUDE="$PWD/cmake/cross.cmake" -DWITS_PINNED="$prefix" \
        -DCMAKE_EXE_LINKER_FLAGS=-static-libstdc++
      ;;
    wasm)
      prefix=$(conda_prefix emscripten emscripten=4.0.9)
      local -x PATH=$PATH:$prefix/bin
      emscripten=$(dirname "$(realpath "$prefix/bin/em++")")
      # The toolchain file names the compiler too. Given any other path to it, a second run drops CMake's cache.
      cross_build Emscripten "$emscripten/em++" -O0 --toolchain "$emscripten/cmake/Modules/Platform/Emscripten.cmake" \
        -DCMAKE_EXE_LINKER_FLAGS='-sNODERAWFS -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB'
      ;;
    *)
      grep -qxF "$name" < <(cmake/packaging.sh --list) || { echo "matrix.sh: there is no check named $name" >&2 && exit 2; }
      cmake/packaging.sh "$name"
      return
      ;;
  esac
  case $name in
    aarch64-*) check_crossing qemu-aarch64 "$tool" ;;
    windows)
      check_crossing env WINEPREFIX="$PWD/build/matrix/wine" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree=;mshtml=' \
        wine "$tool.exe"
      ;;
    wasm)
      threads=1
      check_crossing node "$tool.js"
      ;;
    *-native)
      check_widths "$tool"
      check_crossing "$tool"
      ;;
    *) check_crossing "$tool" ;;
  esac
}

(($# > 0)) || set -- release sanitize crowds firefox gcc-O0 gcc-native clang-O0 clang-native clang-libc++ thread-sanitizer \
  live-threads aarch64-gcc aarch64-clang windows wasm $(cmake/packaging.sh --list)
for each in "$@"; do check "$each"; done
