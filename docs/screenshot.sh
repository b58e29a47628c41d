#!/usr/bin/env bash
# Takes docs/tui.png: the real tester in a real terminal, just after a save has changed the sample's result.
# Needs Go, Python, tmux, xterm, Xvfb, ImageMagick and the DejaVu fonts.
set -euo pipefail
cd "$(dirname "$0")/.."

scratch="$(mktemp -d)"
started=()
session() { tmux -u -S "$scratch/socket" -f /dev/null "$@"; }
trap 'set +e; { session kill-server; kill "${started[@]}"; } 2>/dev/null; rm -rf "$scratch"' EXIT
await() {
  for _ in $(seq 300); do
    "$@" && return
    sleep 0.1
  done
  echo "gave up waiting for: $*" >&2
  return 1
}
shows() { session capture-pane -p | grep -qF "$1"; }
is_attached() { [ -n "$(session list-clients)" ]; }
has_ended() { ! session has-session 2>/dev/null; }

go build -o "$scratch/toolkit" .
cp -r internal/ui/tui/testdata/trips "$scratch/trips"
export TOOLKIT_HOME="$scratch/state" LANG=C.UTF-8
session new-session -d -x 120 -y 32 -c "$scratch/trips" "$scratch/toolkit tui" \; set -g status off

await shows find_trains
session send-keys Down Enter Rome Enter
await shows tokens
session send-keys Escape
await shows "q quit"
session send-keys Up Enter London Enter
await shows 07:01
await shows tokens
sed -i.old 's/trains\[:1\]/trains[:2]/; s/"route": f"{origin} to/"route": f"{origin} by rail to/' "$scratch/trips/trips.py"
await shows "saved: output"

Xvfb -displayfd 3 -screen 0 2400x1400x24 -nolisten tcp 3>"$scratch/display" 2>/dev/null &
started+=($!)
await test -s "$scratch/display"
DISPLAY=":$(cat "$scratch/display")"
export DISPLAY
xterm -tn xterm-256color -fa "DejaVu Sans Mono" -fs 13 -bg "#101216" -fg "#e6e9ef" -b 14 -bw 0 -geometry 120x32+0+0 -e tmux -u -S "$scratch/socket" attach &
started+=($!)
await is_attached
sleep 1 # for xterm to draw
import -window root -trim +repage -strip PNG8:docs/tui.png

session send-keys C-c
await has_ended
