"""Writes the engine's self-play data, as "File formats" in `docs/training.md` defines it."""

import json
from collections.abc import Iterable
from io import FileIO
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

FORMAT = {"format": "inarow-selfplay", "version": 1}
# A point is `ROW * row + column`.
ROW = 32
# Values and chances are in thousandths. `fit` takes a value of ONE or -ONE for a proof.
ONE = 1000

Integers = NDArray[np.signedinteger]


class Games(NamedTuple):
    """The first two have a row for each game: its cells in the order played, and Black's result.

    The others have a row for each label, in the order of the games and of the forks. Its position is a game's first
    `fork` stones and then `length` of those in `path`. It has the mover's value, the chance of a draw, and the cells
    worth playing with their weights, the best first."""

    lines: Integers
    results: Integers
    games: Integers
    forks: Integers
    lengths: Integers
    paths: Integers
    values: Integers
    draws: Integers
    cells: Integers
    weights: Integers


class Shard:
    """It fills an empty, unbuffered file."""

    def __init__(self, file: FileIO, game: str, side: int, seed: int, weights: str) -> None:
        self.file, self.side, self.games = file, side, 0
        recipe = {"game": game, "sizes": [[side, side]], "seed": seed, "playouts": 0, "weights": weights}
        self.append({**FORMAT, **recipe})

    def append(self, fields: dict[str, object]) -> None:
        """Writes a line in one call if the system allows, and takes back one that it could not finish."""
        rest, start = json.dumps(fields, separators=(",", ":")).encode() + b"\n", self.file.tell()
        try:
            while rest:
                rest = rest[self.file.write(rest) :]
        except OSError as error:
            raise OSError(f"cannot write {self.file.name}: {error.strerror}") from error
        finally:
            if rest:
                self.file.truncate(start)

    def add(self, games: Games) -> None:
        def points(cells: Integers) -> Integers:
            return cells // self.side * ROW + cells % self.side

        policies = np.stack([points(games.cells), games.weights], 2)
        columns = games.forks, games.lengths, points(games.paths), games.values, games.draws, policies
        bounds = np.searchsorted(games.games, range(len(games.lines) + 1))
        for line, result, (start, end) in zip(points(games.lines), games.results, pairwise(bounds)):
            labels = zip(*(column[start:end].tolist() for column in columns))
            self.add_game(line.tolist(), int(result), labels)

    def add_game(self, line: list[int], result: int, labels: Iterable[tuple[Any, ...]]) -> None:
        """A forced stone has no label: it gets no policy, so `fit` does not learn it."""
        steps: list[tuple[int, int, list[list[int]]]] = []
        draws, branches, first = [], [], None
        for fork, length, path, value, draw, policy in labels:
            first = fork if first is None else first
            policy = [pair for pair in policy if pair[1]]
            if length:
                branches.append(
                    {"at": fork - first, "path": path[:length], "value": value, "policy": policy, "draw": draw}
                )
            else:
                forced = line[first + len(steps) : fork]
                steps += [(point, 0, []) for point in forced] + [(line[fork], value, policy)]
                draws += [0] * len(forced) + [draw]
        fields = {"opening": line[:first], "steps": steps, "result": result, "draws": draws, "branches": branches}
        self.append({"number": self.games, "size": [self.side, self.side], **fields})
        self.games += 1
