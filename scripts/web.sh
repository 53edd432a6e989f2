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

cargo build --locked --profile web --target $target -p ironwill -p ironwill-unpack
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
for module in ironwill ironwill_unpack; do
    wasm-bindgen --target web --no-typescript --remove-name-section --out-dir "$stage" \
        "${CARGO_TARGET_DIR:-target}/$target/web/$module.wasm"
done

# The page unpacks it. With the usual ending, some hosts would try to.
xz --format=lzma -c "$stage/ironwill_bg.wasm" >"$out/ironwill.wasm.packed"
bytes=$(($(wc -c <"$out/ironwill.wasm.packed")))
cp "$stage"/*.js "$stage/ironwill_unpack_bg.wasm" web/page/*.js web/page/*.css LICENSE-* "$out"
sed "s/DOWNLOAD_BYTES/$bytes/" web/page/index.html >"$out/index.html"

total=$(($(cat "$out"/{*.js,*.css,*.wasm,index.html,ironwill.wasm.packed} | wc -c)))
echo "The page is in $out, and is a download of $total bytes. To try it: python3 -m http.server -d $out"
if [ $total -gt $most_bytes ]; then
    echo "That is more than $most_bytes." >&2
    exit 1
fi
