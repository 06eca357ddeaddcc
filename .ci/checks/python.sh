#!/usr/bin/env bash
# Builds the wheel and tests it in a fresh environment, lints all Python but the teacher's, drives the
# engine with the pygomo-lib client, and referees the example bot.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
python3 -m pip install --quiet --disable-pip-version-check --target "$work/uv" uv
uv=("$work/uv/bin/uv" --quiet --cache-dir "$work/cache")
"${uv[@]}" venv "$work/env"
"${uv[@]}" pip install --python "$work/env" maturin mypy numpy open_spiel pettingzoo pygomo-lib==0.1.1 pytest ruff
export PATH="$work/env/bin:$PATH"

INAROW_COMMAND=$INAROW maturin build --quiet --config profile.dev.package.inarow.opt-level=0 --out "$work/wheels"
"${uv[@]}" pip install --python "$work/env" "$work"/wheels/*.whl

ruff check --no-cache .ci/checks examples python
ruff format --no-cache --check python
mypy --cache-dir="$work/mypy" examples python/inarow .ci/checks/python_bench.py
(cd "$work" && python -m mypy.stubtest inarow._native)
pytest --quiet -p no:cacheprovider python/tests
python .ci/checks/pygomo_games.py

"$INAROW" match --game gomoku --games 4 --move-time 10 --openings random --out "$work/games" \
    --engine "name=bot gomocup:python3 examples/bot.py" --engine "'$INAROW' --strategy random --seed 1"
[ "$(grep -c '"reason":"line"' "$work/games/games.jsonl")" = 4 ]
