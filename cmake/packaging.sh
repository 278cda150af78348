#!/usr/bin/env bash
# Gets wits into a game outside the checkout, by each slow route or by those named, and runs the game; a few routes only
# compile. Needs the release build. Libraries are built unoptimised here, to save time. ctest has find_package.
set -euo pipefail
cd "$(dirname "$0")/.."
source cmake/packages.sh
root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r tests/project/consumer "$work/consumer"
library_only=(-DWITS_BUILD_TESTS=OFF -DWITS_BUILD_BENCH=OFF -DWITS_BUILD_EXAMPLES=OFF)

# Takes arguments for CMake.
play() {
  cmake -S "$work/consumer" -B "$work/$route-game" -G Ninja -DSAMPLES="$root/build/release/samples" --no-warn-unused-cli "$@"
  cmake --build "$work/$route-game"
  "$work/$route-game/game"
}

# The same, and then the programs that use every module.
play_every_module() {
  local programs=$root/tests/compat/1.0
  play "$@" -DMORE_PROGRAMS="$programs/acting.cpp;$programs/deciding.cpp;$programs/opening.cpp"
  for program in acting deciding opening; do (cd "$programs/files" && "$work/$route-game/$program"); done
}

# Installs a build, and then moves it to $work/$route-moved.
install_and_move() {
  cmake --install "$1" --prefix "$work/$route-first"
  mv "$work/$route-first" "$work/$route-moved"
}

# The barest set-up that a game may have: no optional package, exceptions or RTTI.
route_subdirectory() {
  local optional=({hwy,utf8proc,pugixml,ZLIB,zstd,tinygltf,recastnavigation,yaml,Lua,EnTT}=ON)
  play -DWITS_SOURCE="$root" -DCMAKE_CXX_FLAGS='-fno-exceptions -fno-rtti' "${optional[@]/#/-DCMAKE_DISABLE_FIND_PACKAGE_}"
}

# With Clang, in a game that uses fast-math. It takes the last commit, not the working tree.
route_fetchcontent() {
  play_every_module -DWITS_GIT="file://$root" -DWITS_COMMIT="$(git rev-parse HEAD)" -DCMAKE_CXX_COMPILER=clang++-19 \
    -DCMAKE_CXX_FLAGS=-ffast-math -DGAME_OPTIONS='-O2;-Werror'
}

# With the deciders and kits inline in a game that uses fast-math.
route_inline() {
  play -DWITS_SOURCE="$root" -DWITS_INLINE_MODULES=ON -DGAME_OPTIONS='-O1;-ffast-math'
}

route_shared() {
  cmake -S . -B "$work/shared" -G Ninja "${library_only[@]}" -DBUILD_SHARED_LIBS=ON -DWITS_ADAPTERS=tiled
  cmake --build "$work/shared"
  install_and_move "$work/shared"
  rm -r "$work/shared"
  "$work/shared-moved/bin/wits" run examples/scenarios/guards.json
  play -DCMAKE_PREFIX_PATH="$work/shared-moved" -DWITH_TILED=ON
}

route_archive() {
  cmake --build build/release --target package
  tar -xf build/release/wits-*.tar.gz -C "$work"
  play -DCMAKE_PREFIX_PATH="$(echo "$work"/wits-*)" -DWITH_TILED=ON
}

# The newest of the four required packages, and Catch2 3.
route_newest() {
  local prefix
  prefix=$(conda_prefix newest glm fmt nlohmann_json xxhash)
  local -x LDFLAGS="-L$prefix/lib -Wl,-rpath,$prefix/lib"
  cmake -S . -B "$work/newest" -G Ninja -DCMAKE_PREFIX_PATH="$prefix;$(conda_prefix catch catch2=3.5.4)" -DWITS_ADAPTERS= \
    -DWITS_BUILD_TOOL=OFF -DWITS_BUILD_EXAMPLES=OFF -DWITS_PROJECT_TESTS=OFF
  cmake --build "$work/newest" --target test-core test-world
  "$work/newest/bin/test-world"
  LOCPATH="$work/newest/tests/locales" "$work/newest/bin/test-core"
  install_and_move "$work/newest"
  play -DCMAKE_PREFIX_PATH="$work/newest-moved;$prefix"
}

# These two run offline: this machine's packages stand in for the registry's.
route_conan() {
  local conan
  conan=$(conda_prefix managers conan vcpkg)/bin/conan
  export CONAN_HOME=$work/conan-home
  "$conan" profile detect
  {
    printf 'include(default)\n[settings]\ncompiler.cppstd=20\n[options]\nwits/*:with_tiled=True\n[conf]\n'
    echo 'tools.cmake.cmaketoolchain:generator=Ninja'
    echo 'tools.cmake.cmaketoolchain:extra_variables={"CMAKE_CXX_FLAGS_RELEASE": "-O0"}'
    printf '%s\n' '[platform_requires]' glm/0.9.9.8 fmt/9.1.0 nlohmann_json/3.11.2 xxhash/0.8.1 highway/1.0.3 \
      utf8proc/2.8.0 pugixml/1.13 zlib/1.2.13 zstd/1.5.4
  } >"$work/offline"
  "$conan" create . -pr:a "$work/offline" --no-remote
  # Not from the checkout, where it would leave presets that name a folder about to be removed.
  (cd "$work" && "$conan" install --requires 'wits/[*]' -pr:a "$work/offline" --no-remote -g CMakeToolchain -g CMakeDeps -of conan)
  play -DCMAKE_TOOLCHAIN_FILE="$work/conan/conan_toolchain.cmake" -DCMAKE_BUILD_TYPE=Release -DWITH_TILED=ON
}

route_vcpkg() {
  local prefix port
  prefix=$(conda_prefix managers conan vcpkg)
  for port in glm fmt nlohmann-json xxhash highway utf8proc pugixml zlib zstd; do
    mkdir -p "$work/stand-ins/$port"
    echo "{\"name\": \"$port\", \"version\": \"0\"}" >"$work/stand-ins/$port/vcpkg.json"
    echo 'set(VCPKG_POLICY_EMPTY_PACKAGE enabled)' >"$work/stand-ins/$port/portfile.cmake"
  done
  mkdir "$work/triplets"
  printf 'set(%s)\n' 'VCPKG_TARGET_ARCHITECTURE x64' 'VCPKG_CRT_LINKAGE dynamic' 'VCPKG_LIBRARY_LINKAGE static' \
    'VCPKG_CMAKE_SYSTEM_NAME Linux' 'VCPKG_BUILD_TYPE release' 'VCPKG_CMAKE_CONFIGURE_OPTIONS -DCMAKE_CXX_FLAGS_RELEASE=-O0' \
    >"$work/triplets/x64-linux.cmake"
  export VCPKG_ROOT=$prefix/share/vcpkg VCPKG_DISABLE_METRICS=1 VCPKG_FORCE_SYSTEM_BINARIES=1
  local offline=(--triplet x64-linux --overlay-triplets="$work/triplets" --overlay-ports="$root/cmake/vcpkg"
    --overlay-ports="$work/stand-ins" --no-downloads --binarysource=clear --x-install-root="$work/vcpkg"
    --x-buildtrees-root="$work/vcpkg-trees" --x-packages-root="$work/vcpkg-packages")
  "$prefix/bin/vcpkg" install --dry-run "${offline[@]}"
  (cd "$work" && "$prefix/bin/vcpkg" install 'wits[tiled]' "${offline[@]}")
  play -DCMAKE_TOOLCHAIN_FILE="$VCPKG_ROOT/scripts/buildsystems/vcpkg.cmake" -DVCPKG_MANIFEST_MODE=OFF \
    -DVCPKG_INSTALLED_DIR="$work/vcpkg" -DWITH_TILED=ON
}

route_windows-macros() {
  mkdir "$work/headers"
  ln -s /usr/include/glm "$work/headers"
  x86_64-w64-mingw32-g++-posix -std=c++20 -fsyntax-only -Iinclude -I"$work/headers" -DWITS_INLINE_MODULES "$work/consumer/macros.cpp"
}

# It has no standard library here, so it compiles one sum, which must be fused only without wits's flags.
route_clang-cl() {
  cmake -S tests/project/flags -B "$work/cl" -G Ninja -DWITS_SOURCE="$root" -DWITS_ADAPTERS= -DCMAKE_SYSTEM_NAME=Windows \
    -DCMAKE_CXX_COMPILER=clang-cl-22 -DCMAKE_CXX_COMPILER_WORKS=ON -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS=/arch:AVX2 -DCMAKE_PROJECT_wits_INCLUDE="$root/cmake/cross.cmake" \
    -DWITS_USE_HIGHWAY=OFF -DWITS_USE_UTF8PROC=OFF
  cmake --build "$work/cl" --target sum-alone sum-game sum-library
  for use in alone:vfmadd game:vmulss library:vmulss; do
    objdump -d "$work/cl/CMakeFiles/sum-${use%:*}.dir/sum.cpp.obj" | grep "${use#*:}"
  done
}

route_headers() { cmake --build build/release --target wits-headers; }

route_includes() { cmake/includes.sh; }

route_workflow() { "$(conda_prefix actionlint actionlint)/bin/actionlint"; }

routes=$(declare -F | sed -n 's/.* route_//p')
if [[ ${1:-} == --list ]]; then
  echo "$routes"
  exit
fi
mkdir -p build/matrix
for route in ${@:-$routes}; do
  echo "$route: the log is build/matrix/$route.log"
  "route_$route" >"build/matrix/$route.log" 2>&1
  echo "$route: passed"
done
