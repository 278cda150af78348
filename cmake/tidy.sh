# Sourced by lint.sh and includes.sh, from the checkout's folder: how to run clang-tidy on many files quickly.
# WITS_BUILD names a configured build, if that is not build/release.

export build=${WITS_BUILD:-build/release}
export passed=${XDG_CACHE_HOME:-$HOME/.cache}/wits-tidy
precompiled=$(mktemp -d)
export precompiled
trap 'rm -rf "$precompiled"' EXIT
mkdir -p "$passed"

# Prints the C++ files in the files or folders given, or in the checkout.
sources_in() {
  find "${@:-.}" -path ./build -prune -o \( -name '*.hpp' -o -name '*.cpp' \) -print | sed 's|^\./||' | sort
}

# Prints a file, and the files of ours that it includes.
inputs_of() {
  clang++-22 -std=c++20 -xc++ -MM -MG -nostdinc -D__clang_analyzer__ -Iinclude -Isrc -Itests "$1" 2>/dev/null |
    tr ' ' '\n' | grep -E '^(include|src|tests|examples)/'
}

# Takes files. Prints the file whose existence says that they passed as they now are.
stamp_of() {
  echo "$passed/$({ clang-tidy-22 --version; cat cmake/{tidy.sh,warnings.cmake} "$@"; } | sha256sum | cut -d ' ' -f 1)"
}

# Prints the flags for a file with these inputs. Most of a file's time goes on headers that nearly all include, so the
# largest of those among its inputs is precompiled, as a system header, which clang-tidy does not check again.
# Each must be one that <wits/wits.hpp> includes, since lint.sh checks them there.
flags_for() {
  local base pch flags=(-O0 -fPIC -fno-math-errno -ffp-contract=off -DNDEBUG -Wno-unknown-warning-option -Wno-c2y-extensions
    -Qunused-arguments -fno-caret-diagnostics)
  printf '%s\n' "${flags[@]}"
  for base in wits kits/soldiers/self kits/combat nav/nav_system core/stage core/serialize; do
    [[ " ${*:2} " == *" include/wits/$base.hpp "* ]] || continue
    pch=$precompiled/${base//\//-}
    (
      flock 9
      [[ -e $pch.pch ]] && exit
      echo "#include <wits/$base.hpp>" >"$pch.hpp"
      clang++-22 -std=c++20 "${flags[@]}" -Xclang -setup-static-analyzer -I"$PWD/include" --system-header-prefix=wits/ \
        -fpch-instantiate-templates -xc++-header "$pch.hpp" -o "$pch.pch"
    ) 9>"$pch.lock"
    printf '%s\n' -include-pch "$pch.pch"
    return
  done
}
export -f inputs_of stamp_of flags_for

# Calls the function named on each line of the input, on every core.
on_each() {
  export -f "${1?}"
  xargs -r -n 1 -P "${WITS_JOBS:-$(nproc)}" bash -c "$1"' "$1"' "$1"
}
