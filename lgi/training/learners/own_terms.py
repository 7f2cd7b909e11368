"""The loss and the scalars that a `Prediction` may bring."""

import inspect
from collections.abc import Callable, Mapping
from numbers import Real

import torch
from torch import Tensor, nn

from lgi.errors import InputError
from lgi.training.runs.metrics import OWN
from lgi.training.tasks.base import Batch, Scalar


def own_loss(loss: Callable[..., Tensor], outputs: Tensor, batch: Batch) -> Tensor:
    """Call a model's loss on a training batch. It gets copies of the targets, which later epochs use again."""
    extra = {}
    if "rows" in inspect.signature(loss.forward if isinstance(loss, nn.Module) else loss).parameters:
        extra["rows"] = torch.arange(len(outputs), device=outputs.device) if batch.rows is None else batch.rows.clone()
    value = loss(outputs, batch.y.clone(), **extra)
    if not isinstance(value, Tensor) or value.numel() != 1:
        raise InputError(f"its loss must return a tensor of one number, and returned {_kind(value)}")
    return value.reshape(())


def own_scalars(scalars: Mapping[str, Scalar], device: torch.device) -> dict[str, Scalar]:
    """Name a model's scalars as their curves are named, and copy them, as one may be a weight that is then updated."""
    for name, value in scalars.items():
        if not (value.numel() == 1 if isinstance(value, Tensor) else isinstance(value, Real)):
            raise InputError(f"its scalar {name!r} must be one number, and is {_kind(value)}")
    return {
        f"{OWN}{name}": torch.as_tensor(value).detach().to(device, torch.float32, copy=True).reshape(())
        for name, value in scalars.items()
    }


def require_same_scalars(earlier: set[str], now: set[str]) -> None:
    if differing := earlier ^ now:
        name = min(differing).removeprefix(OWN)
        raise InputError(f"its scalar {name!r} is missing from some passes; give it as NaN there")


def _kind(value: object) -> str:
    return f"a tensor of shape {list(value.shape)}" if isinstance(value, Tensor) else type(value).__name__
