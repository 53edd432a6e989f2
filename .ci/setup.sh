#!/usr/bin/env bash
# What `.ci/run` and `.ci/long` share. It is sourced from the top of the checkout.

# Outside the checkout, so that Bevy is seldom built from cold.
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-${TMPDIR:-/tmp}/ironwill-target}"
IRONWILL_SHARED="${IRONWILL_SHARED:-$PWD/../shared}"
[[ $IRONWILL_SHARED == /* ]] || IRONWILL_SHARED=$PWD/$IRONWILL_SHARED
export IRONWILL_SHARED

step() {
    printf '\n== %d:%02d %s\n' $((SECONDS / 60)) $((SECONDS % 60)) "$*"
    "$@"
}

# Runs a command of cargo's with the profile that is quickest from cold.
ci_cargo() { step cargo "$1" --config .ci/profile.toml --locked "${@:2}"; }

skipped=()

# Whether all the programs named after the first word are there. If not, that word is noted as skipped.
can_run() {
    local program
    for program in "${@:2}"; do
        command -v "$program" >/dev/null || { skipped+=("$1: $program is not installed") && return 1; }
    done
}

report_skipped() {
    printf '\n== %d:%02d All that ran has passed.\n' $((SECONDS / 60)) $((SECONDS % 60))
    [ ${#skipped[@]} = 0 ] || printf 'Skipped %s\n' "${skipped[@]}"
}

# Installs Debian's packages, where that takes no password.
install() {
    command -v dpkg >/dev/null && ! dpkg -s "$@" >/dev/null 2>&1 || return 0
    local root=()
    [ "$(id -u)" = 0 ] || root=(sudo -n)
    "${root[@]}" true 2>/dev/null || { echo "To run every check, install: $*" && return 0; }
    step "${root[@]}" apt-get update -qq
    step "${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@"
}

# Rust with the targets of the other platforms, and the workflows' linter.
others="$CARGO_TARGET_DIR-others"
if [ ! -x "$others/tools/bin/actionlint" ] && command -v micromamba >/dev/null; then
    step micromamba create -y -q -p "$others/tools" -c conda-forge actionlint rust=1.96.0 \
        rust-std-{wasm32-unknown-unknown,x86_64-pc-windows-msvc,aarch64-apple-darwin}=1.96.0
fi

# What builds the manual and checks its links.
if [ ! -x "$others/manual-tools/bin/mdbook" ] && command -v micromamba >/dev/null; then
    step micromamba create -y -q -p "$others/manual-tools" -c conda-forge mdbook=0.5 lychee=0.23
fi
PATH=$PATH:$others/manual-tools/bin

has_other_targets() {
    [ -x "$others/tools/bin/actionlint" ] || { skipped+=("$1: micromamba is not installed") && return 1; }
}

with_other_targets() { PATH="$others/tools/bin:$PATH" CARGO_TARGET_DIR="$others/target" "$@"; }
