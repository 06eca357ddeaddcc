"""The teacher's games, with its search's opinion of each position and of side lines."""

from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor

from device import DEVICE
from games import ATTACK, OPEN, RULED_OUT, STATUS, STONES, Board, Evaluate, gumbel, is_over, marked
from search import Search
from shard import ONE, Branch, Episode, Label

# `fit` learns at most one branch for every two steps.
BRANCHING_STEPS = 0.5
# A side line tries up to this many second-rate stones, as a search does.
BRANCH_STONES, BRANCH_TEMPERATURE = 5, 1.3
MAX_POLICY = 24


class Notes(NamedTuple):
    """What is known of a game so far. The labels are by the number of stones; forced stones have none."""

    labels: dict[int, Label]
    branches: list[Branch]


def thousandths(shares: Tensor) -> Tensor:
    return (ONE * shares).round().long()


class Labeller:
    def __init__(self, board: Board, evaluate: Evaluate, playouts: int) -> None:
        self.board, self.evaluate, self.search = board, evaluate, Search(board, playouts)
        self.signs = (1 - 2 * board.mover(torch.arange(board.cells, device=DEVICE))).tolist()

    def episodes(self, games: int, concurrency: int) -> Iterator[Episode]:
        """Each game as it ends. Every one that is begun is finished, so that short ones are not favoured."""
        board, unbegun = self.board, games - min(games, concurrency)
        positions, lines = board.even_openings(self.evaluate, games - unbegun)
        notes = [Notes({}, []) for _ in range(len(positions))]
        while notes:
            points, labels = self.judge(positions)
            for note, stones, label in zip(notes, positions[:, STONES].tolist(), labels):
                note.labels[stones] = label
            for game, branch in self.branches(positions, points):
                notes[game].branches.append(branch)
            positions = board.play(positions, points, lines)
            over = is_over(positions, torch.tensor([label.draw / ONE for label in labels], device=DEVICE))
            ended = positions[over]
            facts = over.nonzero()[:, 0], lines[over], ended[:, STONES], ended[:, STATUS], board.winner(ended)
            for game, line, stones, status, winner in zip(*(fact.tolist() for fact in facts)):
                yield self.episode(notes[game], line[:stones], status != OPEN, winner)
            notes = [note for note, is_ended in zip(notes, over.tolist()) if not is_ended]
            positions, lines = positions[~over], lines[~over]
            if count := min(unbegun, len(ended)):
                openings, their_lines = board.even_openings(self.evaluate, count)
                positions, lines = torch.cat([positions, openings]), torch.cat([lines, their_lines])
                notes += [Notes({}, []) for _ in range(count)]
                unbegun -= count

    def judge(self, positions: Tensor) -> tuple[Tensor, list[Label]]:
        """The points to play in these open positions, and their labels."""
        board = self.board
        points, lesson = self.search.run(self.evaluate, positions)
        attacks = marked(positions, ATTACK).float()
        has_vcf = attacks.sum(1) > 0
        points = torch.where(has_vcf, attacks.argmax(1), points)
        shares, cells = torch.where(has_vcf[:, None], attacks, lesson.policy).topk(MAX_POLICY)
        # The search's own wins and losses are no proofs, since it tries only some of the defences.
        is_won = has_vcf | (board.winner(board.play(positions, points)) == board.black_sign(positions))
        values = thousandths(lesson.value).clamp(1 - ONE, ONE - 1).masked_fill(is_won, ONE)
        draws = torch.minimum(thousandths(lesson.draw), ONE - values.abs())
        rows = zip(values.tolist(), draws.tolist(), cells.tolist(), thousandths(shares).tolist())
        return points, [
            Label(value, draw, [(cell, weight) for cell, weight in zip(best, weights) if weight])
            for value, draw, best, weights in rows
        ]

    def branches(self, positions: Tensor, played: Tensor) -> Iterator[tuple[int, Branch]]:
        """Side lines from some of these positions, by their index. Each stops short of a decided position."""
        games = (torch.rand(len(positions), device=DEVICE) < BRANCHING_STEPS).nonzero()[:, 0]
        if not len(games):
            return
        ends, starts = positions[games], positions[games, STONES]
        lines = played.new_zeros(len(games), self.board.cells)
        lengths = torch.randint(1, BRANCH_STONES + 1, (len(games),), device=DEVICE)
        for depth in range(BRANCH_STONES):
            logits = self.evaluate(ends).logits
            # The game's own stone is left for when no other is allowed.
            is_played = torch.zeros_like(logits, dtype=torch.bool).scatter_(1, played[games, None], True)
            logits = logits.masked_fill(is_played & (ends[:, STONES] == starts)[:, None], RULED_OUT / 2)
            after = self.board.play(ends, (logits / BRANCH_TEMPERATURE + gumbel(logits)).argmax(1), lines)
            ends = torch.where(((after[:, STATUS] == OPEN) & (depth < lengths))[:, None], after, ends)
        has_left = ends[:, STONES] > starts
        if has_left.any():
            facts = (fact[has_left].tolist() for fact in (games, lines, starts, ends[:, STONES]))
            for game, line, start, end, label in zip(*facts, self.judge(ends[has_left])[1]):
                yield game, Branch(start, line[start:end], label)

    def episode(self, notes: Notes, line: list[int], is_decided: bool, winner: int) -> Episode:
        """A forced stone is worth what follows it, so those at the end of an undecided game are left out."""
        first, end = min(notes.labels), len(line) if is_decided else max(notes.labels) + 1
        blacks_value, draw = ONE * winner, 0 if winner else ONE
        steps = []
        for stones in reversed(range(first, end)):
            cell, sign = line[stones], self.signs[stones]
            label = notes.labels.get(stones, Label(sign * blacks_value, draw, [(cell, ONE)]))
            blacks_value, draw = sign * label.value, label.draw
            steps.append((cell, label))
        return Episode(line[:first], steps[::-1], notes.branches, winner)
