"""Many positions at once. Each is a row of bytes, laid out as in `kernels/position.cuh`."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from device import DEVICE, Kernels

STONE, NEAR, ALLOWED, FORBIDDEN = 3, 4, 8, 16
# The columns after the cells.
STONES, RULE, STATUS = -3, -2, -1
OPEN, WIN, LOSS, DRAW = range(4)
WIN_RULES = ("overline", "exact", "renju")
# Black has at most four of these, too few for a foul in Renju.
OPENING_STONES = 8
# The fewest openings to choose among, so that some are undecided.
CANDIDATES = 64
# The logit of a point that is not allowed. It is finite, since a decided position allows no point.
RULED_OUT = -1e4
# A game this long is called a draw.
LONGEST = 170
# The chance at each step that a game is given up, when a draw is certain.
DULL = 0.1
# The share of openings that are as people play them, in the centre and even or not.
CENTRAL = 0.1


class Game(NamedTuple):
    side: int
    k: int
    p: int
    win_rule: str


GAMES = {
    "connect6": Game(19, 6, 2, "overline"),
    "gomoku": Game(15, 5, 1, "overline"),
    "gomoku-standard": Game(15, 5, 1, "exact"),
    "renju": Game(15, 5, 1, "renju"),
}


class Opinion(NamedTuple):
    """A network's outputs: a logit for each cell, the mover's advantage, and the logit of a draw."""

    logits: Tensor
    advantage: Tensor
    draw: Tensor

    def value(self) -> Tensor:
        return (-self.draw).sigmoid() * self.advantage.tanh()


Evaluate = Callable[[Tensor], Opinion]


def marked(positions: Tensor, mark: int) -> Tensor:
    return positions[:, :STONES] & mark != 0


def allowed_only(logits: Tensor, positions: Tensor) -> Tensor:
    return logits.masked_fill(~marked(positions, ALLOWED), RULED_OUT)


def gumbel(like: Tensor) -> Tensor:
    return -torch.empty_like(like).exponential_().clamp_min(1e-9).log()


class Board:
    """The board of some games that differ only in their win rule."""

    def __init__(self, games: list[Game]) -> None:
        self.side, self.k, self.p, _ = games[0]
        self.cells = self.side**2
        self.rules = torch.tensor([WIN_RULES.index(game.win_rule) for game in games], device=DEVICE)
        self.spreads = torch.tensor([[0.3], [1.5], [3.0], [5.0]], device=DEVICE)
        self.kernels = self.compile("teacher")
        grid = torch.arange(self.cells, device=DEVICE).view(self.side, self.side)
        self.symmetries = torch.stack([g.rot90(turns).flatten() for g in (grid, grid.T) for turns in range(4)])

    def compile(self, file: str, **constants: int) -> Kernels:
        files = ["prelude", "board", "threats", "position", file]
        return Kernels(files, {"N": self.side, "K": self.k, "P": self.p, **constants})

    def mover(self, stones: Tensor) -> Tensor:
        """0 for Black and 1 for White, after that many stones."""
        return (stones.long() + self.p - 1) // self.p % 2

    def black_sign(self, positions: Tensor) -> Tensor:
        return 1 - 2 * self.mover(positions[:, STONES])

    def winner(self, positions: Tensor) -> Tensor:
        """1 where Black has won, -1 where White has, else 0."""
        status = positions[:, STATUS]
        return ((status == WIN).long() - (status == LOSS).long()) * self.black_sign(positions)

    def play(self, positions: Tensor, points: Tensor, lines: Tensor | None = None) -> Tensor:
        """The positions after these points, of which -1 is none, and after any stones that are then forced.
        `lines`, the cells of each game in the order played, gains those stones. Its rows are as long as the board."""
        positions = positions.clone()
        self.kernels.launch("advance_all", len(positions), positions, points, lines)
        return positions

    def attacks(self, positions: Tensor) -> Tensor:
        """The first stone of a long VCF in each open position, or -1."""
        points = positions.new_zeros(len(positions), dtype=torch.int64)
        self.kernels.launch("attacks", len(positions), positions, points)
        return points

    def set_up(self, order: Tensor, stones: Tensor, rules: Tensor, lines: Tensor | None = None) -> Tensor:
        """The positions after `stones` stones, given the number of the stone that each cell gets, from 0."""
        cells = (1 + self.mover(order)) * (order < stones[:, None])
        columns = [cells, stones[:, None], rules[:, None], torch.zeros_like(stones)[:, None]]
        positions = torch.cat([column.to(torch.uint8) for column in columns], 1)
        return self.play(positions, torch.full_like(stones, -1, dtype=torch.int64), lines)

    def turned(self, positions: Tensor, policy: Tensor) -> tuple[Tensor, Tensor]:
        """Each position and its policy under a random symmetry."""
        cells = self.symmetries[torch.randint(8, (len(positions),), device=DEVICE)]
        return torch.cat([positions.gather(1, cells), positions[:, STONES:]], 1), policy.gather(1, cells)

    def openings(self, evaluate: Evaluate, count: int) -> tuple[Tensor, Tensor]:
        """Openings of random stones around a random spot, drawn so that `evaluate` finds most of them even, and
        their lines, as in `play`."""
        cell, tries = torch.arange(self.cells, device=DEVICE), max(count, CANDIDATES)
        is_central = torch.arange(tries, device=DEVICE) < CENTRAL * tries
        spread = pick(self.spreads, tries) * ~is_central[:, None]
        spot = (self.side // 2 + spread * torch.randn(tries, 2, device=DEVICE)).clamp(0, self.side - 1)
        radius = 0.8 + 3.2 * torch.rand(tries, 1, device=DEVICE) ** 2
        squared = (cell % self.side - spot[:, :1]) ** 2 + (cell // self.side - spot[:, 1:]) ** 2
        nearness = -squared / (2 * radius.masked_fill(is_central[:, None], 1.3) ** 2) + gumbel(squared)
        lines = nearness.masked_fill(squared == 0, torch.inf).argsort(1, descending=True)
        stones = torch.randint(1, OPENING_STONES + 1, (tries,), device=DEVICE)
        stones = torch.where(is_central, stones // 2 + 1, stones)
        openings = self.set_up(lines.argsort(1), stones, pick(self.rules, tries), lines)
        evenness = (1 - evaluate(openings).advantage.tanh() ** 2) ** 3 + 0.01
        weights = torch.where(is_central, evenness.mean(), evenness) * (openings[:, STATUS] == OPEN)
        drawn = torch.multinomial(weights, count, replacement=True)
        return openings[drawn], lines[drawn]


def pick(rows: Tensor, count: int) -> Tensor:
    return rows[torch.randint(len(rows), (count,), device=DEVICE)]


def sample(logits: Tensor, temperature: Tensor | float) -> Tensor:
    return (logits / temperature + gumbel(logits)).argmax(1)


def is_over(positions: Tensor, draw: Tensor) -> Tensor:
    """Whether each game is decided or too long or, by lot and the last chance of a `draw`, too dull."""
    is_dull = torch.rand_like(draw) < DULL * draw**3
    return (positions[:, STATUS] != OPEN) | (positions[:, STONES] >= LONGEST) | is_dull
