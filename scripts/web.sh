#!/usr/bin/env bash
# Builds the web page in a folder that any static host can serve: scripts/web.sh FOLDER
set -euo pipefail
mkdir -p "${1:?name the folder to build the page in}"
out=$(cd "$1" && pwd)
cd "$(dirname "$0")/.."

target=wasm32-unknown-unknown
most_bytes=8000000
if [ ! -d "$(rustc --print target-libdir --target $target)" ]; then
    echo "Rust cannot build for the web yet. Run: rustup target add $target" >&2
    exit 1
fi
bindgen=$(grep -A1 '^name = "wasm-bindgen"$' Cargo.lock | sed -n 's/^version = "\(.*\)"/\1/p')
if [ "$(wasm-bindgen --version 2>/dev/null)" != "wasm-bindgen $bindgen" ]; then
    echo "This needs wasm-bindgen $bindgen. Run: cargo install wasm-bindgen-cli --version $bindgen" >&2
    exit 1
fi

cargo build --locked --profile web --target $target --bin ironwill
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
wasm-bindgen --target web --no-typescript --out-dir "$stage" "${CARGO_TARGET_DIR:-target}/$target/web/ironwill.wasm"

# The page unpacks it. With the ending .gz, some hosts would have the browser do that first.
gzip -9 -n -c "$stage/ironwill_bg.wasm" >"$out/ironwill.wasm.packed"
bytes=$(($(wc -c <"$out/ironwill.wasm.packed")))
cp "$stage/ironwill.js" web/page/*.js web/page/*.css LICENSE-* "$out"
sed "s/DOWNLOAD_BYTES/$bytes/" web/page/index.html >"$out/index.html"

total=$(($(cat "$out"/{*.js,*.css,index.html,ironwill.wasm.packed} | wc -c)))
echo "The page is in $out, and is a download of $total bytes. To try it: python3 -m http.server -d $out"
if [ $total -gt $most_bytes ]; then
    echo "That is more than $most_bytes." >&2
    exit 1
fi
