"""The public layers under the tools that torch offers for any module."""

import copy
import pickle

import pytest
import torch
from torch import distributed, nn
from torch.func import functional_call, grad
from torch.optim.swa_utils import AveragedModel
from torch.testing import assert_close
from torch.utils.checkpoint import checkpoint

from lgi import DDGM, LatentConv

BATCH = torch.tensor([0] * 30 + [1] * 3 + [2] + [3] * 16)


class WithDdgm(nn.Module):
    def __init__(self):
        super().__init__()
        self.ddgm, self.linear = DDGM(5), nn.Linear(5, 4)

    def forward(self, x, batch):
        graph = self.ddgm(x, batch=batch, seed=0)
        return (self.linear(x)[graph.neighbors] * graph.neighbor_weight[..., None]).mean(dim=1)


class WithPos(LatentConv):
    def forward(self, x, batch):
        return super().forward(x, batch, pos=x[:, :2])


LAYERS = {"flat": lambda: LatentConv(5, 4), "curved": lambda: WithPos(5, 4, signature="EHS", dim=2), "DDGM": WithDdgm}


@pytest.fixture(params=LAYERS)
def layer(request):
    torch.manual_seed(0)
    return LAYERS[request.param]()


@pytest.fixture
def x():
    return 3 * torch.randn(len(BATCH), 5, generator=torch.Generator().manual_seed(1)) + 1


def gradients(layer, out):
    return torch.autograd.grad(out.square().mean(), list(layer.parameters()))


def test_pickles_states_and_averages_answer_as_the_layer_does(layer, x):
    fresh, averages = copy.deepcopy(layer), [AveragedModel(layer, use_buffers=each) for each in (False, True)]
    layer(x, BATCH)
    fresh.load_state_dict(layer.state_dict())
    for average in 2 * averages:
        average.update_parameters(layer)
    for other in (fresh, pickle.loads(pickle.dumps(layer)), *averages):
        assert_close(other.eval()(x, BATCH), layer.eval()(x, BATCH))


@pytest.mark.parametrize("training", [True, False])
def test_func_grad_is_autograds(layer, x, training):
    parameters = dict(layer.train(training).named_parameters())
    found = grad(lambda values: functional_call(layer, values, (x, BATCH)).square().mean())(parameters)
    assert_close(tuple(found.values()), gradients(layer, layer(x, BATCH)), atol=1e-4, rtol=1e-3)


@pytest.mark.parametrize("reentrant", [True, False])
def test_checkpointing_keeps_the_gradients(layer, x, reentrant):
    checkpoint(layer, x.requires_grad_(), BATCH, use_reentrant=reentrant).square().mean().backward()
    assert_close(tuple(each.grad for each in layer.parameters()), gradients(layer, layer(x, BATCH)))


def test_data_parallel_training_leaves_no_parameter_unused(layer, x):
    distributed.init_process_group("gloo", store=distributed.HashStore(), rank=0, world_size=1)
    try:
        parallel = nn.parallel.DistributedDataParallel(layer)
        for _ in range(2):
            layer.zero_grad()
            parallel(x, BATCH).square().mean().backward()
    finally:
        distributed.destroy_process_group()
    assert_close(tuple(each.grad for each in layer.parameters()), gradients(layer, layer(x, BATCH)))


@pytest.mark.slow
def test_compiled_training_is_one_graph_with_the_same_gradients_and_state(layer, x):
    torch.compiler.reset()
    plain = copy.deepcopy(layer)
    found = gradients(layer, torch.compile(layer, fullgraph=True, backend="aot_eager")(x, BATCH))
    assert_close(found, gradients(plain, plain(x, BATCH)), atol=1e-4, rtol=1e-3)
    assert_close(layer.state_dict(), plain.state_dict(), atol=1e-4, rtol=1e-3)


@pytest.mark.slow
def test_an_exported_layer_takes_any_number_of_points(layer, x):
    layer(x, BATCH)
    points = torch.export.Dim("points")
    program = torch.export.export(layer.eval(), (x, BATCH), dynamic_shapes=({0: points}, {0: points})).module()
    assert_close(program(x[5:], BATCH[5:]), layer(x[5:], BATCH[5:]), atol=1e-4, rtol=1e-3)


@pytest.mark.parametrize("precision", ["autocast", torch.float64, torch.bfloat16], ids=str)
def test_other_precisions_train(layer, x, precision):
    wanted = copy.deepcopy(layer)(x, BATCH)
    if precision != "autocast":
        layer, x = layer.to(precision), x.to(precision)
    with torch.autocast("cpu", enabled=precision == "autocast"):
        out = layer(x, BATCH)
    assert all(each.isfinite().all() for each in gradients(layer, out))
    assert (out - wanted).abs().median() < 0.05


@pytest.mark.gpu
def test_a_gpu_gives_the_same_convolution(x):
    layer = LatentConv(5, 4, signature="EHS", dim=2)
    on_gpu = copy.deepcopy(layer).cuda()
    found = gradients(on_gpu, on_gpu(x.cuda(), BATCH.cuda()))
    assert_close(found, gradients(layer, layer(x, BATCH)), atol=1e-4, rtol=1e-3, check_device=False)
