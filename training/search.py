"""The teacher's search of many positions at once."""

import torch
from torch import Tensor

from games import Board, Evaluate, Opinion, allowed_only, gumbel
from learning import Lesson

EDGES = 12
# The logits that one unit of value is worth, and the share of the old logits that a policy target keeps.
WEIGHT, KEEP = 10.0, 0.85


class Search:
    def __init__(self, board: Board, playouts: int) -> None:
        self.board, self.kernels, self.playouts = board, board.compile("search", EDGES=EDGES), playouts
        self.node_size = self.kernels.size("node_size")

    def run(self, evaluate: Evaluate, positions: Tensor) -> tuple[Tensor, Lesson, Opinion]:
        """The points to play, what the search has found, and what was thought before. The positions must be open."""
        trees = positions.new_zeros(len(positions), self.playouts + 1, self.node_size)

        def launch(name: str, *arguments: Tensor | float) -> None:
            self.kernels.launch(name, len(trees), trees, self.playouts + 1, *arguments)

        root = evaluate(positions)
        scores, points = (root.logits + gumbel(root.logits)).topk(EDGES)
        launch("plant", positions, points, scores, root.value())
        leaves = positions.clone()
        for playout in range(self.playouts):
            launch("descend", playout, WEIGHT, leaves)
            leaf = evaluate(leaves)
            priors, points = leaf.logits.log_softmax(1).topk(EDGES)
            launch("ascend", playout, points, priors.exp(), leaf.value())
        worths = torch.full_like(root.logits, torch.nan)
        chosen = points.new_zeros(len(positions))
        launch("harvest", WEIGHT, worths, chosen)
        unseen, worths = worths.isnan(), worths.nan_to_num(0)

        def mean(logits: Tensor) -> Tensor:
            return (logits.masked_fill(unseen, -torch.inf).softmax(1) * worths).sum(1).clamp(-1, 1)

        improved = KEEP * root.logits + WEIGHT * torch.where(unseen, mean(root.logits)[:, None] - 0.15, worths)
        policy = allowed_only(improved, positions).softmax(1)
        attacks = self.board.attacks(positions)
        has_vcf = attacks >= 0
        chosen = torch.where(has_vcf, attacks, chosen)
        # The search may know other wins.
        share = has_vcf[:, None] / 2
        policy = (policy * (1 - share)).scatter_add_(1, chosen[:, None], share)
        value = mean(root.logits + 2 * WEIGHT * worths).masked_fill(has_vcf, 1)
        return chosen, Lesson(positions, policy, value, root.draw.sigmoid() * ~has_vcf), root
