#!/usr/bin/env bash
# Builds the web page, with the manual, in a folder that any static host can serve: scripts/web.sh FOLDER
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

# First, since it is quick. It is no part of the download: a reader fetches it a page at a time.
scripts/manual.sh "$out/manual"

cargo build --locked --profile web --target $target -p ironwill -p ironwill-unpack
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
for module in ironwill ironwill_unpack; do
    wasm-bindgen --target web --no-typescript --remove-name-section --out-dir "$stage" \
        "${CARGO_TARGET_DIR:-target}/$target/web/$module.wasm"
done

# The page unpacks it. With the usual ending, some hosts would try to.
xz --format=lzma -c "$stage/ironwill_bg.wasm" >"$stage/ironwill.wasm.packed"
rm "$stage/ironwill_bg.wasm"
cp web/page/* "$stage"

# Each name gets a hash of the build, so that no browser takes a file of one build for that of another.
hash=$(cat "$stage"/* | git hash-object --stdin | cut -c1-12)
edits=(-e "s/BUILD_HASH/$hash/" -e "s/DOWNLOAD_BYTES/$(($(wc -c <"$stage/ironwill.wasm.packed")))/")
files=()
for file in "$stage"/*; do
    name=${file##*/}
    [ "$name" != index.html ] || continue
    files+=("$name")
    edits+=(-e "s#\([\"/]\)$name\"#\1$hash-$name\"#g")
done
for name in "${files[@]}"; do
    case $name in
    *.js) sed "${edits[@]}" "$stage/$name" >"$out/$hash-$name" ;;
    *) cp "$stage/$name" "$out/$hash-$name" ;;
    esac
done
cp LICENSE-* "$out"
sed "${edits[@]}" "$stage/index.html" >"$out/index.html"

total=$(($(cat "$out/$hash"-* "$out/index.html" | wc -c)))
echo "The page is in $out, and is a download of $total bytes. To try it: python3 -m http.server -d $out"
if [ $total -gt $most_bytes ]; then
    echo "That is more than $most_bytes." >&2
    exit 1
fi
