#!/usr/bin/env bash
# Runs libFuzzer on each reader named, or on all, for WITS_FUZZ_SECONDS each. Needs the fuzz preset built.
# An input that breaks a reader is left in build/fuzz/found. Once it is mended, keep it in tests/fuzz/inputs.
set -euo pipefail
cd "$(dirname "$0")/.."

fuzz() {
  local corpus=build/fuzz/corpus/$1 log=build/fuzz/$1.log
  mkdir -p "$corpus" build/fuzz/found
  if WITS_READER=$1 WITS_INPUTS=$corpus build/fuzz/bin/wits-fuzz "$corpus" -max_total_time="${WITS_FUZZ_SECONDS:-300}" \
    -timeout=30 -rss_limit_mb=3000 -max_len=1000000 -artifact_prefix="build/fuzz/found/$1-" >"$log" 2>&1; then
    echo "$1: $(tail -n 1 "$log")"
  else
    echo "$1: FAILED, see $log"
    return 1
  fi
}
export -f fuzz
{ (($# > 0)) && printf '%s\n' "$@" || build/fuzz/bin/wits-fuzz; } |
  xargs -n 1 -P "${WITS_JOBS:-$(nproc)}" bash -c 'fuzz "$1"' fuzz
