#!/usr/bin/env bash
# scripts/wheel.sh FOLDER [PROGRAM] builds the Python wheel that carries the program, in FOLDER.
# Without a PROGRAM it builds the release program with no window. PYTHON names another Python, which must have pip.
set -euo pipefail
[[ $# == [12] ]] || { echo "Usage: $0 FOLDER [PROGRAM]" >&2 && exit 2; }
out=$1
program=${2:-}
root=$(cd "$(dirname "$0")/.." && pwd)
suffix=
[[ $OSTYPE != msys* && $OSTYPE != cygwin* ]] || suffix=.exe

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
copy=$stage/ironwill$suffix
if [ -n "$program" ]; then
    cp "$program" "$copy"
else
    (
        cd "$root"
        cargo build --locked --release --no-default-features
        cp "${CARGO_TARGET_DIR:-target}/release/ironwill$suffix" "$copy"
    )
fi
chmod 755 "$copy"
# On Windows the symbols are in a file of their own.
[ -n "$suffix" ] || strip "$copy"

IRONWILL_WHEEL_PROGRAM=$copy "${PYTHON:-python3}" -m pip wheel --quiet --disable-pip-version-check --no-deps \
    --wheel-dir "$stage" "$root/clients/python"
wheel=$(basename "$stage"/*.whl)
mkdir -p "$out"
mv "$stage/$wheel" "$out"
echo "$out/$wheel"
