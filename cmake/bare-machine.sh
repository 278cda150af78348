#!/usr/bin/env bash
# Runs the README's two commands on the last commit, in a new Debian 12 root that has none of our dependencies.
# Needs root. With a folder named, that is ccache's cache in there, so that a second run need not compile again.
set -euo pipefail
cache=${1:+$(realpath "$1")}
cd "$(dirname "$0")/.."
source cmake/packages.sh
install_missing debootstrap

root=$PWD/build/bare-machine
rm -rf --one-file-system "$root"
mkdir -p "$root"
debootstrap --variant=minbase bookworm "$root" >"$root.log"
mkdir -p "$root/wits" "$root/root/.cache/ccache"
git archive HEAD | tar -x -C "$root/wits"

# The mounts are private, and end with the commands.
unshare --mount bash -ec '
  mount -t proc proc "$1/proc"
  [[ -z $2 ]] || mount --bind "$2" "$1/root/.cache/ccache"
  chroot "$1" env -i HOME=/root PATH=/usr/sbin:/usr/bin "${@:3}" bash -ec "cd /wits; cmake/dev.sh demo; cmake/dev.sh test"
' bare-machine "$root" "$cache" "WITS_WARNINGS_AS_ERRORS=${WITS_WARNINGS_AS_ERRORS:-}"
