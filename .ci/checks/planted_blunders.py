"""A benchmark, not a check: whether `inarow review` finds one planted blunder in each of 100 games.

    INAROW=target/release/inarow python3 .ci/checks/planted_blunders.py FOLDER

FOLDER gets each game and its review. A second run goes on from what is there.
"""

import json
import os
import random
import subprocess
import sys
from pathlib import Path

INAROW = os.environ["INAROW"]
COLUMNS = "ABCDEFGHJKLMNOPQRST"
SIDES = {"connect6": 19, "gomoku": 15, "gomoku-standard": 15, "renju": 15}
GAMES_EACH = 25
RANDOM_STONES = 3


def run(*args: str, text: str) -> str:
    return subprocess.run([INAROW, *args], input=text, capture_output=True, text=True, check=True).stdout


def rings(side: int, distances: range) -> list[str]:
    """The points at these distances from the centre."""
    points = [(x, y) for x in range(side) for y in range(side)]
    return [f"{COLUMNS[x]}{y + 1}" for x, y in points if max(abs(x - side // 2), abs(y - side // 2)) in distances]


def plant(game: str, rng: random.Random) -> dict | None:
    """A self-play game with one turn thrown away on the edge, if its mover stood at 40% to 80% and then lost."""
    side = SIDES[game]
    flags = ["--game", game, "--nodes", "10000", "--seed", str(rng.getrandbits(32))]
    with subprocess.Popen([INAROW, *flags], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as engine:

        def ask(command: str) -> str | None:
            print(command, file=engine.stdin, flush=True)
            reply = "".join(iter(engine.stdout.readline, "\n"))
            return reply[1:].strip() if reply.startswith("=") else None

        def mover() -> str:
            return ask("gogui-rules_side_to_move")

        for point in rng.sample(rings(side, range(5)), RANDOM_STONES):
            ask(f"play {mover()} {point}")
        for _ in range(rng.randrange(3, 16)):
            ask(f"genturn {mover()}")
        moves = [word for line in ask("list_moves").splitlines() for word in line.split()[1:]]
        answer = json.loads(run("analyze", *flags, text=json.dumps({"moves": moves})))
        if not 0.4 <= answer.get("winrate", 0) <= 0.8:
            return None
        color = mover()
        edge = [point for point in rings(side, range(side // 2, side)) if point not in moves]
        if ask(f"play {color} {' '.join(rng.sample(edge, 2 if game == 'connect6' else 1))}") is None:
            return None
        while (score := ask("final_score")) is None:
            ask(f"genturn {mover()}")
        has_lost = score == {"black": "W+1", "white": "B+1"}[color]
        return {"at": len(moves), "sgf": ask("printsgf")} if has_lost else None


def reviewed(folder: Path, game: str, number: int) -> dict:
    path = folder / f"{game}-{number}.json"
    if not path.exists():
        rng = random.Random(path.name)
        while not (planted := plant(game, rng)):
            pass
        review = json.loads(run("review", "-", "--json", text=planted["sgf"]))
        path.write_text(json.dumps(planted | review))
    return json.loads(path.read_text())


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for game in SIDES:
        planted, others = [], []
        for number in range(GAMES_EACH):
            review = reviewed(folder, game, number)
            for turn in review["turns"]:
                if turn["at"] >= RANDOM_STONES:
                    (planted if turn["at"] == review["at"] else others).append(turn["mark"])
        print(
            f"{game}: of {len(planted)} planted turns, {planted.count('blunder')} are blunders and",
            f"{len(planted) - planted.count(None)} have a mark;",
            f"of the engine's {len(others)} turns, {others.count('blunder')} are blunders",
            flush=True,
        )


main(Path(sys.argv[1]))
