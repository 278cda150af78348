#!/usr/bin/env bash
# Gets what is missing, and then builds and runs one of these:
#   demo    the guards scenario, with an HTML replay
#   test    every test
#   bench   the benchmarks; further arguments go to wits-bench
#   fuzz    libFuzzer on every reader, or on those named
#   sandbox a window in which to play with the farm, or with the scenario named next
#   matrix  the slow checks, in other compilers, platforms and package managers; further arguments name some
set -euo pipefail
cd "$(dirname "$0")/.."
source cmake/packages.sh
export CTEST_PARALLEL_LEVEL=${CTEST_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

case ${1:-} in
  demo)
    install_missing "${build_packages[@]}"
    cmake --workflow --preset tool
    echo
    build/release/bin/wits run examples/scenarios/guards.json --html build/release/guards.html
    ;;
  test)
    install_missing "${build_packages[@]}" "${test_packages[@]}"
    install_entt
    cmake --workflow --preset release
    ;;
  bench)
    install_missing "${build_packages[@]}"
    cmake --workflow --preset bench
    echo
    build/release/bin/wits-bench "${@:2}"
    ;;
  fuzz)
    install_missing "${build_packages[@]}" catch2 clang-19 libclang-rt-19-dev lld-19
    cmake --workflow --preset fuzz
    cmake/fuzz.sh "${@:2}"
    ;;
  sandbox)
    install_missing "${build_packages[@]}" "${sandbox_packages[@]}"
    cmake --preset release
    cmake --build build/release --target wits-sandbox
    program=$PWD/build/release/bin/wits-sandbox farm=$PWD/examples/scenarios/farm.json
    cd "$OLDPWD"
    "$program" "${2:-$farm}"
    ;;
  matrix)
    install_missing "${build_packages[@]}" "${matrix_packages[@]}"
    cmake --workflow --preset tool
    cmake/matrix.sh "${@:2}"
    ;;
  *)
    echo "usage: cmake/dev.sh demo|test|bench|fuzz|sandbox|matrix" >&2
    exit 2
    ;;
esac
