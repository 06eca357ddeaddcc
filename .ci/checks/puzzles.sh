#!/usr/bin/env bash
# Proves every shipped puzzle again, with a certificate that the checker must accept.
set -euo pipefail

for file in src/ui/web/page/puzzles/*.tsv; do
    "$INAROW" bench certify "$file" --game "$(basename "$file" .tsv)"
done
