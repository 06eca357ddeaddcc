"""The student: the engine's network (`src/eval/network.rs`) in floating point."""

from typing import Any, NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from device import DEVICE, Kernels
from games import NEAR, STONES, Board, Game, Opinion, allowed_only, marked
from weights import limit

ROWS, PATTERNS, GATE_ROWS, CHANNELS, MESSAGE = 8082, 2016, 2048, 64, 16
MAX_BLOCKS = CHANNELS // MESSAGE
MAX_MESSAGE, MAX_POINT, MAX_ACTIVATION = 1023 / 256, 2047 / 256, 8191 / 256
LAYERS = {"trunk": (2 * CHANNELS, 64), "value": (64, 32), "output": (32, 2), "policy": (64, CHANNELS)}
COPIES = 32


class Points(NamedTuple):
    """The near points of some positions: their places among all the cells, and the rows that they select."""

    kernels: Kernels
    positions: Tensor
    movers: Tensor
    cells: Tensor
    inputs: Tensor


class Features:
    def __init__(self, board: Board) -> None:
        sizes = {"ROWS": ROWS, "GATE_ROWS": GATE_ROWS, "CHANNELS": CHANNELS, "MESSAGE": MESSAGE, "COPIES": COPIES}
        self.board, self.kernels = board, board.compile("student", PATTERNS=PATTERNS, **sizes)
        self.size = self.kernels.size("inputs_size")

    def of(self, positions: Tensor) -> Points:
        near = marked(positions, NEAR).flatten()
        cells = near.nonzero()[:, 0].contiguous()
        numbers = near.cumsum(0, dtype=torch.int32) * near - 1
        inputs = positions.new_empty(len(cells), self.size)
        self.kernels.launch("describe", len(cells), positions, cells, numbers, inputs)
        return Points(self.kernels, positions, self.board.mover(positions[:, STONES]), cells, inputs)


class Embed(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, points: Points, table: Tensor) -> Tensor:
        ctx.points, ctx.shape = points, table.shape
        out = table.new_empty(len(points.cells), CHANNELS)
        points.kernels.launch("embed", out.numel(), points.inputs, table, out)
        return out

    @staticmethod
    def backward(ctx: Any, *grad_outputs: Tensor) -> tuple[None, Tensor]:
        slopes = grad_outputs[0].contiguous()
        d_table = slopes.new_zeros(COPIES, *ctx.shape)
        ctx.points.kernels.launch(
            "embed_backward", slopes.numel(), ctx.points.inputs, slopes, ctx.shape.numel(), d_table
        )
        return None, d_table.sum(0)


class Hear(torch.autograd.Function):
    """What each point hears from the near halves of its rays, and from the far halves."""

    @staticmethod
    def forward(ctx: Any, points: Points, gates: Tensor, messages: Tensor) -> Tensor:
        ctx.points = points
        ctx.save_for_backward(gates, messages)
        out = gates.new_empty(len(points.cells), 2 * MESSAGE)
        points.kernels.launch("hear", out.numel(), points.inputs, gates, messages, out)
        return out

    @staticmethod
    def backward(ctx: Any, *grad_outputs: Tensor) -> tuple[None, Tensor, Tensor]:
        slopes, (gates, messages) = grad_outputs[0].contiguous(), ctx.saved_tensors
        d_gates, d_messages = gates.new_zeros(COPIES, *gates.shape), torch.zeros_like(messages)
        inputs = (ctx.points.inputs, gates, messages, slopes)
        ctx.points.kernels.launch("hear_backward", slopes.numel(), *inputs, gates.numel(), d_gates, d_messages)
        return None, d_gates.sum(0), d_messages


def pattern_codes() -> Tensor:
    """The points of each line pattern, as empty, stone or shut, read both ways: [2, PATTERNS, 30]."""

    def points(side: int) -> list[int]:
        return [side >> j & 1 if j < side.bit_length() - 1 else 2 for j in range(5)]

    pairs = [(points(low), points(high)) for high in range(1, 64) for low in range(1, high + 1)]
    both_ways = torch.tensor([[a + b for a, b in pairs], [b + a for a, b in pairs]])
    return F.one_hot(both_ways).flatten(2).float().to(DEVICE)


class Student(nn.Module):
    """It starts from `start`, the tensors of a weights file. Blocks that those lack have no effect at first, and
    tables and heads that they lack repeat the first."""

    def __init__(self, game: Game, blocks: int, start: dict[str, Tensor]) -> None:
        super().__init__()
        self.blocks = blocks
        self.tables = 2 if game.win_rule == "renju" else 1
        self.heads = max(self.tables, game.p)
        tensors: dict[str, Tensor] = {}
        for t in range(self.tables):
            tensors[f"tables.{t}.embedding"] = torch.zeros(ROWS, CHANNELS)
            for b in range(blocks):
                tensors[f"tables.{t}.gates.{b}"] = 0.1 * torch.randn(2 * MESSAGE).repeat(GATE_ROWS, 1)
        for h in range(self.heads):
            for name, (inputs, outputs) in {
                **{f"mix.{b}": (MESSAGE, CHANNELS) for b in range(blocks)},
                **LAYERS,
            }.items():
                tensors[f"heads.{h}.{name}.weight"] = torch.zeros(outputs, inputs)
                tensors[f"heads.{h}.{name}.bias"] = torch.zeros(outputs)
        self.learned = {
            name: nn.Parameter(start.get(name, start.get(name.replace("s.1.", "s.0.", 1), fresh)).to(DEVICE, copy=True))
            for name, fresh in tensors.items()
        }
        # A small network adds to the embedding, so that rare patterns learn from their relatives.
        self.codes = pattern_codes()
        last = nn.Linear(256, self.tables * 4 * CHANNELS, bias=False)
        nn.init.zeros_(last.weight)
        self.writer = nn.Sequential(nn.Linear(30, 256), nn.ReLU(), nn.Linear(256, 256), nn.ReLU(), last).to(DEVICE)

    def tensors(self) -> dict[str, Tensor]:
        """Those of its weights file."""
        tensors: dict[str, Tensor] = dict(self.learned)
        written = self.writer(self.codes).mean(0).view(PATTERNS, self.tables, 4, CHANNELS).permute(1, 2, 0, 3)
        for t, rows in enumerate(F.pad(written.flatten(1, 2), (0, 0, 0, ROWS - 4 * PATTERNS))):
            name = f"tables.{t}.embedding"
            tensors[name] = (tensors[name] + rows).clamp(-limit(name), limit(name))
        return tensors

    @torch.no_grad()
    def keep_within_limits(self) -> None:
        for name, values in self.learned.items():
            values.clamp_(-limit(name), limit(name))

    def forward(self, points: Points) -> Opinion:
        tensors, positions = self.tensors(), points.positions
        cells = positions.shape[1] + STONES
        head = points.movers if self.tables == 2 else positions[:, STONES].long() % self.heads

        def table(name: str) -> Tensor:
            return torch.cat([tensors[f"tables.{t}.{name}"] for t in range(self.tables)])

        def layer(name: str, x: Tensor, is_second: Tensor) -> Tensor:
            outputs = []
            for h in range(self.heads):
                weight = tensors[f"heads.{h}.{name}.weight"]
                # A ray's two halves share their weights.
                weight = weight.repeat(1, 2) if name.startswith("mix") else weight
                outputs.append(F.linear(x, weight, tensors[f"heads.{h}.{name}.bias"]))
            return torch.where(is_second[:, None], outputs[1], outputs[0]) if self.heads == 2 else outputs[0]

        is_second = head == 1
        point_is_second = is_second[points.cells // cells]
        x = Embed.apply(points, table("embedding"))
        for b in range(self.blocks):
            messages = x[:, b * MESSAGE : (b + 1) * MESSAGE].clamp(0, MAX_MESSAGE).contiguous()
            heard = Hear.apply(points, table(f"gates.{b}"), messages)
            x = x + layer(f"mix.{b}", heard, point_is_second)
        x = x.new_zeros(len(positions) * cells, CHANNELS).index_copy_(0, points.cells, F.hardtanh(x, 0, MAX_POINT))
        x = x.view(len(positions), cells, CHANNELS)
        pooled = torch.cat([(x.sum(1) / 16).clamp_max(MAX_ACTIVATION), x.max(1).values], 1)
        summary = F.hardtanh(layer("trunk", pooled, is_second), 0, MAX_ACTIVATION)
        taste = F.hardtanh(layer("policy", summary, is_second), -MAX_ACTIVATION, MAX_ACTIVATION)
        outputs = layer("output", F.hardtanh(layer("value", summary, is_second), 0, MAX_ACTIVATION), is_second)
        logits = torch.bmm(x, taste[:, :, None])[:, :, 0]
        return Opinion(allowed_only(logits, positions), outputs[:, 0], outputs[:, 1])
