"""Plays games with a teacher, and writes them with its labels as data for `inarow train fit`."""

import argparse
import hashlib
import secrets
import time
from pathlib import Path

import torch

from command import REPORT_SECONDS, new_output, positive, run
from games import GAMES, Board
from labelling import Labeller
from shard import Shard
from teacher import Teacher

SEEDS = 1 << 32


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("game", choices=GAMES)
    parser.add_argument("--teacher", type=Path, required=True, help="written by teach.py")
    parser.add_argument("--out", type=new_output, required=True, help="a new .jsonl file, which gains a line a game")
    parser.add_argument("--games", type=positive, default=20_000, help="to write")
    parser.add_argument("--side", type=int, choices=range(9, 26), metavar="N", help="of the board, if not the game's")
    parser.add_argument("--concurrency", type=positive, default=2048, help="games at once")
    parser.add_argument("--playouts", type=positive, default=30, help="for each label")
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
    labeller = Labeller(board, Teacher.load(args.teacher, board).frozen(board), args.playouts)
    checksum = hashlib.sha256(args.teacher.read_bytes()).hexdigest()[:16]
    torch.manual_seed(args.seed)
    with args.out.open("xb", buffering=0) as file:
        shard = Shard(file, args.game, board.side, args.seed, args.playouts, f"teacher-{checksum}")
        reported = time.monotonic()
        for episode in labeller.episodes(args.games, args.concurrency):
            shard.add(episode)
            if shard.games == args.games or time.monotonic() > reported + REPORT_SECONDS:
                reported = time.monotonic()
                print(f"wrote {shard.games:,} of {args.games:,} games", flush=True)


if __name__ == "__main__":
    run(main)
