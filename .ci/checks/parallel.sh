#!/usr/bin/env bash
# Runs the GNU parallel recipe as docs/matches.md gives it, twice, since the second run must add nothing.
set -euo pipefail
. .ci/install.sh
need_debian parallel

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
sed -n '/^shard() {/,/^inarow report/p' docs/matches.md >"$work/recipe.sh"
mkdir "$work/bin"
ln -s "$INAROW" "$work/bin/inarow"
export PATH="$work/bin:$PATH" PARALLEL_HOME="$work"
cd "$work"

bash -e recipe.sh >/dev/null
bash -e recipe.sh >report.txt
grep '^connect6 19x19: 40 games$' report.txt
[ "$(cat results/*/games.jsonl | cut -d, -f1 | sort -u | wc -l)" = 40 ]
