"""Compares the kernels and the student with the engine that $INAROW names, and runs both commands on the CPU."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file, save_file

import distil
import teach
import weights
from games import (
    ALLOWED,
    ATTACK,
    FORBIDDEN,
    GAMES,
    OPEN,
    STATUS,
    STONE,
    STONES,
    WIN,
    Board,
    Opinion,
    allowed_only,
    marked,
)
from records import read_shard
from search import Search
from student import Features, Student
from teacher import Teacher

HERE = Path(__file__).parent
INAROW = os.environ["INAROW"]
COLUMNS = "ABCDEFGHJKLMNOPQRST"


def shipped(name):
    return HERE.parent / "src/eval/networks" / f"{name}.nn"


def ask(name, commands, *options):
    script = "".join(f"{command}\n" for command in commands)
    done = subprocess.run([INAROW, "--game", name, *options], input=script, text=True, capture_output=True, check=True)
    replies = done.stdout.split("\n\n")[:-1]
    assert [reply for reply in replies if reply[0] != "="] == []
    return [reply[1:].strip() for reply in replies]


def vertex(board, cell):
    return f"{COLUMNS[cell % board.side]}{cell // board.side + 1}"


def cell_of(board, text):
    return COLUMNS.index(text[0]) + (int(text[1:]) - 1) * board.side


def setting_up(board, position):
    cells = [(position[: board.cells] & STONE == 1 + colour).nonzero()[:, 0].tolist() for colour in (0, 1)]
    movers = board.mover(torch.arange(int(position[STONES]))).tolist()
    stones = " ".join(f"{'bw'[colour]} {vertex(board, cells[colour].pop())}" for colour in movers)
    return ["clear_board", f"gogui-play_sequence {stones}"]


def colour(board, position):
    return "bw"[board.mover(position[STONES])]


def crowded(board, count, side, most):
    """Random stones in a square at a corner."""
    torch.manual_seed(1)
    cell = torch.arange(board.cells)
    outside = (cell % board.side >= side) | (cell // board.side >= side)
    order = (torch.rand(count, board.cells) + outside).argsort(1).argsort(1)
    return board.set_up(order, torch.randint(4, most, (count,)), board.rules.expand(count))


def playable(name, board, positions):
    """Those whose stones the engine takes in the order of `setting_up`, which in Renju may pass through a foul."""
    script = "".join(f"{line}\n" for position in positions for line in setting_up(board, position))
    replies = subprocess.run([INAROW, "--game", name], input=script, text=True, capture_output=True, check=False).stdout
    return positions[torch.tensor([reply[0] == "=" for reply in replies.split("\n\n")[1:-1:2]])]


@pytest.fixture(scope="module", params=GAMES)
def game(request):
    board = Board([GAMES[request.param]])
    return request.param, board, playable(request.param, board, crowded(board, 600, 9, 36))


def test_the_engine_confirms_each_win(game):
    name, board, positions = game
    won = positions[(positions[:, STATUS] == WIN) | marked(positions, ATTACK).any(1)]
    won = won[torch.linspace(0, len(won) - 1, 60).long()]
    commands = [line for position in won for line in [*setting_up(board, position), "final_status", "solve"]]
    replies = ask(name, commands, "--nodes", "50000")
    verdicts = [verdict.split()[0] for state, verdict in zip(replies[2::4], replies[3::4]) if "progress" in state]
    assert len(verdicts) > 30 and set(verdicts) == {"win"}


def test_fouls_are_those_of_the_engine():
    board = Board([GAMES["renju"]])
    positions = crowded(board, 12000, 9, 44)
    positions = playable("renju", board, positions[positions[:, STATUS] == OPEN][-1500:])
    replies = ask("renju", [line for p in positions for line in [*setting_up(board, p), "forbidden_points"]])
    expected = [sorted(cell_of(board, text) for text in reply.split()) for reply in replies[2::3]]
    assert sum(map(len, expected)) > 100
    assert [row.nonzero()[:, 0].tolist() for row in marked(positions, FORBIDDEN)] == expected


def test_the_student_gives_the_priors_of_the_engine(game, tmp_path):
    name, board, positions = game
    positions = positions[(positions[:, STATUS] == OPEN) & (marked(positions, ALLOWED).sum(1) > 20)][:20]
    student = Student(GAMES[name], 3, weights.read(shipped(name)))
    with torch.no_grad():
        for values in student.learned.values():
            values += 0.02 * torch.randn_like(values)
        weights.write(tmp_path / "net.nn", GAMES[name], student.tensors())
        student = Student(GAMES[name], 3, weights.read(tmp_path / "net.nn"))
        logits = student(Features(board).of(positions)).logits
    commands = [
        line for p in positions for line in [*setting_up(board, p), f"kata-genmove_analyze {colour(board, p)} 100"]
    ]
    options = ["--weights", tmp_path / "net.nn", "--nodes", "300", "--params", "root_temperature=4,prior_floor=0"]
    errors = []
    for reply, row in zip(ask(name, commands, *options)[2::3], logits):
        found = re.findall(r"move (\w+) visits \d+ winrate \S+ prior (\S+)", reply)
        gaps = torch.tensor([4 * torch.tensor(float(prior)).log() - row[cell_of(board, text)] for text, prior in found])
        errors += (gaps - gaps.median()).abs().tolist() if found else []
    assert len(errors) > 30 and max(errors) < 0.15


def test_the_gradient_predicts_a_change_of_the_tables():
    board = Board([GAMES["renju"]])
    positions = crowded(board, 40, 12, 20)
    points = Features(board).of(positions[positions[:, STATUS] == OPEN])
    student = Student(GAMES["renju"], 2, weights.read(shipped("renju")))
    student(points).advantage.sum().backward()
    with torch.no_grad():
        for name in ("tables.0.embedding", "tables.1.gates.0", "tables.0.gates.1"):
            values = student.learned[name]
            step = 0.01 * values.grad / values.grad.square().sum()
            sums = []
            for sign in (1, -2):
                values += sign * step
                sums.append(float(student(points).advantage.sum()))
            values += step
            assert sums[0] - sums[1] == pytest.approx(0.02, rel=0.1)


def test_the_search_stops_an_open_three():
    board = Board([GAMES["gomoku"]])
    order = torch.full((1, board.cells), 99)
    order[0, [cell_of(board, text) for text in ("G8", "A1", "H8", "A15", "J8")]] = torch.arange(5)
    wanted = torch.full((board.cells,), -50.0)
    wanted[[cell_of(board, text) for text in ("G9", "H9", "J9", "G7", "H7", "J7", "F8")]] = 0

    def evaluate(positions):
        nothing = torch.zeros(len(positions))
        return Opinion(allowed_only(wanted, positions), nothing, nothing)

    points, lesson = Search(board, 1, 30).run(evaluate, board.set_up(order, torch.tensor([5]), board.rules))
    assert vertex(board, int(points)) == "F8" and lesson.policy[0, points] > 0.99


@pytest.mark.parametrize(("cut", "games"), [(0, 2), (1, 2), (2, 1), (40, 1)])
def test_only_an_unfinished_game_is_left_out_of_the_data(tmp_path, cut, games):
    options = ["--game", "gomoku", "--games", "2", "--playouts", "8", "--out", tmp_path]
    subprocess.run([INAROW, "train", "selfplay", *options], check=True)
    path = tmp_path / "shard-1-of-1.jsonl"
    path.write_text(path.read_text()[: -cut or None])
    assert len(read_shard(path, 15, 5)[0]) == games


@pytest.mark.parametrize("missing", ["convs.0.bias", "outputs.weight"])
def test_a_teacher_that_lacks_a_tensor_is_refused(tmp_path, missing):
    path, board = tmp_path / "teacher", Board([GAMES["gomoku"]])
    Teacher(1, 8).save(path, board)
    save_file({name: values.clone() for name, values in load_file(path).items() if name != missing}, path)
    with pytest.raises(ValueError, match=missing):
        Teacher.load(path, board)


def test_a_teacher_and_a_student_are_trained(tmp_path, monkeypatch, capsys):
    def run(command, line):
        monkeypatch.setattr(sys, "argv", ["", *line.split()])
        command.main()

    monkeypatch.chdir(tmp_path)
    shutil.copy(shipped("gomoku"), "old.nn")
    options = ["--game", "renju", "--games", "4", "--playouts", "8", "--out", "data"]
    subprocess.run([INAROW, "train", "selfplay", *options], check=True)
    small = "--blocks 1 --width 8 --study 1 --seconds 2 --concurrency 8 --playouts 3 --batch 16"
    run(teach, f"renju gomoku --data data --out teacher {small}")
    assert re.search(r"policy \d\S+ value \d.*\n.*played [1-9]", capsys.readouterr().out)

    small = "--teacher teacher --from old.nn --out new.nn --seconds 1 --batch 16"
    with pytest.raises(ValueError, match="not a teacher"):
        run(distil, f"connect6 {small}")
    run(distil, f"renju {small}")
    before, after = (weights.read(Path(path))["heads.0.trunk.weight"] for path in ("old.nn", "new.nn"))
    assert not torch.equal(before, after)
    replies = ask("renju", ["play b H8", "genmove w", "final_status"], "--weights", "new.nn", "--nodes", "50")
    assert replies[2] == "in_progress black 1"
