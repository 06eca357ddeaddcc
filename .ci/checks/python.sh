#!/usr/bin/env bash
# Lints the Python, drives the engine with the pygomo-lib client, and referees the example bot.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
python3 -m pip install --quiet --disable-pip-version-check --target "$work" pygomo-lib==0.1.1 ruff mypy
export PYTHONPATH=$work
"$work/bin/ruff" check --no-cache .ci/checks examples
python3 -m mypy --strict --cache-dir=/dev/null examples
python3 .ci/checks/pygomo_games.py

"$INAROW" match --game gomoku --games 4 --move-time 10 --openings random --out "$work/games" \
    --engine "name=bot gomocup:python3 examples/bot.py" --engine "'$INAROW' --strategy random --seed 1"
[ "$(grep -c '"reason":"line"' "$work/games/games.jsonl")" = 4 ]
