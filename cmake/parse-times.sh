#!/usr/bin/env bash
# Prints the CPU time that $CXX takes to parse each module's header, as a share of its time for nlohmann/json.hpp.
set -euo pipefail
cd "$(dirname "$0")/.."

# The median of three runs, in seconds.
parse_time() {
  local TIMEFORMAT='%U %S'
  for _ in 1 2 3; do
    { time "${CXX:-g++}" -std=c++20 -fsyntax-only -Iinclude -xc++ - <<<"#include <$1>" 2>&3; } 3>&2 2>&1
  done | awk '{print $1 + $2}' | sort -n | sed -n 2p
}

export LC_ALL=C
baseline=$(parse_time nlohmann/json.hpp)
echo "nlohmann/json.hpp: $baseline s"
for header in include/wits/*.hpp include/wits/kits/*.hpp; do
  seconds=$(parse_time "${header#include/}")
  awk "BEGIN {printf \"%-26s %.2f\n\", \"${header#include/}\", $seconds / $baseline}"
done
