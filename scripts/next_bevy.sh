#!/usr/bin/env bash
# Makes the plugin's manifests for Bevy 0.20 from its manifest for 0.19. All that differs between them is here.
#
#   scripts/next_bevy.sh            fails if crates/bevy/0.20/Cargo.toml is out of date
#   scripts/next_bevy.sh --update   writes that file
#   scripts/next_bevy.sh --release  prints the manifest with which bevy_ironwill 0.2 is published
set -euo pipefail
cd "$(dirname "$0")/.."

# The examples lose Wayland, which is only there to match the game. They then have the features of the plugin's guide.
for_release() {
    sed -E \
        -e 's/^version = "0\.1\./version = "0.2./' \
        -e 's/^rust-version.*/rust-version = "1.97.1"/' \
        -e '/^bevy/s/version = "0\.19[0-9.]*"/version = "0.20.1"/' \
        -e '/^bevy_egui /s/version = "0\.42[0-9.]*"/version = "0.43"/' \
        -e "/^# The game's features/d; /^bevy /s/ \"wayland\",//; /^winit /d" \
        crates/bevy/Cargo.toml
}

# Only the library, under a name of its own: cargo cannot choose between two packages of one name in a repository.
for_repository() {
    cat <<'END'
# The plugin for Bevy 0.20, for games that take it from the repository. Their code calls it `bevy_ironwill`.
# `scripts/next_bevy.sh --update` makes this file from ../Cargo.toml, so do not edit it.
# It inherits from the workspace but is no member, which keeps Bevy 0.20 out of the game's lock file.

END
    for_release | awk '/^\[/ { is_kept = /^\[(package|features|dependencies|target\..*\.dependencies)\]/ } is_kept' | sed -E \
        -e 's/^name = .*/name = "bevy_ironwill_0_20"/' \
        -e 's/^exclude = .*/publish = false/' \
        -e 's#path = "\.\./#path = "../../#'
    printf '[lib]\nname = "bevy_ironwill"\npath = "../src/lib.rs"\n'
}

if for_release | grep -E '^bevy[a-z_]*(\.workspace| = .*(workspace|"0\.19))' >&2; then
    echo "That would stay on Bevy 0.19. In crates/bevy/Cargo.toml, write it as { version = \"0.19.1\", … }." >&2
    exit 1
fi

file=crates/bevy/0.20/Cargo.toml
case ${1:-} in
"") for_repository | diff -u "$file" - || { echo "Run scripts/next_bevy.sh --update." >&2 && exit 1; } ;;
--update) for_repository >"$file" ;;
--release) for_release ;;
*) echo "Usage: scripts/next_bevy.sh [--update | --release]" >&2 && exit 2 ;;
esac
