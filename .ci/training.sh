#!/usr/bin/env bash
# Lints and type-checks the teacher's code, and runs its tests against $INAROW.
set -euo pipefail
cd "$(dirname "$0")/../training"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
python3 -m pip install --quiet --disable-pip-version-check --target "$work/uv" uv
uv=("$work/uv/bin/uv" --quiet --cache-dir "$work/cache")
"${uv[@]}" venv "$work/env"
"${uv[@]}" pip install --python "$work/env" --requirement requirements.txt mypy pytest ruff
export PATH="$work/env/bin:$PATH" OMP_NUM_THREADS=1

ruff check --no-cache
ruff format --no-cache --check
mypy --cache-dir="$work/mypy" .
pytest --quiet -p no:cacheprovider
