"""Muon: momentum whose step is made orthogonal, so that every direction of a matrix learns at one rate.

PyTorch's own always works in bfloat16, which most CPUs only emulate, at many times the cost.
"""

import torch
from torch import Tensor

MOMENTUM = 0.95
#: A polynomial that, applied a few times, takes every singular value near to 1.
NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
ROUNDS = 4


def _orthogonal(matrix: Tensor) -> Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    linear, cubic, quintic = NEWTON_SCHULZ
    matrix = matrix / (matrix.square().sum().sqrt() + 1e-12)
    for _ in range(ROUNDS):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic), matrix, beta=linear)
    return matrix


def step(weight: Tensor, velocity: Tensor, rate: float, decay: float) -> None:
    """Moves a matrix by its gradient, as far on average as AdamW would at the same rate."""
    if weight.grad is None:
        return
    velocity.lerp_(weight.grad, 1 - MOMENTUM)
    direction = _orthogonal(weight.grad.lerp(velocity, MOMENTUM))
    weight.detach().mul_(1 - rate * decay).sub_(direction, alpha=rate * 0.2 * max(weight.shape) ** 0.5)
