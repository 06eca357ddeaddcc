"""The losses, and the teacher's optimiser."""

from collections import defaultdict
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from games import Opinion

# The value's weight in the loss, against about 1 for the policy.
VALUE_WEIGHT = 4


class Lesson(NamedTuple):
    """Positions with their targets. `value` is the mover's, and `draw` is a chance."""

    positions: Tensor
    policy: Tensor
    value: Tensor
    draw: Tensor

    def split(self, size: int) -> list["Lesson"]:
        return [Lesson(*parts) for parts in zip(*(column.split(size) for column in self))]


def divergences(opinion: Opinion, lesson: Lesson) -> tuple[Tensor, Tensor]:
    """For each position, in nats: that of the policy, and that of the chances of a win, a draw and a loss."""

    def divergence(target: Tensor, logs: Tensor) -> Tensor:
        return (torch.xlogy(target, target) - target * logs).sum(1)

    draw = torch.minimum(lesson.draw, 1 - lesson.value.abs())
    chances = torch.stack([(1 - draw + lesson.value) / 2, draw, (1 - draw - lesson.value) / 2], 1).clamp_min(0)
    decided, odds = F.logsigmoid(-opinion.draw), 2 * opinion.advantage
    logs = torch.stack([decided + F.logsigmoid(odds), F.logsigmoid(opinion.draw), decided + F.logsigmoid(-odds)], 1)
    return divergence(lesson.policy, opinion.logits.log_softmax(1)), divergence(chances, logs)


class Muon:
    """Muon (Jordan et al., 2024) for a network's convolutions, and Adam at a quarter of the rate for the rest."""

    DECAY = 0.06

    def __init__(self, network: nn.Module) -> None:
        self.parameters = list(network.parameters())
        self.groups: dict[torch.Size, list[Tensor]] = defaultdict(list)
        for parameter in self.parameters:
            if parameter.dim() == 4:
                self.groups[parameter.shape].append(parameter)
        self.momenta = [torch.stack(group).detach().flatten(2) * 0 for group in self.groups.values()]
        self.adam = torch.optim.Adam([p for p in self.parameters if p.dim() < 4], betas=(0.9, 0.98))

    def step(self, loss: Tensor, rate: float) -> None:
        for parameter in self.parameters:
            parameter.grad = None
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(self.parameters, 2.0)
        self.adam.param_groups[0]["lr"] = rate / 4
        self.adam.step()
        with torch.no_grad():
            for (shape, group), momentum in zip(self.groups.items(), self.momenta):
                gradient = torch.stack([p.grad for p in group if p.grad is not None]).flatten(2)
                x = F.normalize(gradient.lerp(momentum.lerp_(gradient, 0.05), 0.95).flatten(1)).view_as(gradient)
                for _ in range(5):
                    gram = x @ x.mT
                    x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
                steps = x.view(-1, *shape[1:]).contiguous(memory_format=torch.channels_last).chunk(len(group))
                torch._foreach_mul_(group, 1 - rate * self.DECAY)
                torch._foreach_add_(group, steps, alpha=-rate)
