"""A network's tensors as views of one vector, so that an optimiser's step or a snapshot is one operation."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils import parameters_to_vector, vector_to_parameters


class FlatWeights:
    """A network's weights as one vector: the trained parameters, and then the other float32 tensors of its state."""

    def __init__(self, network: nn.Module, device: torch.device) -> None:
        trained = {name: tensor for name, tensor in network.named_parameters() if tensor.requires_grad}
        stored = network.state_dict().keys() - trained.keys()
        tensors = [*network.named_parameters(), *network.named_buffers()]
        untrained = {name: tensor for name, tensor in tensors if name in stored}
        flat = trained | {name: tensor for name, tensor in untrained.items() if tensor.dtype == torch.float32}
        self.others = {name: tensor for name, tensor in untrained.items() if name not in flat}  # such as counters
        self.parameters = list(trained.values())
        self.vector = parameters_to_vector(flat.values()).detach() if flat else torch.empty(0, device=device)
        vector_to_parameters(self.vector, flat.values())
        self.trained = self.vector[: sum(tensor.numel() for tensor in self.parameters)]
        self._shapes = {name: tensor.shape for name, tensor in flat.items()}

    def by_name(self, vector: Tensor) -> Mapping[str, Tensor]:
        """Split a vector that has the layout of `self.vector` or `self.trained` into named views."""
        views, start = {}, 0
        for name, shape in self._shapes.items():
            if start < len(vector):
                views[name] = vector[start : start + shape.numel()].view(shape)
            start += shape.numel()
        return views


def stored_state(network: nn.Module) -> dict[str, np.ndarray]:
    """The dense tensors of a network's state, as arrays. NumPy has no bfloat16, so that is widened."""
    return {
        name: (value.float() if value.dtype == torch.bfloat16 else value).numpy(force=True)
        for name, value in network.state_dict().items()
        if isinstance(value, Tensor) and value.layout == torch.strided
    }
