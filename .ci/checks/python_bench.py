"""Random play in Gomoku 15x15, with a NumPy observation at each step: steps a second, beside OpenSpiel.

pip install open_spiel && python .ci/checks/python_bench.py
"""

import random
import time
from collections.abc import Callable

import numpy as np
import pyspiel  # type: ignore[import-not-found]

import inarow

GAMES = 1024


def openspiel() -> int:
    state = pyspiel.load_game("gomoku(size=15)").new_initial_state()
    while not state.is_terminal():
        np.asarray(state.observation_tensor(), dtype=np.float32)
        state.apply_action(random.choice(state.legal_actions()))
    return len(state.history())


def game() -> int:
    played = inarow.Game("gomoku")
    while not played.result:
        played.observe()
        played.play(random.choice(played.legal_moves()))
    return len(played.moves)


def batch() -> int:
    games, rng, rows = inarow.Batch("gomoku", GAMES), np.random.default_rng(), np.arange(GAMES)
    for _ in range(200):
        games.observe()
        mask, actions = games.legal_mask(), rng.integers(225, size=GAMES)
        # Drawing again where a point is taken is uniform, and far cheaper than a number for each point.
        taken = rows[~mask[rows, actions]]
        while len(taken):
            actions[taken] = rng.integers(225, size=len(taken))
            taken = taken[~mask[taken, actions[taken]]]
        games.step(actions)
    return 200 * GAMES


def rate(play: Callable[[], int]) -> float:
    steps, start = 0, time.process_time()
    while time.process_time() < start + 3:
        steps += play()
    return steps / (time.process_time() - start)


if __name__ == "__main__":
    rates = {play.__name__: rate(play) for play in (openspiel, game, batch)}
    for name, steps in rates.items():
        print(f"{name:10}{steps:12,.0f} steps a second {steps / rates['openspiel']:6.1f} times")
