#!/usr/bin/env bash
# Builds the manual as a book with search, and checks its links if lychee is installed: scripts/manual.sh FOLDER
set -euo pipefail
mkdir -p "${1:?name the folder to build the manual in}"
out=$(cd "$1" && pwd)
cd "$(dirname "$0")/.."

if ! command -v mdbook >/dev/null; then
    echo "This needs mdBook 0.5. Run: cargo install mdbook" >&2
    exit 1
fi
# The last build is replaced whole, so make sure that it is one.
if [ -n "$(ls -A "$out")" ] && [ ! -e "$out/toc.html" ]; then
    echo "$out holds something other than a manual. Name a new or empty folder." >&2
    exit 1
fi

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
cp -R manual/. "$stage"
mkdir "$stage/src"
mv "$stage/SUMMARY.md" "$stage/src"
# The pages link to files all over the repository, so the book's source has the same layout.
tr '\n' '\0' <scripts/release_files.txt | xargs -0 git ls-files -z --cached --others --exclude-standard |
    tar --null -T - -cf - | tar -C "$stage/src" -xf -
cd "$stage/src"

# A browser downloads a source file, but shows a text file. So each becomes one, and the links follow.
find . -type f \( -name '*.ron' -o -name '*.rs' -o -name '*.py' -o -name 'LICENSE-*' \) -exec mv {} {}.txt \;
find . -name '*.md' -exec perl -pi -e 's/\]\(([^():]*(?:\.(?:ron|rs|py)|LICENSE-\w+))\)/]($1.txt)/g' {} +

# Pages link to these folders too, and a static host does not list a folder.
find assets levels -type d | while read -r folder; do
    names=$(ls "$folder")
    {
        echo "<!doctype html><meta name=viewport content='width=device-width'><title>$folder</title><h1>$folder</h1><ul>"
        for name in $names; do echo "<li><a href='$name'>${name%.txt}</a>"; done
    } >"$folder/index.html"
done

MDBOOK_LOG=warn mdbook build --dest-dir "$out" "$stage"
if command -v lychee >/dev/null; then
    lychee --offline --include-fragments --index-files index.html --extensions html --no-progress "$out"
else
    echo "The links were not checked, since lychee is not installed." >&2
fi
echo "The manual is in $out."
