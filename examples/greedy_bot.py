"""A bot for any of the games, in GTP or Gomocup: it wins if it can, blocks if it must, and else plays at random.

inarow check --game gomoku --engine "python3 examples/greedy_bot.py"
"""

import random

import inarow


def greedy(game: inarow.Game) -> str:
    legal = game.legal_moves()
    _, wins = game.threats()
    _, dangers = game.threats("white" if game.to_move == "black" else "black")
    urgent = [move for move in wins + dangers if move in legal]
    return urgent[0] if urgent else random.choice(legal)


if __name__ == "__main__":
    inarow.serve(greedy)
