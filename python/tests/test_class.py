"""A class's bots, through `inarow check` and a tournament."""

import csv
import json
import shlex
import sys

import pytest
from conftest import COMMAND, ROOT

PYTHON = shlex.quote(sys.executable)
GREEDY = f"{PYTHON} {shlex.quote(str(ROOT / 'examples/greedy_bot.py'))}"
# A GTP bot that does something wrong when it is asked to move.
FAULTY = """
import sys, time
for line in sys.stdin:
    if line.startswith("quit"):
        break
    if line.startswith("genmove"):
        {}
    else:
        print("=\\n", flush=True)
"""
FAULTS = {
    "crashes": ("1 / 0", "crashed"),
    "hangs": ("time.sleep(1000)", "hangs"),
    "floods": ("while True: print('thinking')", "floods"),
    "cheats": ("print('= A1\\n', flush=True)", "played on a stone"),
    "buffers": ("print('= A1\\n')", "not flushed: the reply came only"),
    "dawdles": ("time.sleep(1); print('= A1\\n', flush=True)", "too slow"),
}


def faulty(folder, name):
    if name == "absent":
        return "./absent"
    (folder / f"{name}.py").write_text(FAULTY.format(FAULTS[name][0]))
    return f"{PYTHON} -E {name}.py"


@pytest.mark.parametrize(
    ("prefix", "game"), [("", "connect6"), ("", "renju"), ("", "tictactoe"), ("gomocup:", "gomoku")]
)
def test_a_served_function_passes_the_trial(run, prefix, game):
    assert run("check", "--game", game, "--move-time", 10, "--engine", prefix + GREEDY).endswith("7 passed, 0 failed\n")


def test_a_served_function_may_print_and_its_error_is_shown(run, tmp_path):
    (tmp_path / "bot.py").write_text("import inarow\ninarow.serve(lambda game: print('hm') or game.moves[99])")
    report = run("check", "--game", "gomoku", "--move-time", 10, "--engine", f"{PYTHON} bot.py", status=1)
    assert "IndexError" in report
    assert "stderr: hm" in report


@pytest.mark.parametrize("name", [*FAULTS, "absent"])
def test_the_trial_names_each_fault(run, tmp_path, name):
    engine = faulty(tmp_path, name)
    time = 0.1 if name in ("hangs", "buffers", "dawdles") else 10
    report = json.loads(
        run("check", "--game", "tictactoe", "--move-time", time, "--json", "--engine", engine, status=1)
    )
    failed = next(check for check in report["checks"] if not check["passed"])
    assert FAULTS.get(name, ("", "not found"))[1] in failed["cause"]
    assert name == "absent" or any(line.startswith("> genmove") for line in failed["lines"])


def test_thirty_bots_finish_with_right_standings_though_five_are_broken(run, tmp_path):
    broken = ["absent", "crashes", "hangs", "floods", "cheats"]
    specs = [f"name={name} time=0.05 {faulty(tmp_path, name)}" for name in broken]
    specs += [f"name=bot{seed} {shlex.quote(str(COMMAND))} --strategy rules --seed {seed}" for seed in range(24)]
    match = ["match", "--game", "mnk:5,5,4", "--games", 2, "--engines", "class.txt", "--keep-going", "--out", "out"]
    match += ["--concurrency", 8, "--clock", "60+1", "--move-time", 20, "--margin", 0.3]
    (tmp_path / "class.txt").write_text("\n".join(specs))
    run(*match)
    before = (tmp_path / "out/games.jsonl").read_text()
    (tmp_path / "class.txt").write_text("\n".join([f"name==late {shlex.quote(str(COMMAND))} --strategy lines", *specs]))
    run(*match)
    assert (tmp_path / "out/games.jsonl").read_text().startswith(before)

    games, standings = [
        list(csv.DictReader(run("report", "out", "--csv", table).splitlines())) for table in ("games", "standings")
    ]
    assert len({(game["black"], game["white"]) for game in games}) == len(games) == 30 * 29
    for row in standings:
        own = [(game["result"], color) for game in games for color in ("black", "white") if game[color] == row["name"]]
        assert float(row["points"]) == sum(0.5 if result == "draw" else result == color for result, color in own)
    assert {row["name"] for row in standings[25:]} == set(broken)
    assert "'=late" in [row["name"] for row in standings]


def test_the_trial_sees_a_wrong_dialect(run):
    engine = f"{PYTHON} {shlex.quote(str(ROOT / 'examples/bot.py'))}"
    assert "put gomocup: before" in run("check", "--game", "gomoku", "--startup-limit", 2, "--engine", engine, status=1)
