"""`LatentConv` added to a strong GCN or MLP."""

import pytest
import torch
from graphs import communities, run


@pytest.mark.parametrize(("model", "layers"), [("GCN-LatentConv", 2), ("MLP-LatentConv", 1), ("MLP-LatentConv", 3)])
def test_a_dropped_unit_does_not_reach_the_output(model, layers):
    outcome = run(communities(), model, layers=layers, dropout=0.5, epochs=10)
    network, batch = outcome.network.train(), outcome.learner.task.whole
    hidden = []
    network.norms[0].register_forward_hook(lambda module, inputs, output: hidden.append(output))
    network.between.register_forward_hook(lambda module, inputs, output: hidden.append(output))

    outputs = network(batch.x, batch.graph).outputs
    before, after, *_ = hidden
    (gradient,) = torch.autograd.grad(outputs.square().sum(), before)
    assert gradient[after != 0].any()
    assert not gradient[after == 0].any()
