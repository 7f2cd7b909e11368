"""Adam on one vector. `torch.optim.Adam` does the same, but imports the compiler, which costs each job seconds."""

import torch
from torch import Tensor
from torch.optim.adam import adam

BETAS, EPSILON = (0.9, 0.999), 1e-8


class Adam:
    def __init__(
        self, weights: Tensor, lr: float, weight_decay: float, *, decoupled: bool = False, warmup_steps: int = 0
    ) -> None:
        self._weights = weights
        self.lr = lr
        self._weight_decay = weight_decay
        self._decoupled = decoupled
        self._warmup_steps = warmup_steps
        self.state = {
            "step": weights.new_zeros(()),
            "exp_avg": torch.zeros_like(weights),
            "exp_avg_sq": torch.zeros_like(weights),
        }

    def _rate(self, step: float) -> float:
        """The learning rate of a step, counted from 1."""
        return self.lr * min(1, step / self._warmup_steps) if self._warmup_steps else self.lr

    def step(self, gradient: Tensor) -> None:
        # Reading the count would make a GPU wait, so only a warm-up does.
        rate = self._rate(self.state["step"].item() + 1) if self._warmup_steps else self.lr
        adam(
            params=[self._weights],
            grads=[gradient],
            exp_avgs=[self.state["exp_avg"]],
            exp_avg_sqs=[self.state["exp_avg_sq"]],
            max_exp_avg_sqs=[],
            state_steps=[self.state["step"]],
            fused=True,
            capturable=self._weights.is_cuda,
            amsgrad=False,
            beta1=BETAS[0],
            beta2=BETAS[1],
            lr=rate,
            decoupled_weight_decay=self._decoupled,
            weight_decay=self._weight_decay,
            eps=EPSILON,
            maximize=False,
        )
