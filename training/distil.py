"""Trains the engine's network on a teacher's opinion of fresh positions, and writes a weights file."""

import argparse
import itertools
from collections.abc import Iterator
from pathlib import Path

import torch
from torch import Tensor

import weights
from command import Meter, output, positive, progress, run
from device import DEVICE
from games import GAMES, Board, Evaluate, gumbel, is_over, pick
from learning import VALUE_WEIGHT, Lesson, divergences
from student import MAX_BLOCKS, Features, Points, Student
from teacher import Teacher

# One game in TRUNKS is played well. The others branch from those and try second-rate stones, as a search does.
TRUNKS, TRUNK_TEMPERATURE, BRANCH_TEMPERATURE, BRANCH_STONES = 3, 0.5, 1.3, 5
# Steps played before learning, so that the games have reached all their stages.
LEAD = 100
# The optimistic policy of `src/train/loss.rs`, with half its optimism.
PLAIN_WEIGHT, OPTIMISM, MAX_POLICY_WEIGHT = 0.25, 5.0, 8.0
# The share of the tables' rate that the other weights get, and the tables' weight decay.
LAYER_RATE, DECAY = 0.3, 0.02


def lessons(board: Board, evaluate: Evaluate, count: int) -> Iterator[Lesson]:
    trunks = -(-count // TRUNKS)
    is_trunk = torch.arange(count, device=DEVICE) < trunks
    temperature = torch.where(is_trunk, TRUNK_TEMPERATURE, BRANCH_TEMPERATURE)[:, None]
    positions = openings = board.even_openings(evaluate, count)
    for step in itertools.count(1):
        if step % 32 == 0:
            openings = board.even_openings(evaluate, count)
        opinion = evaluate(positions)
        value, draw = opinion.value(), opinion.draw.sigmoid()
        yield Lesson(positions, opinion.logits.softmax(1), value, draw)
        leaves_trunk = ~is_trunk & (torch.rand_like(value) < 1 / BRANCH_STONES + (value.abs() > 0.9) / 3)
        source = torch.where(
            leaves_trunk, torch.randint(trunks, (count,), device=DEVICE), torch.arange(count, device=DEVICE)
        )
        logits = opinion.logits[source]
        after = board.play(positions[source], (logits / temperature + gumbel(logits)).argmax(1))
        # A branch that has ended goes on from where a trunk has got to.
        over = is_over(after, draw[source])[:, None]
        after[:trunks] = torch.where(over[:trunks], pick(openings, trunks), after[:trunks])
        positions = torch.where(over & ~is_trunk[:, None], pick(after[:trunks], count), after)


def described(board: Board, teacher: Teacher, count: int) -> Iterator[tuple[Points, Lesson]]:
    features = Features(board)
    for lesson in itertools.islice(lessons(board, teacher.frozen(board), count), LEAD, None):
        yield features.of(lesson.positions), lesson


def loss(student: Student, points: Points, lesson: Lesson, meter: Meter) -> Tensor:
    opinion = student(points)
    policy, value = divergences(opinion, lesson)
    meter.add(policy, value)
    surprise = lesson.value - opinion.value().detach()
    weight = (PLAIN_WEIGHT + OPTIMISM * surprise).clamp(PLAIN_WEIGHT, MAX_POLICY_WEIGHT)
    total: Tensor = (weight * policy + VALUE_WEIGHT * value).mean()
    return total


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("game", choices=GAMES)
    parser.add_argument("--teacher", type=Path, required=True, help="written by teach.py")
    parser.add_argument(
        "--from", dest="start", type=Path, required=True, help="weights of version 2, even of another game"
    )
    parser.add_argument("--out", type=output, required=True, help="the weights, written at the end")
    parser.add_argument("--blocks", type=int, choices=range(MAX_BLOCKS + 1), default=2, help="mixing blocks")
    parser.add_argument(
        "--sides", type=int, nargs="+", choices=range(9, 26), metavar="N", help="boards to take in turn"
    )
    parser.add_argument("--seconds", type=positive, default=120, help="of learning")
    parser.add_argument("--batch", type=positive, default=4096, help="positions in a step of the optimiser")
    parser.add_argument("--rate", type=float, default=0.005, help="the peak learning rate")
    return parser.parse_args()


def main() -> None:
    args = arguments()
    game = GAMES[args.game]
    sides = args.sides or [game.side]
    boards = {side: Board([game._replace(side=side)]) for side in set(sides)}
    teacher = Teacher.load(args.teacher, boards[sides[0]])
    student = Student(game, args.blocks, weights.read(args.start))
    sources = {side: described(board, teacher, args.batch) for side, board in boards.items()}
    meter = Meter()
    with torch.no_grad():
        for side in sides:
            loss(student, *next(sources[side]), meter)
    meter.report(", before learning")

    tables = [values for name, values in student.learned.items() if name.startswith("tables")]
    layers = [values for name, values in student.learned.items() if name.startswith("heads")]
    optimiser, meter = torch.optim.AdamW(tables, betas=(0.9, 0.99), eps=1e-6, weight_decay=DECAY), Meter()
    optimiser.add_param_group({"params": [*layers, *student.writer.parameters()], "eps": 1e-8, "weight_decay": 0})
    for done, side in zip(progress(args.seconds), itertools.cycle(sides)):
        for group, share in zip(optimiser.param_groups, (1, LAYER_RATE)):
            group["lr"] = share * args.rate * min(done / 0.03, 1 - done)
        optimiser.zero_grad()
        torch.autograd.backward(loss(student, *next(sources[side]), meter))
        optimiser.step()
        student.keep_within_limits()
        if meter.is_due():
            meter.report()
    meter.report()
    weights.write(args.out, game, student.tensors())


if __name__ == "__main__":
    run(main)
