#!/usr/bin/env bash
# Compares what each library exports with its `public_api.txt`, from the pages that `cargo doc` has written.
# After a change that is meant, run: scripts/public_api.sh --update
set -euo pipefail
cd "$(dirname "$0")/.."

# Each item, and the fields, variants and methods that its page lists before the traits that it implements.
items() (
    cd "${CARGO_TARGET_DIR:-target}/doc/$1"
    grep -o '<li><a href="[^"#]*\.html"' all.html | cut -d'"' -f2 | while read -r page; do
        echo "${page%.html}"
        sed -E 's/id="(trait-implementations|synthetic-implementations|deref-methods|foreign-impls|implementors)/\n&/' "$page" |
            sed -E '/^id="/,$d' | { grep -oE 'id="(structfield|variant|method|tymethod|associatedconstant)\.[A-Za-z0-9_.]+"' || true; } |
            cut -d'"' -f2 | sed "s#^#${page%.html} #"
    done | LC_ALL=C sort -u
)

for library in sim:ironwill_sim mind:ironwill_mind experiment:ironwill_experiment egui:ironwill_egui bevy:bevy_ironwill; do
    file=crates/${library%:*}/public_api.txt
    found=$(items "${library#*:}")
    [ "${1:-}" != --update ] || echo "$found" >"$file"
    diff -u "$file" - <<<"$found" || { echo "If that is meant, run scripts/public_api.sh --update." && exit 1; }
done
