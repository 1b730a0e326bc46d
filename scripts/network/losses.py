"""What training minimises. `cpu/gradient.cpp` has its derivative, and a test compares them."""

import math
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from .model import Network
from .samples import Batch

POLICY_WEIGHT = 0.005
DRAW_WEIGHT = 0.02
UNCERTAINTY_WEIGHT = 0.001
#: In measuring an error, no chance counts as smaller than this, and no error in logits as smaller than the next.
LOGIT_EPS, LEAST_ERROR = 0.01, 0.03


class Losses(NamedTuple):
    value: Tensor
    policy: Tensor
    draw: Tensor
    uncertainty: Tensor

    def total(self) -> Tensor:
        return (
            self.value + POLICY_WEIGHT * self.policy + DRAW_WEIGHT * self.draw + UNCERTAINTY_WEIGHT * self.uncertainty
        )

    def __str__(self) -> str:
        return ", ".join(f"{name} {loss.item():.5f}" for name, loss in self._asdict().items())


def losses(model: Network, batch: Batch) -> Losses:
    output = model(batch)
    expected = output.value.sigmoid()
    value = functional.mse_loss(expected, batch.label)
    logits = (output.policy + 50 * (batch.legal - 1)).float().log_softmax(dim=1)
    cross_entropy = -logits.gather(1, batch.best[:, None])[:, 0]
    drawn = 2 * torch.minimum(expected, 1 - expected).detach() * output.drawishness.sigmoid()
    draw = ((drawn - batch.drawn).square() * (batch.drawn >= 0)).mean()
    # A move matters most while the game is in the balance.
    weight = batch.undecided * (0.25 + 3 * batch.label * (1 - batch.label))
    # The likelihood of the error under a Laplace distribution, whose best scale is the mean error.
    error = (batch.label.logit(LOGIT_EPS) - expected.detach().logit(LOGIT_EPS)).abs() + LEAST_ERROR
    uncertainty = (error * torch.exp2(-output.uncertainty) + math.log(2) * output.uncertainty).mean()
    return Losses(value, (cross_entropy * weight).mean(), draw, uncertainty)
