"""Muon (Keller Jordan and others, 2024): momentum, with each matrix's update made nearly orthogonal.

PyTorch's own Muon always works in bfloat16, which most processors only emulate.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

MOMENTUM = 0.95
WEIGHT_DECAY = 0.05


def orthogonalise(matrix: Tensor) -> Tensor:
    """Bring every singular value near 1 by five Newton-Schulz steps."""
    if matrix.size(0) > matrix.size(1):
        return orthogonalise(matrix.T).T
    x: Tensor = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = x @ x.T
        x = 3.4445 * x + (2.0315 * gram @ gram - 4.775 * gram) @ x
    return x


class Muon:
    def __init__(self, matrices: Iterable[Tensor]) -> None:
        self.velocities = [(matrix, torch.zeros_like(matrix)) for matrix in matrices]

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for matrix, velocity in self.velocities:
            assert matrix.grad is not None
            velocity.lerp_(matrix.grad, 1 - MOMENTUM)
            # This scale gives the update about the size of Adam's, so that the two can share a rate.
            scale = 0.2 * max(matrix.shape) ** 0.5
            matrix.mul_(1 - rate * WEIGHT_DECAY).sub_(orthogonalise(matrix.grad.lerp(velocity, MOMENTUM)), alpha=rate * scale)
