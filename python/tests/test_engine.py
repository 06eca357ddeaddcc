import json
import re
import signal
import subprocess
import sys
import threading

import pytest
from conftest import COMMAND, ROOT
from pettingzoo.test import api_test, seed_test

import inarow
from inarow import Engine, Game
from inarow.pettingzoo import env

THREE = Game("gomoku", moves="H8 A1 J8 A15 K8 P1")


def test_the_engine_plays_analyses_solves_and_reviews():
    engine = Engine(nodes=5000, seed=1)
    assert len(engine.best_turn(Game("connect6", moves="K10"))) == 2
    analysis = engine.analyze(THREE, avoid=["G8"])
    assert (analysis.proof, analysis.winrate, analysis.candidates[0].move) == ("black:2", 1, "L8")
    assert engine.solve(Game("tictactoe")).value == "draw"
    assert engine.solve(THREE).turn in (["G8"], ["L8"])
    assert [turn.mark for turn in engine.review(Game("tictactoe", moves="B2 B3"))] == [None, "blunder"]
    assert len(THREE.moves) == 6
    game = Game("renju", opening_rule="rif")
    while game.choices:
        game.act(engine.best_action(game))
    assert len(game.moves) == 5


def test_a_search_lets_python_run_and_stops_on_ctrl_c():
    # A shell starts a background job with this signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    engine = Engine(move_time=1000, book="none")
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        engine.analyze(Game("connect6", moves="K10"))
    assert engine.best_turn(THREE) in (["G8"], ["L8"])


def test_records_are_read_past_a_damaged_one_and_explored(tmp_path, run):
    (tmp_path / "a.sgf").write_text("(;PB[Zoé]RE[B+R];B[hh];W[aa])(;B[hh];W[hh])(;B[hh])", encoding="utf-8")
    games = inarow.read(tmp_path / "a.sgf", game="renju")
    first = next(games)
    assert (first.name, first.moves, first.info) == ("renju", ["H8", "A15"], {"black": "Zoé", "result": "B+R"})
    with pytest.raises(ValueError, match="occupied"):
        next(games)
    assert [game.moves for game in games] == [["H8"]]
    (tmp_path / "b.sgf").write_text(first.sgf(), encoding="utf-8")
    run("db", "import", "a.db", "b.sgf")
    assert inarow.explore(tmp_path / "a.db", Game("renju", moves="H8"), player="Zoé")["black_wins"] == 1


def test_selfplay_loads_as_arrays(tmp_path, run):
    run("train", "selfplay", "--game", "mnk:7,7,4", "--games", 3, "--playouts", 20, "--out", "data")
    shard = next((tmp_path / "data").glob("*.jsonl"))
    data = inarow.load_selfplay(shard)
    count = len(data.values)
    assert (data.observations.shape, data.policies.shape) == ((count, 4, 7, 7), (count, 49))
    assert len(set(data.games)) == 3
    assert set(data.policies.sum(axis=1).round(3)) - {0} == {1}
    assert not (data.policies * data.observations[:, :2].sum(axis=1).reshape(count, 49)).any()
    for_black = {game["number"]: game["result"] for game in map(json.loads, shard.read_text().splitlines()[1:])}
    signs = 2 * data.observations[:, 2, 0, 0] - 1
    assert (data.results * signs).tolist() == [for_black[game] for game in data.games]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("game", ["connect6", "renju", "tictactoe"])
def test_pettingzoo_accepts_the_environment(game):
    api_test(env(game=game), num_cycles=400)
    seed_test(lambda: env(game=game), num_cycles=400)
    played = env(game=game)
    played.reset()
    played.step(0)
    played.step(1)
    assert played.agent_selection == ("player_1" if game == "connect6" else "player_0")


def test_the_readme_example_runs(tmp_path):
    [example] = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.DOTALL)
    done = subprocess.run([sys.executable, "-c", example], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert " X " in done.stdout


def test_the_wheel_has_the_native_command(run):
    assert not COMMAND.read_bytes().startswith(b"#!")
    assert run("--version") == f"inarow {inarow.__version__}\n"
