"""The teacher's games against itself, and the memory of them."""

import torch
from torch import Tensor

from device import DEVICE
from games import LONGEST, OPEN, STATUS, STONES, Board, Evaluate, is_over, sample
from learning import Lesson, divergences
from search import Search

# The steps of each game that are kept, and the latest ones, whose targets have seen too little to be learned.
MEMORY, UNRIPE = 400, 8
# TD(λ) for the value and for the draw, which is decided much later, over this many steps.
LAMBDAS, HORIZON = (0.85, 0.95), 40
# So often a second-rate stone is played, since a search asks about what follows such stones.
STRAYS, STRAY_TEMPERATURE = 0.03, 3.0
# A position is drawn by this plus its policy's surprise, in nats, up to the second figure.
PLAIN, MOST_SURPRISE = 0.4, 2.5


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
        self.surprises = torch.zeros(MEMORY, len(positions), device=DEVICE)
        # Each is Black's value and the chance of a draw. A result is NaN while its game goes on.
        self.found, self.results, self.targets = torch.zeros(3, MEMORY, len(positions), 2, device=DEVICE)

    def step(self, evaluate: Evaluate) -> None:
        """Plays a stone in each game."""
        board, now = self.board, self.steps % MEMORY
        if self.steps % 8 == 0:
            self.openings, _ = board.openings(evaluate, len(self.positions))
        points, lesson, opinion = self.search.run(evaluate, self.positions)
        self.past[now], self.policies[now] = self.positions, lesson.policy
        self.surprises[now] = divergences(opinion, lesson)[0]
        found = self.found[now] = torch.stack([lesson.value * board.black_sign(self.positions), lesson.draw], 1)
        strays = torch.rand_like(lesson.value) < STRAYS
        after = board.play(self.positions, torch.where(strays, sample(opinion.logits, STRAY_TEMPERATURE), points))
        over, winner = is_over(after, lesson.draw), board.winner(after).float()
        # A game that is too long keeps half its last value.
        is_open = after[:, STATUS] == OPEN
        value = torch.where(is_open, found[:, 0] / 2, winner)
        result = torch.stack([value, 1 - value.abs()], 1)
        # What follows a stray stone says nothing of the position before it, and nothing follows a dull game.
        is_cut = strays | is_open & (after[:, STONES] < LONGEST)
        self.results[now] = torch.where(is_cut[:, None], found, result).masked_fill(
            ~(over | strays)[:, None], torch.nan
        )
        self.tally += torch.stack([over.sum(), (over & (winner == 0)).sum()])
        self.positions = torch.where(over[:, None], self.openings.roll(self.steps % 8, 0), after)
        later = self.found[now]
        for step in range(self.steps, max(-1, self.steps - HORIZON), -1):
            result = self.results[step % MEMORY]
            later = self.found[step % MEMORY].lerp(torch.where(result.isnan(), later, result), self.lambdas)
            self.targets[step % MEMORY] = later
        self.steps += 1

    def lesson(self, count: int) -> Lesson:
        """Positions from a window that grows with the run. There must have been over UNRIPE steps."""
        window = min(self.steps - UNRIPE, MEMORY - UNRIPE, 60 + self.steps // 4)
        step = (self.steps - UNRIPE - 1 - torch.randint(window, (8 * count,), device=DEVICE)) % MEMORY
        game = torch.randint(len(self.positions), (8 * count,), device=DEVICE)
        drawn = torch.multinomial(PLAIN + self.surprises[step, game].clamp(0, MOST_SURPRISE), count)
        step, game = step[drawn], game[drawn]
        positions, policy = self.board.turned(self.past[step, game], self.policies[step, game].float())
        value, draw = self.targets[step, game].unbind(1)
        return Lesson(positions, policy, value * self.board.black_sign(positions), draw)
