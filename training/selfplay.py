"""The teacher's games against itself, and the memory of them."""

import torch
from torch import Tensor

from device import DEVICE
from games import OPEN, STATUS, Board, Evaluate, is_over
from learning import Lesson
from search import Search

# The steps of each game that are kept, and the latest ones, whose targets have seen too little to be learned.
MEMORY, UNRIPE = 400, 8
# TD(λ) for the value and for the draw, which is decided much later, over this many steps.
LAMBDAS, HORIZON = (0.85, 0.95), 40


class SelfPlay:
    def __init__(self, board: Board, positions: Tensor, playouts: int) -> None:
        self.board, self.positions, self.openings = board, positions, positions
        self.search = Search(board, playouts)
        self.steps = 0
        # Games that have ended, and those of them that nobody won.
        self.tally = torch.zeros(2, device=DEVICE)
        self.lambdas = torch.tensor(LAMBDAS, device=DEVICE)
        self.past = positions.new_zeros(MEMORY, *positions.shape)
        self.policies = positions.new_zeros(MEMORY, len(positions), board.cells, dtype=torch.float16)
        # Each is Black's value and the chance of a draw. A result is NaN while its game goes on.
        self.found, self.results, self.targets = torch.zeros(3, MEMORY, len(positions), 2, device=DEVICE)

    def step(self, evaluate: Evaluate) -> None:
        """Plays a stone in each game."""
        board, now = self.board, self.steps % MEMORY
        if self.steps % 4 == 0:
            self.openings, _ = board.even_openings(evaluate, len(self.positions))
        points, lesson = self.search.run(evaluate, self.positions)
        self.past[now], self.policies[now] = self.positions, lesson.policy
        self.found[now] = torch.stack([lesson.value * board.black_sign(self.positions), lesson.draw], 1)
        after = board.play(self.positions, points)
        over, winner = is_over(after, lesson.draw), board.winner(after).float()
        # A game that was cut short keeps part of its last value.
        value = torch.where(after[:, STATUS] == OPEN, self.found[now, :, 0] / 2, winner)
        self.results[now] = torch.stack([value, 1 - value.abs()], 1).masked_fill(~over[:, None], torch.nan)
        self.tally += torch.stack([over.sum(), (over & (winner == 0)).sum()])
        self.positions = torch.where(over[:, None], self.openings.roll(self.steps % 4, 0), after)
        later = self.found[now]
        for step in range(self.steps, max(-1, self.steps - HORIZON), -1):
            result = self.results[step % MEMORY]
            later = self.found[step % MEMORY].lerp(torch.where(result.isnan(), later, result), self.lambdas)
            self.targets[step % MEMORY] = later
        self.steps += 1

    def lesson(self, count: int) -> Lesson:
        """Positions from a window that grows with the run. There must have been over UNRIPE steps."""
        window = min(self.steps - UNRIPE, MEMORY - UNRIPE, 60 + self.steps // 4)
        step = (self.steps - UNRIPE - 1 - torch.randint(window, (count,), device=DEVICE)) % MEMORY
        game = torch.randint(len(self.positions), (count,), device=DEVICE)
        positions, policy = self.board.turned(self.past[step, game], self.policies[step, game].float())
        value, draw = self.targets[step, game].unbind(1)
        return Lesson(positions, policy, value * self.board.black_sign(positions), draw)
