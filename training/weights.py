"""Weights files of version 2, as `docs/training.md` and `src/eval/file/version2.rs` define them."""

import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor

from games import Game

KEY, VERSION, ARCHITECTURE = "inarow", 2, "ray-mix"
# Tables are rounded to this grid. Finer bits are noise, which would not compress.
STEPS_PER_UNIT = 64
MASK = (1 << 64) - 1


def scale(name: str) -> tuple[int, int]:
    """The integer that stands for 1 in a tensor, and the largest one allowed."""
    if name.startswith("tables"):
        return (256, 3000) if name.endswith("embedding") else (8192, 16383)
    if name.endswith("weight"):
        return 1024, 4000
    return (1 << 19 if ".mix." in name else 1 << 18), 1 << 24


def limit(name: str) -> float:
    one, most = scale(name)
    return most * STEPS_PER_UNIT // one / STEPS_PER_UNIT


def quantise(name: str, values: Tensor) -> Tensor:
    one = scale(name)[0]
    steps = STEPS_PER_UNIT if name.startswith("tables") else one
    integers = (values.detach().cpu().clamp(-limit(name), limit(name)) * steps).round() * (one // steps)
    return integers.to(torch.int32 if name.endswith("bias") else torch.int16).contiguous()


def fold(words: Iterable[int]) -> int:
    z = 0
    for word in words:
        z = ((z ^ word) + 1) * 0x9E3779B97F4A7C15 & MASK
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & MASK
        z = (z ^ z >> 27) * 0x94D049BB133111EB & MASK
        z ^= z >> 31
    return z


def header(game: Game, integers: dict[str, Tensor]) -> dict[str, int | str]:
    parts = [bytes([game.side, game.k, game.p, 1]), game.win_rule.encode()]
    parts += [integers[name].numpy().tobytes() for name in sorted(integers)]
    checksum = fold(fold(np.frombuffer(part + bytes(-len(part) % 8), "<u8").tolist()) for part in parts)
    blocks = sum(name.startswith("tables.0.gates") for name in integers)
    fields = {"version": VERSION, "architecture": ARCHITECTURE, "blocks": blocks, **game._asdict()}
    return {**fields, "q": 1, "checksum": f"{checksum:016x}"}


def write(path: Path, game: Game, tensors: dict[str, Tensor]) -> None:
    integers = {name: quantise(name, values) for name, values in tensors.items()}
    save_file(integers, path, {KEY: json.dumps(header(game, integers))})


def read(path: Path) -> dict[str, Tensor]:
    with safe_open(path, "pt") as file:
        found = json.loads((file.metadata() or {}).get(KEY, "{}"))
    integers = load_file(path)
    if not found.keys() >= set(Game._fields) or found != header(Game(*map(found.get, Game._fields)), integers):
        raise ValueError(f"{path} is damaged, or is not a weights file of version {VERSION}")
    return {name: values / scale(name)[0] for name, values in integers.items()}
