name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - if: runner.os == 'Linux'
        run: cmake/dev.sh test
      - if: runner.os == 'Windows'
        uses: ilammy/msvc-dev-cmd@v1
      # CMake downloads the libraries here, and the tests of adapters report themselves as skipped.
      - if: runner.os != 'Linux'
        run: cmake --workflow --preset release
        env:
          CXX: ${{ runner.os == 'Windows' && 'cl' || 'clang++' }}
