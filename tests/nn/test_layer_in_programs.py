"""The public layer, wherever people put a torch layer."""

import io

import pytest
import torch

from lgi import DDGM, ProductManifold, build_network, graph_loss, sample_neighbors

RING = torch.stack([torch.arange(40), torch.arange(40).roll(1)])
BATCH = torch.tensor([0] * 3 + [1] * 37)


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def gradients(layer, graph):
    return torch.autograd.grad(graph_loss(graph, torch.ones(len(graph.neighbors))), list(layer.parameters()))


@pytest.mark.parametrize("inputs", [(), (RING, BATCH)], ids=["points", "graphs"])
def test_a_compiled_layer_is_one_graph_with_the_same_draws_and_gradients(inputs):
    layer, x = DDGM(6, "HS"), torch.randn(40, 6)
    compiled = torch.compile(layer, backend="aot_eager", fullgraph=True)(x, *inputs, seed=3)
    plain = layer(x, *inputs, seed=3)
    assert torch.equal(compiled.edge_index, plain.edge_index)
    torch.testing.assert_close(gradients(layer, compiled), gradients(layer, plain), rtol=1e-3, atol=1e-4)


def test_compiled_sampling_follows_its_seed_and_size_and_still_checks_its_input():
    manifold = ProductManifold("EH")
    compiled = torch.compile(sample_neighbors, backend="eager", fullgraph=True)
    for seed, nodes in enumerate([30, 31, 32], start=2):
        z = torch.randn(nodes, 8)
        assert torch.equal(compiled(z, manifold, 3, 1.0, seed), sample_neighbors(z, manifold, 3, 1.0, seed))
    with pytest.raises(ValueError, match="z must be finite"):
        compiled(z / 0, manifold, 3, 1.0, 5)


def test_the_operator_keeps_torchs_rules():
    sample_neighbors(torch.randn(9, 4), ProductManifold("H"))
    law = ("H", torch.tensor([0.5]), torch.tensor(2.0), False)
    arguments = (torch.randn(40, 4), *law, 3, torch.tensor(1), BATCH, "auto", False, True)
    torch.library.opcheck(torch.ops.lgi.sample_neighbors, arguments, test_utils=("test_schema", "test_faketensor"))


def test_an_exported_layer_draws_fresh_graphs():
    class Edges(DDGM):
        def forward(self, x):
            return super().forward(x).edge_index

    layer, x = Edges(6, "E", log_temperature=0), torch.randn(40, 6)
    exported = torch.export.export(layer, (x,)).module()
    torch.manual_seed(1)
    drawn = [exported(x), exported(x)]
    torch.manual_seed(1)
    assert [torch.equal(each, layer(x)) for each in drawn] == [True, True]
    assert not torch.equal(*drawn)


@pytest.mark.parametrize("backend", ["tree", "dense"])
@pytest.mark.parametrize("by_default", [False, True])
@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float64], ids=str)
def test_any_precision_draws_as_float32_does_from_the_same_points(dtype, by_default, backend, request):
    if by_default:
        torch.set_default_dtype(dtype)
        request.addfinalizer(lambda: torch.set_default_dtype(torch.float32))
    layer = DDGM(6, backend=backend, sample_in_eval=False).to(dtype)
    graph = layer(torch.randn(40, 6, dtype=dtype), RING, seed=1)
    assert all(each.isfinite().all() and each.any() for each in gradients(layer, graph))
    assert layer.eval()(torch.randn(40, 6, dtype=dtype)).log_prob.isfinite().all()
    torch.set_default_dtype(torch.float32)
    points, temperature = graph.embedding.float(), layer.temperature.item()
    assert torch.equal(
        graph.neighbors, sample_neighbors(points, ProductManifold("EHS"), 5, temperature, 1, None, backend)
    )


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64], ids=str)
def test_a_whole_network_trains_under_a_default_of_float64(dtype, request):
    torch.set_default_dtype(torch.float64)
    request.addfinalizer(lambda: torch.set_default_dtype(torch.float32))
    network = build_network("GCN-dDGM-EH", 6, 2).to(dtype)
    outputs = network(torch.randn(40, 6, dtype=dtype), RING)[0]
    outputs.sum().backward()
    assert outputs.dtype == dtype


def test_autocast():
    layer = DDGM(6)
    with torch.autocast("cpu"):
        graph = layer(torch.randn(40, 6), RING)
    assert all(each.isfinite().all() for each in gradients(layer, graph))


@pytest.mark.parametrize("edges", [None, RING], ids=["points", "graph"])
@pytest.mark.parametrize("kind", ["GCN", "GAT", "GATv2"])
def test_a_lazy_layer_takes_its_width_from_an_input_or_a_state(kind, edges):
    lazy, x = DDGM(-1, layer=kind), torch.randn(40, 7)
    lazy.reset_parameters()
    drawn = lazy(x, edges, seed=0)
    for other in (DDGM(7, layer=kind), DDGM(-1, layer=kind)):
        other.load_state_dict(lazy.state_dict())
        torch.testing.assert_close(other(x, edges, seed=0).embedding, drawn.embedding)
    assert drawn.embedding.std(dim=0).min() > 0


@pytest.mark.parametrize("strict", [True, False])
@pytest.mark.parametrize(("saved", "loading"), [("S", "H"), ("EH", "HE")])
def test_the_state_of_other_spaces_is_refused(saved, loading, strict):
    file = io.BytesIO()
    torch.save({name: value.half() for name, value in torch.nn.Sequential(DDGM(6, saved)).state_dict().items()}, file)
    state = torch.load(io.BytesIO(file.getvalue()))
    torch.nn.Sequential(DDGM(6, saved)).load_state_dict(state)
    with pytest.raises(RuntimeError, match=f"0.manifold is for {saved}, but this is {loading}"):
        torch.nn.Sequential(DDGM(6, loading)).load_state_dict(state, strict=strict)


def test_a_state_of_the_first_release_loads():
    names = ["log_temperature", "manifold.scale_logits", "hidden.bias", "hidden.lin.weight", "output.bias"]
    saved, layer, x = DDGM(6, "S", scale=0.2), DDGM(6, "S"), torch.randn(40, 6)
    state = {name: saved.get_parameter(name) for name in [*names, "output.lin.weight"]}
    layer.load_state_dict(state)
    assert torch.equal(layer(x, seed=0).log_prob, saved(x, seed=0).log_prob)
    assert len(state) == 6
