#!/usr/bin/env bash
# Lints and tests the Python client. It needs `ironwill` on the PATH.
set -euo pipefail
cd "$(dirname "$0")"

step() { printf '\n== %s\n' "$*"; "$@"; }

command -v ironwill >/dev/null || { echo "The tests need ironwill on the PATH." >&2; exit 1; }

# Outside the checkout, with the caches in it.
venv="${IRONWILL_VENV:-${TMPDIR:-/tmp}/ironwill-venv}"
python="$venv/bin/python"
export PYTHONDONTWRITEBYTECODE=1 RUFF_CACHE_DIR="$venv/cache/ruff" MYPY_CACHE_DIR="$venv/cache/mypy"
"$python" -m pip --version >/dev/null 2>&1 || step python3 -m venv "$venv"

# Not editable, so that the tests run on what a user gets. pip rebuilds a local folder every time.
step "$python" -m pip install --quiet --disable-pip-version-check ".[env,cluster,dev]"
step "$python" -m ruff check
step "$python" -m ruff format --check
step "$python" -m mypy --strict src bench.py hatch_build.py learn.py
step "$python" -m pytest -q -p no:cacheprovider
