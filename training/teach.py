"""Trains a teacher: on the engine's games if any are given, and then by playing itself."""

import argparse
from copy import deepcopy
from functools import partial
from pathlib import Path

from command import Meter, output, positive, progress, run
from device import Sideline
from games import GAMES, Board, pick
from learning import VALUE_WEIGHT, Lesson, Muon, divergences
from records import Records
from selfplay import UNRIPE, SelfPlay
from teacher import Teacher

STUDY_RATE = 0.01
# The games are played by a moving average of the weights, which moves this far at each step.
AVERAGING = 0.15


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("games", nargs="+", choices=GAMES, help="games of one board; repeat one to play it more often")
    parser.add_argument("--out", type=output, required=True, help="the teacher, rewritten at each report")
    parser.add_argument("--from", dest="start", type=Path, help="a teacher to go on from")
    parser.add_argument("--blocks", type=positive, default=8, help="of a new teacher")
    parser.add_argument("--width", type=positive, default=64, help="of a new teacher")
    parser.add_argument("--data", type=Path, nargs="+", help="folders written by `inarow train selfplay`")
    parser.add_argument("--study", type=positive, default=60, help="seconds of learning from the data")
    parser.add_argument("--seconds", type=positive, default=500, help="of self-play")
    parser.add_argument("--concurrency", type=positive, default=8192, help="games at once")
    parser.add_argument("--playouts", type=positive, default=24, help="for each stone")
    parser.add_argument("--batch", type=positive, default=2048, help="positions in a step of the optimiser")
    parser.add_argument("--reuse", type=positive, default=4, help="how often a position is learned from")
    parser.add_argument("--rate", type=float, default=0.004, help="the peak learning rate in self-play")
    args = parser.parse_args()
    if len({GAMES[name].k for name in args.games}) > 1:
        parser.error("connect6 needs a teacher of its own")
    return args


def main() -> None:
    args = arguments()
    board = Board([GAMES[name] for name in args.games])
    teacher = Teacher.load(args.start, board) if args.start else Teacher(args.blocks, args.width)
    optimiser, meter = Muon(teacher), Meter()

    def learn(lesson: Lesson, rate: float) -> None:
        policy, value = divergences(teacher(board, lesson.positions), lesson)
        optimiser.step((policy + VALUE_WEIGHT * value).mean(), rate * min(1, (1 + meter.positions / args.batch) / 100))
        meter.add(policy, value)

    if args.data:
        records = Records(board, args.data)
        print(f"{len(records.positions):,} positions in the data", flush=True)
        for done in progress(args.study):
            learn(records.lesson(args.batch), STUDY_RATE * min(1, 0.1 + 1.5 * (1 - done)))
            if meter.is_due():
                meter.report()
        meter.report()
        # Games that all began with openings would teach nothing of the middle game for a while.
        first = pick(records.positions, args.concurrency)
    else:
        first, _ = board.openings(teacher.frozen(board), args.concurrency)

    games, player, sideline = SelfPlay(board, first, args.playouts), deepcopy(teacher), Sideline()

    def report() -> None:
        ended, drawn = games.tally.tolist()
        meter.report(f"; played {games.steps * args.concurrency:,} in {ended:,.0f} games, {drawn:,.0f} drawn")
        player.save(args.out, board)

    for done in progress(args.seconds):
        is_ripe = games.steps > 2 * UNRIPE
        lessons = games.lesson(args.reuse * args.concurrency).split(args.batch) if is_ripe else []
        with sideline.running(partial(games.step, player.frozen(board))):
            for lesson in lessons:
                learn(lesson, args.rate * min(1, 0.03 + 1.5 * (1 - done)))
        player.approach(teacher, AVERAGING)
        if meter.is_due():
            report()
    report()


if __name__ == "__main__":
    run(main)
