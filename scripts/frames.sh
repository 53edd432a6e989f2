#!/usr/bin/env bash
# The processor time of a frame, for each program in turn: scripts/frames.sh LEVEL PROGRAM...
# The mind panel, the timeline, labels and paths are open. Needs xvfb, xdotool and Mesa's Vulkan drivers.
set -euo pipefail
[ -n "${TIMING:-}" ] || TIMING=1 exec xvfb-run -a -s "-screen 0 1280x720x24" bash "$0" "$@"
level=$1
shift

work=$(mktemp -d)
game=
trap '[ -z "$game" ] || kill -KILL "$game"; rm -rf "$work"' EXIT
export XDG_DATA_HOME=$work XDG_CONFIG_HOME=$work
# Mesa counts the frames, and fills in no pixels: that is a graphics card's work.
export VK_INSTANCE_LAYERS=VK_LAYER_MESA_overlay LP_NO_RAST=1
export VK_LAYER_MESA_OVERLAY_CONFIG=output_file=$work/frames,no_display,fps_sampling_period=100,fps=0,frame

frames() { awk -F, 'NR > 1 { sum += $3 } END { print sum + 0 }' "$work/frames"; }
# Of the main thread and Bevy's pools, which leaves out the driver's.
nanoseconds() {
    { grep -l Task /proc/"$game"/task/*/comm; echo "/proc/$game/task/$game/comm"; } | sed 's/comm$/schedstat/' |
        xargs cat | awk '{ sum += $1 } END { printf "%.0f", sum }'
}
milliseconds_a_frame() {
    local first_frame first_time
    first_frame=$(frames) first_time=$(nanoseconds)
    sleep 6
    awk "BEGIN { printf \"%.1f\", ($(nanoseconds) - $first_time) / ($(frames) - $first_frame) / 1e6 }"
}

for program in "$@"; do
    # Five seconds in, the armies have met.
    "$program" run "$level" --seconds 5 --save "$work/start.save" >/dev/null
    : >"$work/frames"
    "$program" play "$work/start.save" 2>/dev/null &
    game=$!
    until [ "$(frames)" -gt 10 ]; do sleep 0.2 && kill -0 "$game"; done
    xdotool windowfocus "$(xdotool search --sync --onlyvisible --pid "$game" | head -1)"
    xdotool mousemove 500 300 key --delay 300 F9 minus minus sleep 1
    playing=$(milliseconds_a_frame)
    xdotool key space sleep 1
    echo "$program: $(milliseconds_a_frame) ms in a pause, $playing ms at a quarter of the speed with its ticks"
    kill -KILL "$game"
    wait "$game" 2>/dev/null || true
    game=
done
