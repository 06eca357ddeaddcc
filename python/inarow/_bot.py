"""A function as an engine."""

import signal
import sys
import threading
from collections.abc import Callable, Iterable
from contextlib import ExitStack, redirect_stdout
from typing import Literal, SupportsIndex

from . import _native
from ._native import Game

Move = str | SupportsIndex


def serve(
    choose: Callable[[Game], Move | Iterable[Move]],
    *,
    name: str | None = None,
    protocol: Literal["gtp", "gomocup"] | None = None,
    game: str | None = None,
) -> None:
    """Plays as an engine on stdin and stdout, until the GUI or the referee ends the session.

    `choose` gets a copy of the game and returns a vertex, an action, or a list of them. It is asked
    again until its turn is whole. While `Game.choices` has any, it returns the text of an opening action.
    What it prints goes to stderr. By default the first line shows which protocol is spoken.
    `game` is for controllers that do not name one.
    """

    def ask(position: Game) -> str:
        answer = choose(position)
        moves = answer if isinstance(answer, Iterable) and not isinstance(answer, str) else [answer]
        return " ".join(position.vertex(move) if isinstance(move, SupportsIndex) else str(move) for move in moves)

    with redirect_stdout(sys.stderr), ExitStack() as restore:
        # Python's own handler would not run while the engine waits for a command.
        if threading.current_thread() is threading.main_thread():
            restore.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.SIG_DFL))
        _native.serve(ask, name or str(getattr(choose, "__name__", "bot")), protocol, {"game": game})
