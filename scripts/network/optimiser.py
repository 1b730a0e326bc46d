"""The optimiser: Muon for the inner matrices and Adam for the rest, on one vector of all the parameters.

Muon is momentum whose step is made orthogonal, so that every direction of a matrix learns at one rate. PyTorch's own
always works in bfloat16, which most CPUs only emulate, at many times the cost.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from .model import Network

MOMENTUM, VARIANCE_MOMENTUM = 0.95, 0.99
WEIGHT_DECAY = 0.04
#: A polynomial that, applied a few times, takes every singular value near to 1.
NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
ROUNDS = 4
#: The largest size of a parameter whose integer fits the network's file.
MAX_WEIGHT = 7.99


def _orthogonal(matrix: Tensor) -> Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    linear, cubic, quintic = NEWTON_SCHULZ
    matrix = matrix / (torch.linalg.vector_norm(matrix) + 1e-12)
    for _ in range(ROUNDS):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic), matrix, beta=linear)
    return matrix


class Optimiser:
    """It changes its tensors in place, as a CUDA graph requires. A symmetric model stays so."""

    def __init__(self, model: Network) -> None:
        self.parameters = dict(model.named_parameters())
        #: The model's parameters are views of this.
        self.vector = nn.utils.parameters_to_vector(model.parameters()).detach()
        nn.utils.vector_to_parameters(self.vector, model.parameters())
        self.tie = model.tie() if model.is_symmetric() else None
        self.velocity, self.variance = torch.zeros_like(self.vector), torch.zeros_like(self.vector)

    def step(self, gradients: Sequence[Tensor], rate: Tensor) -> None:
        gradient = torch.cat([part.ravel() for part in gradients])
        if self.tie:
            gradient = self.tie.mean(gradient)
        self.velocity.lerp_(gradient, 1 - MOMENTUM)
        self.variance.lerp_(gradient.square(), 1 - VARIANCE_MOMENTUM)
        direction = self.velocity / (self.variance.sqrt() + 1e-10)

        sizes = [parameter.numel() for parameter in self.parameters.values()]
        parts = zip(
            torch.split(direction, sizes), torch.split(gradient.lerp(self.velocity, MOMENTUM), sizes), strict=True
        )
        for (name, weight), (part, momentum) in zip(self.parameters.items(), parts, strict=True):
            if weight.dim() == 2 and name != "out.weight":
                # The scale makes the step as large on average as Adam's.
                scale = 0.2 * max(weight.shape) ** 0.5
                update = _orthogonal(momentum.view_as(weight))
                torch.add(WEIGHT_DECAY * weight.detach(), update, alpha=scale, out=part.view_as(weight))

        moved = (self.vector - rate * direction).clamp(-MAX_WEIGHT, MAX_WEIGHT)
        # Rounding would part the tied weights.
        self.vector.copy_(self.tie.spread(moved) if self.tie else moved)
