#!/usr/bin/env bash
# Works the sandbox with real clicks and keys, on an X server of its own: click.sh WITS-SANDBOX
set -euo pipefail
folder=$(mktemp -d)
trap 'kill $(jobs -p | tac) 2>/dev/null; wait; rm -rf "$folder"' EXIT

eventually() {
  for _ in {1..600}; do
    "$@" && return
    sleep 0.05
  done
  echo "never held: $*; the title is \"$(title)\", and the sandbox said:" >&2
  cat "$folder/said" >&2
  exit 1
}
title() { xdotool search --name '^wits sandbox' getwindowname 2>/dev/null; }
has_title() { [[ $(title) == *"$1"* ]]; }
lacks_title() { ! has_title "$1"; }
said() { [[ $(tail -n 1 "$folder/said") == *"$1"* ]]; }
tick() { title | sed -E 's/.*tick ([0-9]+).*/\1/'; }
step() {
  local wanted=$(($(tick) + $1))
  xdotool key --delay 1 --repeat "$1" Right
  eventually has_title "tick $wanted,"
}
# The yard's 40 m fill the scene at 19 pixels to the metre.
point_at() { xdotool mousemove $((820 + 19 * ($1 - 20))) $((400 + 19 * ($2 - 20))); }
click_ground() { point_at "$1" "$2" && xdotool click 1; }
# ImGui takes a frame or two to open a menu, and must see the mouse stay where it was let go.
click_panel() { xdotool mousemove "$1" "$2" sleep 0.3 click 1 sleep 0.7; }

Xvfb -displayfd 3 -screen 0 1280x800x24 -nolisten tcp 3>"$folder/display" 2>/dev/null &
eventually test -s "$folder/display"
export DISPLAY=:$(<"$folder/display") SDL_VIDEODRIVER=x11 SDL_RENDER_DRIVER=software SDL_FRAMEBUFFER_ACCELERATION=0
"$1" --paused "$(dirname "$0")/yard.json" >"$folder/said" 2>&1 &
eventually has_title "yard.json, tick 0,"
xdotool search --name '^wits sandbox' windowfocus --sync

echo "an animal is steered by the keys, and taught"
click_ground 10 5 && eventually said "Selected rex"
before=$(title)
xdotool keydown d && eventually lacks_title "$before" && xdotool keyup d
step 30
click_ground 12 5 && eventually said "Selected rex"
click_panel 100 230 && click_panel 100 254 && eventually said "Taught every dog to"

echo "an agent goes where it is sent"
click_ground 10 20 && eventually said "Selected ann %s%n"
click_ground 25 20 && eventually said "Sent ann %s%n to (25.0, 20.0)"
step 70
click_ground 25 20 && eventually said "Selected ann %s%n (arrived)"

echo "rewinding to before a change and running on ends on the same hash"
before=$(title)
xdotool key BackSpace BackSpace && eventually has_title "tick 0,"
step 100
has_title "$before"
click_panel 85 40 && eventually has_title "tick 99,"
click_panel 130 40 && eventually has_title "$before"

echo "a style changes"
click_panel 100 207 && click_panel 100 231 && eventually said "ann %s%n moves as a"
eventually lacks_title "$before"

echo "an obstacle is made, dragged into the way, and removed"
click_ground 20 28 && eventually said "to (20.0, 28.0)"
xdotool key 3 && click_ground 10 30 && eventually said "Put an obstacle at (10.0, 30.0)"
xdotool key 1 mousedown 1 && point_at 15 28 && point_at 20 28 && xdotool mouseup 1
eventually said "Put an obstacle at (20.0, 28.0)"
step 60
xdotool key Escape Down && eventually said "Selected ann %s%n (unreachable)"
xdotool key Delete && eventually said "Removed an obstacle"
step 60
click_ground 20 28 && eventually said "Selected ann %s%n (arrived)"

echo "a guard hears a noise"
click_ground 35 35 && eventually said "Selected sentry (patrol)"
xdotool key 2 && click_ground 38 38 && eventually said "Made a noise at (38.0, 38.0)"
step 3
xdotool key 1 && click_ground 35 35 && eventually said "Selected sentry (search)"

echo "a file that is refused loses nothing, and another opens and plays"
before=$(title)
click_panel 100 17 && xdotool type "$folder/none.json" && xdotool key Return && eventually said "cannot read the file"
has_title "$before"
click_panel 100 17 && xdotool type "$(dirname "$0")/../../examples/scenarios/farm.json" && xdotool key Return
eventually has_title "farm.json, tick 0,"
click_panel 35 40 && eventually lacks_title "tick"
