"""The engine, and what it finds."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any, Literal, TypeVar

from ._native import Game, Searcher

Value = Literal["win", "draw", "loss"]


@dataclass(frozen=True)
class Candidate:
    """A next stone. Its rates are for the side that places it, and `pv` is the line expected."""

    move: str
    visits: int
    winrate: float
    drawrate: float
    prior: float
    proof: str | None
    pv: list[str]


@dataclass(frozen=True)
class Analysis:
    """For the side to move. `proof` is None, "draw", or a winner and its turns, as in "black:3"."""

    to_move: str
    winrate: float
    drawrate: float
    proof: str | None
    nodes: int
    candidates: list[Candidate]


@dataclass(frozen=True)
class Solution:
    """For the side to move. `value` is None if a limit came first, and the bounds then say what is proved."""

    value: Value | None
    at_least: Value
    at_most: Value
    turn: list[str]
    nodes: int


@dataclass(frozen=True)
class TurnReview:
    """The turn that starts at `Game.moves[at]`, with the mover's win rate before and after it."""

    at: int
    color: str
    played: list[str]
    best: list[str]
    line: list[str]
    before: float
    after: float
    mark: Literal["inaccuracy", "mistake", "blunder", "missed-win"] | None


Result = TypeVar("Result", Candidate, Analysis, Solution, TurnReview)


def _made(kind: type[Result], found: dict[str, Any]) -> Result:
    return kind(**{field.name: found[field.name] for field in fields(kind)})


def _listed(vertices: Iterable[str]) -> list[str]:
    return vertices.split() if isinstance(vertices, str) else list(vertices)


class Engine:
    """Plays, analyses, solves and reviews any game. No method changes the game that it is given.

    It takes the executable's options, with underscores: nodes, move_time, level, strategy, seed, threads,
    hash, book, weights and db. A search lets other threads run, and stops on Ctrl-C.
    """

    def __init__(self, **options: object) -> None:
        self._searcher = Searcher(options)

    def best_turn(self, game: Game) -> list[str]:
        """The stones left in this turn, or ["pass"]."""
        return self._searcher.best_turn(game).split()

    def best_action(self, game: Game) -> str:
        """The next action under an opening rule, for `Game.act`."""
        return self._searcher.best_action(game)

    def analyze(
        self,
        game: Game,
        *,
        candidates: int | None = None,
        allow: Iterable[str] | None = None,
        avoid: Iterable[str] = (),
    ) -> Analysis:
        """Searches at full strength. `allow` and `avoid` restrict the next stone."""
        allowed = None if allow is None else _listed(allow)
        found = json.loads(self._searcher.analyze(game, candidates, allowed, _listed(avoid)))
        return _made(Analysis, found | {"candidates": [_made(Candidate, one) for one in found["candidates"]]})

    def solve(self, game: Game, *, time: float | None = None) -> Solution:
        """Proves the result within `time` seconds, or else within the option `nodes`, or else ten seconds."""
        return _made(Solution, json.loads(self._searcher.solve(game, time)))

    def review(self, game: Game) -> list[TurnReview]:
        """Judges each turn, with the engine's limits for each position, or 25,000 nodes."""
        return [_made(TurnReview, turn) for turn in json.loads(self._searcher.review(game))["turns"]]
