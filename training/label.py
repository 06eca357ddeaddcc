"""Plays games with a teacher, and writes them with its labels as data for `inarow train fit`."""

import argparse
import hashlib
import secrets
from pathlib import Path

import torch

from command import new_output, positive, run
from games import GAMES, Board
from labelling import play
from shard import Shard
from teacher import Teacher

SEEDS = 1 << 32


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("game", choices=GAMES)
    parser.add_argument("--teacher", type=Path, required=True, help="written by teach.py")
    parser.add_argument("--out", type=new_output, required=True, help="a new .jsonl file, which gains a line a game")
    parser.add_argument("--games", type=positive, default=100_000, help="to write")
    parser.add_argument("--side", type=int, choices=range(9, 26), metavar="N", help="of the board, if not the game's")
    parser.add_argument("--concurrency", type=positive, default=16384, help="games at once")
    parser.add_argument("--seed", type=int, help="of the random stones, if not a fresh one")
    args = parser.parse_args()
    if args.seed is None:
        args.seed = secrets.randbelow(SEEDS)
    if not 0 <= args.seed < SEEDS:
        parser.error(f"argument --seed: must be from 0 to {SEEDS - 1}")
    return args


def main() -> None:
    args = arguments()
    game = GAMES[args.game]
    board = Board([game._replace(side=args.side or game.side)])
    evaluate = Teacher.load(args.teacher, board).frozen(board)
    checksum = hashlib.sha256(args.teacher.read_bytes()).hexdigest()[:16]
    torch.manual_seed(args.seed)
    with args.out.open("xb", buffering=0) as file:
        shard = Shard(file, args.game, board.side, args.seed, f"teacher-{checksum}")
        while shard.games < args.games:
            shard.add(play(board, evaluate, min(args.concurrency, args.games - shard.games)))
            print(f"wrote {shard.games:,} of {args.games:,} games", flush=True)


if __name__ == "__main__":
    run(main)
