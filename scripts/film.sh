#!/usr/bin/env bash
# Films the README's animation in the real window. Needs xvfb, xdotool and imagemagick.
set -euo pipefail
cd "$(dirname "$0")/.."
[ -n "${FILMING:-}" ] || FILMING=1 exec xvfb-run -a -s "-screen 0 1280x720x24" bash "$0"

work=$(mktemp -d)
export XDG_DATA_HOME=$work XDG_CONFIG_HOME=$work
cargo build --quiet
ironwill=${CARGO_TARGET_DIR:-target}/debug/ironwill

# The showcase of a flank, from just before the squad meets the defenders.
"$ironwill" run flank --seconds 7 --save "$work/start.save" >/dev/null
"$ironwill" play "$work/start.save" --status "$work/status.json" 2>/dev/null &
game=$!
trap 'kill $game; rm -rf "$work"' EXIT

ticks() { grep -o '"ticks":[0-9]*' "$work/status.json" 2>/dev/null | cut -d: -f2 || echo 0; }
until [ -s "$work/status.json" ]; do sleep 0.1; done
xdotool windowfocus "$(xdotool search --sync --onlyvisible --pid $game | head -1)"
# A saved game opens paused. At a quarter of the speed, even software drawing shows every frame.
xdotool key minus minus space mousemove 300 12

next=$(($(ticks) + 12))
for frame in $(seq -w 1 96); do
    until [ "$(ticks)" -ge $next ]; do sleep 0.02; done
    import -window root "$work/$frame.bmp"
    next=$((next + 4))
done
convert -delay 10 "$work"/*.bmp -resize 75% +dither -colors 200 -fuzz 3% -layers Optimize docs/images/game.gif
