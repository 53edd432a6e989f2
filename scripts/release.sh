#!/usr/bin/env bash
# Builds the archive of a release for this platform, in the folder given or else in `dist`.
# PROFILE names another cargo profile, and CARGO_FLAGS can be --no-default-features.
set -euo pipefail
out=${1:-$(dirname "$0")/../dist}
mkdir -p "$out"
out=$(cd "$out" && pwd)
cd "$(dirname "$0")/.."

profile=${PROFILE:-release}
# shellcheck disable=SC2086
cargo build --locked --profile "$profile" ${CARGO_FLAGS:-}
platform=$(rustc --print host-tuple)
program=${CARGO_TARGET_DIR:-target}/${profile/#dev/debug}/ironwill
[[ $platform != *windows* ]] || program+=.exe
name=ironwill-$("$program" --version | cut -d' ' -f2)-$platform

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir -p "$stage/$name/completions"
cp "$program" "$stage/$name"
# The manual, and all that it links to.
tr '\n' '\0' <scripts/release_files.txt | xargs -0 git ls-files -z |
    tar --null -T - -cf - | tar -C "$stage/$name" -xf -
# On Windows the symbols are in a file of their own.
[[ $platform == *windows* ]] || strip "$stage/$name/ironwill"
for shell in bash zsh fish powershell; do
    "$program" completions $shell >"$stage/$name/completions/ironwill.$shell"
done
tar -C "$stage" -czf "$out/$name.tar.gz" "$name"
echo "$out/$name.tar.gz"
