"""Compares the kernels and the labels with the engine that $INAROW names, and runs both commands."""

import errno
import hashlib
import io
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file, save_file

import label
import teach
from device import DEVICE
from games import (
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
from shard import Shard
from teacher import PRECISION, Convolution, Teacher

INAROW = os.environ["INAROW"]
COLUMNS = "ABCDEFGHJKLMNOPQRST"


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


def movers(board, stones):
    return board.mover(torch.arange(stones, device=DEVICE)).tolist()


def playing(board, cells):
    stones = (f"{'bw'[colour]} {vertex(board, cell)}" for colour, cell in zip(movers(board, len(cells)), cells))
    return ["clear_board", f"gogui-play_sequence {' '.join(stones)}"]


def setting_up(board, position):
    cells = [(position[: board.cells] & STONE == 1 + colour).nonzero()[:, 0].tolist() for colour in (0, 1)]
    return playing(board, [cells[colour].pop() for colour in movers(board, int(position[STONES]))])


def crowded(board, count, side, most):
    """Random stones in a square at a corner."""
    torch.manual_seed(1)
    cell = torch.arange(board.cells, device=DEVICE)
    outside = (cell % board.side >= side) | (cell // board.side >= side)
    order = (torch.rand(count, board.cells, device=DEVICE) + outside).argsort(1).argsort(1)
    return board.set_up(order, torch.randint(4, most, (count,), device=DEVICE), board.rules.expand(count))


def playable(name, board, positions):
    """Those whose stones the engine takes in the order of `setting_up`, which in Renju may pass through a foul."""
    script = "".join(f"{line}\n" for position in positions for line in setting_up(board, position))
    replies = subprocess.run([INAROW, "--game", name], input=script, text=True, capture_output=True, check=False).stdout
    return positions[torch.tensor([reply[0] == "=" for reply in replies.split("\n\n")[1:-1:2]], device=DEVICE)]


def untrained(folder, name, advantage=0):
    """The file of a small teacher that adds this much to the mover's advantage."""
    torch.manual_seed(1)
    teacher = Teacher(1, 8)
    teacher.outputs.bias.data[:2] += torch.tensor([advantage, -advantage], device=DEVICE)
    teacher.save(folder / "teacher", Board([GAMES[name]]))
    return folder / "teacher"


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs a command in `tmp_path`."""

    def run(module, line):
        monkeypatch.setattr(sys, "argv", ["", *line.split()])
        module.main()

    monkeypatch.chdir(tmp_path)
    return run


@pytest.fixture(scope="module", params=GAMES)
def game(request):
    board = Board([GAMES[request.param]])
    return request.param, board, playable(request.param, board, crowded(board, 600, 9, 36))


def test_the_engine_confirms_each_win(game):
    name, board, positions = game
    undecided = positions[positions[:, STATUS] == OPEN]
    won = torch.cat([positions[positions[:, STATUS] == WIN][:100], undecided[board.attacks(undecided) >= 0]])
    won = won[torch.linspace(0, len(won) - 1, 60, device=DEVICE).long()]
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


def test_the_search_stops_an_open_three():
    board = Board([GAMES["gomoku"]])
    order = torch.full((1, board.cells), 99, device=DEVICE)
    order[0, [cell_of(board, text) for text in ("G8", "A1", "H8", "A15", "J8")]] = torch.arange(5, device=DEVICE)
    wanted = torch.full((board.cells,), -50.0, device=DEVICE)
    wanted[[cell_of(board, text) for text in ("G9", "H9", "J9", "G7", "H7", "J7", "F8")]] = 0

    def evaluate(positions):
        nothing = torch.zeros(len(positions), device=DEVICE)
        return Opinion(allowed_only(wanted, positions), nothing, nothing)

    position = board.set_up(order, torch.tensor([5], device=DEVICE), board.rules)
    points, lesson, _ = Search(board, 30).run(evaluate, position)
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
    path, board = untrained(tmp_path, "gomoku"), Board([GAMES["gomoku"]])
    save_file({name: values.clone() for name, values in load_file(path).items() if name != missing}, path)
    with pytest.raises(ValueError, match=missing):
        Teacher.load(path, board)


def test_a_teacher_that_diverged_is_refused(tmp_path):
    with pytest.raises(ValueError, match="not finite"):
        Teacher.load(untrained(tmp_path, "gomoku", torch.nan), Board([GAMES["gomoku"]]))


def test_a_trained_teacher_labels_games_of_its_kind(tmp_path, command, capsys, monkeypatch):
    # Each second is one step, however slow the machine.
    monkeypatch.setattr(teach, "progress", lambda seconds: (step / seconds for step in range(seconds)))
    options = ["--game", "renju", "--games", "4", "--playouts", "8", "--out", "data"]
    subprocess.run([INAROW, "train", "selfplay", *options], check=True)
    small = "--blocks 1 --width 8 --study 3 --seconds 20 --concurrency 8 --playouts 3 --batch 16"
    command(teach, f"renju gomoku --data data --out teacher {small}")
    assert re.search(r"policy \d\S+ value \d.*\n.*played [1-9]", capsys.readouterr().out)

    small = "--teacher teacher --out games.jsonl --games 1"
    with pytest.raises(ValueError, match="not a teacher"):
        command(label, f"connect6 {small}")
    command(label, f"renju {small}")
    assert len(read_shard(tmp_path / "games.jsonl", 15, 5)[0]) == 1


@pytest.mark.parametrize(("name", "side"), [("connect6", 19), ("gomoku", 9), ("gomoku-standard", 15), ("renju", 15)])
def test_the_engine_fits_labelled_games_and_confirms_their_results(tmp_path, command, name, side):
    # This teacher is always sure that the mover wins, which must not pass for a proof.
    teacher = untrained(tmp_path, name, 50)
    small = f"--side {side} --games 6 --concurrency 4 --seed 1"
    command(label, f"{name} --teacher {teacher} --out games.jsonl {small}")
    subprocess.run([INAROW, "train", "fit", "games.jsonl", "--epochs", "1", "--out", "net.nn"], check=True)

    header, *episodes = map(json.loads, Path("games.jsonl").read_text().splitlines())
    assert header["weights"] == f"teacher-{hashlib.sha256(teacher.read_bytes()).hexdigest()[:16]}"
    assert [episode["number"] for episode in episodes] == list(range(6))
    board, labelled, ends = Board([GAMES[name]._replace(side=side)]), [], []
    for episode in episodes:
        first, steps = len(episode["opening"]), episode["steps"]
        line = episode["opening"] + [step[0] for step in steps]
        assert len(episode["draws"]) == len(steps)
        labelled += [(line[: first + at], value, policy) for at, (_, value, policy) in enumerate(steps) if policy]
        for branch in episode["branches"]:
            assert branch["path"][0] != steps[branch["at"]][0]
            labelled.append((line[: first + branch["at"]] + branch["path"], branch["value"], branch["policy"]))
        if episode["result"]:
            ends.append((line, episode["result"] * (1 - 2 * movers(board, len(line) + 1)[-1])))
    assert any(episode["branches"] for episode in episodes)
    assert all(policy and set(line).isdisjoint(point for point, _ in policy) for line, _, policy in labelled)
    assert max(abs(value) for _, value, _ in labelled) == 999

    scripts = [playing(board, [point // 32 * side + point % 32 for point in line]) for line, _ in ends]
    commands = [f"boardsize {side}", *(line for script in scripts for line in [*script, "solve"])]
    verdicts = [reply.split()[0] for reply in ask(name, commands, "--nodes", "50000")[3::3]]
    assert ends and verdicts == ["win" if value > 0 else "loss" for _, value in ends]


@pytest.mark.parametrize("has_skip", [False, True])
def test_the_fused_convolution_has_the_gradient_of_a_plain_one(has_skip):
    torch.manual_seed(1)
    x, skip, slope = torch.randn(3, 8, 16, 9, 9, device=DEVICE)
    weight, bias = torch.randn(16, 16, 3, 3, device=DEVICE) / 12, torch.randn(16, device=DEVICE)
    inputs = [tensor.to(PRECISION).float().requires_grad_() for tensor in (x, weight, bias, skip)][: 3 + has_skip]
    plain = (torch.conv2d(*inputs[:3], padding=1) + sum(inputs[3:])).relu()
    laid_out = [t.to(PRECISION, memory_format=torch.channels_last) if t.dim() == 4 else t.to(PRECISION) for t in inputs]
    fused = Convolution.apply(*[*laid_out, None][:4]).float()
    for found, wanted in zip(*([y, *torch.autograd.grad(y, inputs, slope)] for y in (fused, plain))):
        assert (found - wanted).norm() < 0.05 * wanted.norm()


def test_labels_never_replace_a_file(tmp_path, command, capsys):
    Path("games.jsonl").write_text("precious")
    with pytest.raises(SystemExit):
        command(label, f"gomoku --teacher {untrained(tmp_path, 'gomoku')} --out games.jsonl --games 1")
    assert "games.jsonl already exists" in capsys.readouterr().err
    assert Path("games.jsonl").read_text() == "precious"


def test_a_killed_run_leaves_whole_lines(tmp_path):
    out = tmp_path / "games.jsonl"
    options = ["--teacher", untrained(tmp_path, "gomoku"), "--out", out, "--concurrency", "4"]
    with subprocess.Popen([sys.executable, label.__file__, "gomoku", *options]) as process:
        try:
            while process.poll() is None and not (out.exists() and out.read_text().count("\n") > 2):
                time.sleep(0.05)
        finally:
            process.terminate()
    text = out.read_text()
    assert text.endswith("\n") and len([json.loads(line) for line in text.splitlines()]) > 2


def test_a_full_disk_leaves_whole_lines(tmp_path):
    class Small(io.FileIO):
        def write(self, data):
            if self.tell() == 150:
                raise OSError(errno.ENOSPC, "No space left on device")
            return super().write(data[: 150 - self.tell()])

    with Small(tmp_path / "games.jsonl", "x") as file:
        shard = Shard(file, "gomoku", 15, 0, "teacher")
        with pytest.raises(OSError, match="games.jsonl: No space"):
            shard.add_game([112, 113], 0, [(1, 0, [], 0, 0, [[113, 1000]])])
    assert json.loads((tmp_path / "games.jsonl").read_text())["game"] == "gomoku"
