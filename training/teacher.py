"""The teacher: a residual network, far too slow for the engine."""

from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from device import DEVICE
from games import NEAR, Board, Evaluate, Opinion, allowed_only, marked

PLANES, SUMMARY = 64, 192
VERSION = 1
PRECISION = torch.bfloat16 if DEVICE == "cuda" else torch.float32
# cuDNN times its kernels anew for each size of batch, so it is shown only one.
CHUNK = 4096
PADDING = CHUNK if DEVICE == "cuda" else 1
ONES = (1, 1)


def planes(board: Board, positions: Tensor) -> Tensor:
    out = torch.empty(len(positions), board.side, board.side, PLANES, dtype=torch.uint8, device=DEVICE)
    board.kernels.launch("planes", len(positions) * board.cells, positions, out, threads=256)
    return out.permute(0, 3, 1, 2)


class Convolution(torch.autograd.Function):
    """relu(convolution(x) + bias + skip), which cuDNN does in one pass but torch cannot differentiate."""

    @staticmethod
    def forward(context: Any, x: Tensor, weight: Tensor, bias: Tensor, skip: Tensor | None) -> Tensor:
        if DEVICE != "cuda":
            y = (torch.conv2d(x, weight, bias, padding=1) + (0 if skip is None else skip)).relu()
        elif skip is None:
            y = torch.cudnn_convolution_relu(x, weight, bias, ONES, ONES, ONES, 1)
        else:
            y = torch.cudnn_convolution_add_relu(x, weight, skip, 1.0, bias, ONES, ONES, ONES, 1)
        context.save_for_backward(x, weight, y)
        return y

    @staticmethod
    def backward(context: Any, *slopes: Tensor) -> tuple[Tensor | None, ...]:
        x, weight, y = context.saved_tensors
        *wanted, has_skip = context.needs_input_grad
        slope = torch.ops.aten.threshold_backward(slopes[0].contiguous(memory_format=torch.channels_last), y, 0)
        shape = [len(weight)], ONES, ONES, ONES, False, (0, 0), 1
        return *torch.ops.aten.convolution_backward(slope, x, weight, *shape, wanted), slope if has_skip else None


class Teacher(nn.Module):
    """It pools over the points near a stone, so it can be asked about a board of another size."""

    def __init__(self, blocks: int, width: int) -> None:
        super().__init__()
        self.convs = nn.ModuleList(
            nn.Conv2d(width if i else PLANES, width, 3, padding=1) for i in range(2 * blocks + 1)
        )
        self.summary = nn.Linear(2 * width, SUMMARY)
        self.outputs = nn.Linear(SUMMARY, 2 + width)
        for weight in list(self.convs.parameters())[4::4]:
            weight.data *= 0.2
        self.to(DEVICE, memory_format=torch.channels_last)  # type: ignore[call-overload]

    def layers(self) -> list[tuple[Tensor, Tensor]]:
        parameters = [parameter.to(PRECISION) for parameter in self.convs.parameters()]
        return list(zip(parameters[::2], parameters[1::2]))

    def heads(self, x: Tensor, positions: Tensor) -> Opinion:
        x = x.permute(0, 2, 3, 1).flatten(1, 2)
        total = torch.bmm(marked(positions, NEAR)[:, None].to(x.dtype) / 64, x)[:, 0]
        outputs = self.outputs(self.summary(torch.cat([total, x.max(1).values], 1).float()).relu())
        logits = torch.bmm(x, outputs[:, 2:, None].to(x.dtype))[:, :, 0].float()
        return Opinion(allowed_only(logits, positions), outputs[:, 0], outputs[:, 1])

    def run(self, board: Board, positions: Tensor, layers: list[tuple[Tensor, Tensor]]) -> Opinion:
        stem, *rest = layers
        x = Convolution.apply(planes(board, positions).to(PRECISION), *stem, None)
        for first, second in zip(rest[::2], rest[1::2]):
            x = Convolution.apply(Convolution.apply(x, *first, None), *second, x)
        return self.heads(x, positions)

    def forward(self, board: Board, positions: Tensor) -> Opinion:
        return self.run(board, positions, self.layers())

    @torch.no_grad()
    def frozen(self, board: Board) -> Evaluate:
        """Evaluates any number of positions, for as long as the weights do not change."""
        layers = self.layers()

        @torch.no_grad()
        def evaluate(positions: Tensor) -> Opinion:
            padded = torch.cat([positions, positions[:1].expand(-len(positions) % PADDING, -1)])
            parts = (self.run(board, chunk, layers) for chunk in padded.split(CHUNK))
            return Opinion(*(torch.cat(outputs)[: len(positions)] for outputs in zip(*parts)))

        return evaluate

    @torch.no_grad()
    def approach(self, other: "Teacher", share: float) -> None:
        """Moves the weights this share of the way to those of `other`."""
        torch._foreach_lerp_(list(self.parameters()), list(other.parameters()), share)

    def save(self, path: Path, board: Board) -> None:
        tensors = {name: value.half().cpu().contiguous() for name, value in self.state_dict().items()}
        partial = path.with_name(f"{path.name}.partial")
        save_file({**tensors, "kind": kind(board)}, partial)
        partial.replace(path)

    @staticmethod
    def load(path: Path, board: Board) -> "Teacher":
        try:
            tensors = load_file(path)
        except (OSError, SafetensorError) as error:
            raise ValueError(f"cannot read the teacher {path}: {error}") from error
        if not torch.equal(tensors.pop("kind", torch.zeros(0, dtype=torch.int64)), kind(board)):
            raise ValueError(f"{path} is not a teacher of version {VERSION} for this game")
        if not all(values.isfinite().all() for values in tensors.values()):
            raise ValueError(f"{path} has weights that are not finite: its training diverged")
        try:
            teacher = Teacher(sum(name.startswith("convs") for name in tensors) // 4, len(tensors["convs.0.bias"]))
            teacher.load_state_dict(tensors)
        except (KeyError, RuntimeError) as error:
            raise ValueError(f"{path} has a missing or misshapen tensor: {error}") from error
        return teacher


def kind(board: Board) -> Tensor:
    return torch.tensor([VERSION, board.k, board.p])
