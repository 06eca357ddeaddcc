"""Connect6, Gomoku, Renju, Caro and every other game of k in a row: the rules, records and a strong engine."""

from ._bot import serve
from ._data import SelfPlay, explore, load_selfplay
from ._engine import Analysis, Candidate, Engine, Solution, TurnReview
from ._native import VERSION, Batch, Game, read

__version__ = VERSION
__all__ = [
    "Analysis",
    "Batch",
    "Candidate",
    "Engine",
    "Game",
    "SelfPlay",
    "Solution",
    "TurnReview",
    "explore",
    "load_selfplay",
    "read",
    "serve",
]
