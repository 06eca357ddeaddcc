"""A benchmark, not a check: the position database's speed, counts and survival of `kill -9`.

    INAROW=target/release/inarow python3 .ci/checks/database_bench.py GAMES.csv [COUNT]

GAMES.csv has Connect6 games in the columns `moves` and `winner`. It is imported in copies
until there are COUNT games, by default 100,000. Each copy has the first stone on another outer point, so
games share positions about as much in a large import as in a small one.
"""

import csv
import itertools
import json
import os
import random
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

INAROW = os.environ["INAROW"]
SIDE = 19
DEPTH = 9
Stones = list[tuple[int, int]]
Game = tuple[Stones, str]


def read_games(path: Path) -> list[Game]:
    def stones(moves: str) -> Stones:
        return [(ord(word[0]) - ord("a"), int(word[1:]) - 1) for word in moves.split(",")]

    with path.open() as file:
        return [(stones(row["moves"]), row["winner"]) for row in csv.DictReader(file)]


def write_games(path: Path, games: Iterator[Game]) -> Path:
    with path.open("w") as file:
        rows = ((",".join(f"{chr(ord('a') + x)}{y + 1}" for x, y in stones), winner) for stones, winner in games)
        csv.writer(file).writerows(itertools.chain([("moves", "winner")], rows))
    return path


def images(stones: Stones) -> Iterator[Stones]:
    for _ in range(4):
        stones = [(y, SIDE - 1 - x) for x, y in stones]
        yield stones
        yield [(y, x) for x, y in stones]


def moved(games: list[Game]) -> Iterator[Game]:
    for x, y in sorted(itertools.product(range(SIDE), repeat=2), key=lambda point: min(*point, SIDE - 1 - max(point))):
        # A stone that touches no other cannot end the game early.
        around = set(itertools.product(range(x - 1, x + 2), range(y - 1, y + 2)))
        yield from (([(x, y), *stones[1:]], winner) for stones, winner in games if around.isdisjoint(stones))


def command(action: str, database: Path, *words: str | Path) -> list[str | Path]:
    return [INAROW, "db", action, database, "--game", "connect6", *words]


def query(database: Path, stones: Stones) -> dict[str, int]:
    vertices = [f"{'ABCDEFGHJKLMNOPQRST'[x]}{y + 1}" for x, y in stones]
    found: dict[str, int] = json.loads(subprocess.check_output(command("query", database, "--json", *vertices)))
    return found


def speed(folder: Path, games: list[Game], count: int) -> None:
    many, database = itertools.islice(moved(games), count), folder / "speed.db"
    files = [write_games(folder / f"{part}.csv", itertools.islice(many, 100_000)) for part in range(0, count, 100_000)]
    start = time.monotonic()
    subprocess.run(command("import", database, *files), check=True)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10
    print(f"import: {time.monotonic() - start:.0f} s, {peak} MiB of memory, a file of {database.stat().st_size >> 20} MiB")
    times = []
    for stones, _ in itertools.islice(moved(games), 0, count, max(1, count // 200)):
        start = time.monotonic()
        assert query(database, stones[: random.randrange(DEPTH)])["games"] > 0
        times.append(1000 * (time.monotonic() - start))
    print(f"query, with the start of the process: median {statistics.median(times):.1f} ms, worst {max(times):.1f} ms")


def recount(folder: Path, games: list[Game]) -> None:
    def key(stones: Stones) -> tuple[tuple[int, int, int], ...]:
        return min(tuple(sorted(((i + 1) // 2 % 2, x, y) for i, (x, y) in enumerate(image))) for image in images(stones))

    database = folder / "recount.db"
    subprocess.run(command("import", database, write_games(folder / "all.csv", iter(games))), check=True)
    distinct = {(tuple(stones), winner) for stones, winner in games}
    counts = Counter((key(list(stones[:ply])), winner) for stones, winner in distinct for ply in range(DEPTH))
    for stones, _ in random.sample(games, 200):
        stones = stones[: random.randrange(DEPTH)]
        for image in images(stones):
            found = query(database, image)
            assert all(found[f"{color}_wins"] == counts[key(stones), color] for color in ("black", "white")), image
    print("200 positions agree with a recount, in 8 orientations each")


def kills(folder: Path, games: list[Game]) -> None:
    database, stored, grown, killed = folder / "kills.db", 0, 0, 0
    grow = command("grow", database, "--nodes", "2000", "K10")
    for part in itertools.count():
        file = write_games(folder / "part.csv", itertools.islice(moved(games), 1000 * part, 1000 * part + 1000))
        is_growth = part % 5 == 4
        words = [*grow, "--time", "60"] if is_growth else command("import", database, file)
        with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as child:
            time.sleep(random.uniform(2.0, 2.4) if is_growth else random.uniform(0.0, 0.4))
            child.kill()
            said = child.communicate()[0]
        killed += child.returncode < 0
        stored += sum(map(int, re.findall(r"stored (\d+) games", said)))
        grown = max([grown, *map(int, re.findall(r"(\d+) in the book", said))])
        book = re.findall(r"(\d+) in the book", subprocess.check_output([*grow, "--positions", "1"], text=True))
        assert int(book[-1]) >= grown and query(database, [])["games"] >= stored
        if killed == 50:
            break
    print(f"50 kills lost none of the {stored} games and {grown} positions that were reported")


def main(games: list[Game], count: int) -> None:
    random.seed(1)
    with tempfile.TemporaryDirectory() as name:
        speed(Path(name), games, count)
        recount(Path(name), games)
        kills(Path(name), games)


main(read_games(Path(sys.argv[1])), int(sys.argv[2]) if len(sys.argv) > 2 else 100_000)
