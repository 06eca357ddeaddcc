#!/usr/bin/env bash
# The Gomocup protocol through the pygomo-lib client.
set -euo pipefail
. .ci/install.sh

need_debian python3
python3 -m pip --version >/dev/null 2>&1 || need_debian pip3 python3-pip
packages=$(mktemp -d)
trap 'rm -rf "$packages"' EXIT
python3 -m pip install --quiet --disable-pip-version-check --target "$packages" pygomo-lib==0.1.1 ruff
"$packages/bin/ruff" check --no-cache .ci/checks
PYTHONPATH=$packages python3 .ci/checks/pygomo_games.py
