"""The position database and self-play data."""

import json
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native


def explore(
    database: str | PathLike[str],
    game: _native.Game,
    *,
    player: str | None = None,
    since: int | None = None,
    until: int | None = None,
    opening_rule: str | None = None,
) -> dict[str, Any]:
    """What a position database has for the game's position, as `inarow db query --json` gives it."""
    found: dict[str, Any] = json.loads(_native.explore(database, game, player, [since, until], opening_rule))
    return found


@dataclass(frozen=True)
class SelfPlay:
    """One row for each searched position. Values and results are for the side to move, from -1 to 1."""

    observations: NDArray[np.int8]
    """[n, 4, height, width], as `Game.observe` gives them."""
    policies: NDArray[np.float32]
    """[n, actions]: the search's preference. A row sums to 1, or to 0 where it has none, as in a lost position."""
    actions: NDArray[np.int64]
    """What was played."""
    values: NDArray[np.float32]
    """The search's estimate."""
    results: NDArray[np.float32]
    """How the game ended."""
    games: NDArray[np.int64]
    """The number of its game. Hold whole games out, not positions."""


def load_selfplay(file: str | PathLike[str], *, size: int | str | tuple[int, int] | None = None) -> SelfPlay:
    """Reads one file of `inarow train selfplay`. `size` picks a board, if its games are on several."""
    return SelfPlay(**_native.selfplay(file, size))
