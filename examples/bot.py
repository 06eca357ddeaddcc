#!/usr/bin/env python3
"""A small Gomoku bot that speaks the Gomocup protocol: a start for an engine of your own.

    inarow match --game gomoku --games 10 --move-time 1 --openings random --out results \\
        --engine "gomocup:python3 examples/bot.py" --engine "inarow --level 2"
"""

import sys
from collections.abc import Iterator

Point = tuple[int, int]
OWN, OTHER = 1, 2
DIRECTIONS = [(1, 0), (0, 1), (1, 1), (1, -1)]


class Board:
    def __init__(self, size: int) -> None:
        self.points = {(x, y) for x in range(size) for y in range(size)}
        self.stones: dict[Point, int] = {}

    def windows(self, point: Point) -> Iterator[list[Point]]:
        """Each row of five points through `point`."""
        for dx, dy in DIRECTIONS:
            for start in range(-4, 1):
                row = [(point[0] + i * dx, point[1] + i * dy) for i in range(start, start + 5)]
                if self.points.issuperset(row):
                    yield row

    def worth(self, point: Point) -> int:
        """Fuller rows count for far more, and making one for more than blocking one."""
        total = 0
        for row in self.windows(point):
            stones = [self.stones[p] for p in row if p in self.stones]
            if len(set(stones)) < 2:
                total += 10 ** len(stones) * (3 if OWN in stones else 1)
        return total

    def move(self) -> str:
        x, y = max(sorted(self.points - self.stones.keys()), key=self.worth)
        self.stones[x, y] = OWN
        return f"{x},{y}"


def main() -> None:
    board = Board(15)
    for line in sys.stdin:
        match line.upper().replace(",", " ").split():
            case ["START", size]:
                board = Board(int(size))
                print("OK")
            case ["RESTART"]:
                board.stones.clear()
                print("OK")
            case ["ABOUT"]:
                print('name="Example bot"')
            case ["TURN", x, y]:
                board.stones[int(x), int(y)] = OTHER
                print(board.move())
            case ["BOARD"]:
                board.stones.clear()
            case [x, y, owner] if x.isdigit():
                board.stones[int(x), int(y)] = int(owner)
            case ["BEGIN" | "DONE"]:
                print(board.move())
            case ["END"]:
                return
            case [] | ["INFO", *_]:
                pass
            case _:
                print("UNKNOWN command")
        sys.stdout.flush()


if __name__ == "__main__":
    main()
