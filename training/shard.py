"""Writes the engine's self-play data, as "File formats" in `docs/training.md` defines it."""

import json
from io import FileIO
from typing import NamedTuple

FORMAT = {"format": "inarow-selfplay", "version": 1}
# A point is `ROW * row + column`.
ROW = 32
# Values and chances are in thousandths. `fit` takes a value of ONE or -ONE for a proof.
ONE = 1000


class Label(NamedTuple):
    """The mover's value, the chance of a draw, and the cells worth playing with their weights, the best first."""

    value: int
    draw: int
    policy: list[tuple[int, int]]


class Branch(NamedTuple):
    """The position that `path` reaches from the game's first `stones` stones."""

    stones: int
    path: list[int]
    label: Label


class Episode(NamedTuple):
    """Each step is a cell, and the label of the position before it. `result` is Black's."""

    opening: list[int]
    steps: list[tuple[int, Label]]
    branches: list[Branch]
    result: int


class Shard:
    """It fills an empty, unbuffered file."""

    def __init__(self, file: FileIO, game: str, side: int, seed: int, playouts: int, weights: str) -> None:
        self.file, self.side, self.games = file, side, 0
        recipe = {"game": game, "sizes": [[side, side]], "seed": seed, "playouts": playouts, "weights": weights}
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

    def point(self, cell: int) -> int:
        return cell // self.side * ROW + cell % self.side

    def policy(self, label: Label) -> list[tuple[int, int]]:
        return [(self.point(cell), weight) for cell, weight in label.policy]

    def add(self, episode: Episode) -> None:
        branches = [
            {
                "at": stones - len(episode.opening),
                "path": [self.point(cell) for cell in path],
                "value": label.value,
                "policy": self.policy(label),
                "draw": label.draw,
            }
            for stones, path, label in episode.branches
        ]
        self.append(
            {
                "number": self.games,
                "size": [self.side, self.side],
                "opening": [self.point(cell) for cell in episode.opening],
                "steps": [(self.point(cell), label.value, self.policy(label)) for cell, label in episode.steps],
                "result": episode.result,
                "draws": [label.draw for _, label in episode.steps],
                "branches": branches,
            }
        )
        self.games += 1
