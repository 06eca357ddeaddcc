"""The teacher: a residual network, far too slow for the engine."""

from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from device import DEVICE
from games import NEAR, Board, Evaluate, Opinion, allowed_only, marked

PLANES, SUMMARY = 64, 192
VERSION = 1


def planes(board: Board, positions: Tensor) -> Tensor:
    out = torch.empty(len(positions), board.side, board.side, PLANES, dtype=torch.uint8, device=DEVICE)
    board.kernels.launch("planes", len(positions) * board.cells, positions, out)
    return out.permute(0, 3, 1, 2)


class Teacher(nn.Module):
    """It pools over the points near a stone, so it can be asked about a board of another size."""

    def __init__(self, blocks: int, width: int) -> None:
        super().__init__()
        self.convs = nn.ModuleList(
            nn.Conv2d(width if i else PLANES, width, 3, padding=1) for i in range(2 * blocks + 1)
        )
        self.summary = nn.Linear(2 * width, SUMMARY)
        self.outputs = nn.Linear(SUMMARY, 2 + width)
        for weight, _ in self.layers()[2::2]:
            weight.data *= 0.2
        self.to(DEVICE, memory_format=torch.channels_last)  # type: ignore[call-overload]

    def layers(self) -> list[tuple[Tensor, Tensor]]:
        parameters = list(self.convs.parameters())
        return list(zip(parameters[::2], parameters[1::2]))

    def heads(self, x: Tensor, positions: Tensor) -> Opinion:
        x = x.permute(0, 2, 3, 1).flatten(1, 2)
        total = torch.bmm(marked(positions, NEAR)[:, None].to(x.dtype) / 64, x)[:, 0]
        outputs = self.outputs(self.summary(torch.cat([total, x.max(1).values], 1).float()).relu())
        logits = torch.bmm(x, outputs[:, 2:, None].to(x.dtype))[:, :, 0].float()
        return Opinion(allowed_only(logits, positions), outputs[:, 0], outputs[:, 1])

    def forward(self, board: Board, positions: Tensor) -> Opinion:
        stem, *convs = self.convs
        with torch.autocast(DEVICE, torch.bfloat16, enabled=DEVICE == "cuda"):
            x = stem(planes(board, positions).to(torch.bfloat16 if DEVICE == "cuda" else torch.float32)).relu_()
            for first, second in zip(convs[::2], convs[1::2]):
                x = second(first(x).relu_()).add_(x).relu_()
        return self.heads(x, positions)

    def frozen(self, board: Board) -> Evaluate:
        """Evaluates with the present weights, by cuDNN's fused kernels on a GPU."""
        stem, *convs = [(weight.detach().half(), bias.detach().half()) for weight, bias in self.layers()]
        ones = (1, 1)

        @torch.no_grad()
        def evaluate(positions: Tensor) -> Opinion:
            if DEVICE != "cuda":
                return self.forward(board, positions)
            x = torch.cudnn_convolution_relu(planes(board, positions).half(), *stem, ones, ones, ones, 1)
            for first, (weight, bias) in zip(convs[::2], convs[1::2]):
                inner = torch.cudnn_convolution_relu(x, *first, ones, ones, ones, 1)
                x = torch.cudnn_convolution_add_relu(inner, weight, x, 1.0, bias, ones, ones, ones, 1)
            return self.heads(x, positions)

        return evaluate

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
