# Sourced by dev.sh and .ci/run: the Debian packages that each job needs, and how to get them.

build_packages=(g++ cmake ninja-build ccache git libglm-dev libfmt-dev nlohmann-json3-dev libxxhash-dev
  libhwy-dev libutf8proc-dev libcli11-dev catch2 libboost-graph-dev libembree-dev
  libpugixml-dev zlib1g-dev libzstd-dev libtinygltf-dev librecast-dev libenet-dev libyaml-dev liblua5.4-dev
  libcivetweb-dev)
# The locale test compiles a German locale from these sources, and another holds files against the JSON Schemas.
test_packages=(locales python3-jsonschema)
sandbox_packages=(pkgconf libsdl2-dev libimgui-dev libstb-dev)
lint_packages=(clang-format-19 clang-22 clang-tidy-22)
ci_packages=(clang-19 "${lint_packages[@]}" node-typescript nodejs
  chromium fonts-dejavu-core xvfb xdotool "${sandbox_packages[@]}")
matrix_packages=("${test_packages[@]}" clang-19 libclang-rt-19-dev lld-19 "${lint_packages[@]}" clang-tools-22 libc++-22-dev libc++abi-22-dev nodejs
  g++-aarch64-linux-gnu qemu-user firefox-esr g++-mingw-w64-x86-64-posix wine wine64)

# Elsewhere than Debian and Ubuntu it does nothing, and CMake downloads the libraries that it cannot find.
install_missing() {
  command -v dpkg-query >/dev/null && command -v apt-get >/dev/null || return 0
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

need_micromamba() {
  command -v micromamba >/dev/null && return
  echo "This needs micromamba on the path, for packages that Debian lacks." >&2
  return 1
}

# Takes a name and packages of conda-forge. Installs them under that name, once, and prints where.
conda_prefix() {
  local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/wits/$1
  need_micromamba || return
  [[ -e $prefix/conda-meta/history ]] || micromamba create -y -q -p "$prefix" --override-channels -c conda-forge "${@:2}" >&2 || return
  echo "$prefix"
}

# The versions that dependencies.cmake would download.
pinned_prefix() {
  local pins
  mapfile -t pins < <(sed -nE 's/^wits_require\((\w+) .* v?([0-9.]+)\)$/\L\1=\2/p; s/.*xxHash.git GIT_TAG v([0-9.]+).*/xxhash=\1/p' \
    cmake/dependencies.cmake src/cli/CMakeLists.txt)
  conda_prefix "pinned-$(cksum <<<"${pins[*]}" | cut -d ' ' -f 1)" "${pins[@]}"
}

# Debian has no EnTT. Without micromamba this does nothing, and the adapter needs a copy that CMake can find.
install_entt() {
  command -v micromamba >/dev/null || return 0
  echo "EnTT is in $(conda_prefix entt entt=3.16)"
}
