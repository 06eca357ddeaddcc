#!/usr/bin/env bash
# Grows the built-in books. Usage: INAROW=target/release/inarow training/books.sh FOLDER
# The databases stay in FOLDER, and a second run adds to them.
set -euo pipefail
folder=$1
books=$(dirname "$0")/../src/notation/books

grow() {
    local game=$1 positions=$2
    shift 2
    "$INAROW" db grow "$folder/$game.db" --game "$game" --positions "$positions" "$@" | tail -n 1
}

# The third stones of Renju's 13 direct and 13 indirect openings.
direct=(H10 J10 K10 J9 K9 J8 K8 H7 J7 K7 H6 J6 K6)
indirect=(K10 K9 K8 K7 K6 J8 J7 J6 H7 H6 G7 G6 F6)
for third in "${direct[@]}"; do grow renju 9 H8 H9 "$third"; done
for third in "${indirect[@]}"; do grow renju 9 H8 J9 "$third"; done

for game in gomoku gomoku-standard; do
    "$INAROW" openings --game "$game" --stones 3 --count 24 --seed 1 | grep -v '^#' | while read -ra stones; do
        grow "$game" 33 "${stones[@]}"
    done
done

for game in gomoku gomoku-standard renju; do grow "$game" 45; done
# Few positions, each with a long search. The first stone takes the centre without a book.
grow connect6 12 --nodes 2000000 K10

for game in connect6 gomoku gomoku-standard renju; do
    "$INAROW" db export "$folder/$game.db" --to sgf --out "$books/$game.sgf"
done
