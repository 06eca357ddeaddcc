#!/usr/bin/env bash
# Proves every shipped puzzle again, with a certificate that the checker must accept.
set -euo pipefail

cd src/ui/web/page/puzzles
basename -s .tsv -- *.tsv | xargs -P 2 -I GAME "$INAROW" bench certify GAME.tsv --game GAME
