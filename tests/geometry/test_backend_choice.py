"""Which backend a device gets, and draws on the host for tensors of a simulated device."""

import pytest
import torch
from second_device import second_device

from lgi import DDGM, ProductManifold, knn, sample_neighbors
from lgi.geometry.sampling import backends

CUDA = torch.device("cuda")


@pytest.mark.parametrize(
    ("capability", "hip", "expected"),
    [
        ((6, 0), None, "tree"),
        ((7, 0), None, "tree"),
        ((7, 5), None, "tree"),
        ((8, 0), None, "triton"),
        ((9, 0), "6.2", "tree"),
    ],
    ids=["P100", "V100", "T4", "A100", "AMD"],
)
def test_a_gpu_without_triton_draws_on_the_host(capability, hip, expected, monkeypatch):
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda device: capability)
    monkeypatch.setattr(torch.version, "hip", hip)
    monkeypatch.setattr(backends, "_triton_starts", lambda: True)
    assert backends.choose_backend("auto", CUDA) == expected
    assert backends.choose_backend("dense", CUDA) == "dense"


@pytest.mark.skipif(torch.cuda.is_available(), reason="Triton can start here")
def test_a_gpu_on_which_triton_cannot_start_draws_on_the_host_after_one_warning(monkeypatch, request):
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda device: (9, 0))
    request.addfinalizer(backends._triton_starts.cache_clear)
    with pytest.warns(UserWarning, match="Triton .* Drawing on the CPU") as caught:
        assert [backends.choose_backend("auto", CUDA) for _ in range(2)] == ["tree"] * 2
    assert len(caught) == 1


def test_a_device_gets_the_hosts_draws():
    def draws(device):
        generator = torch.Generator().manual_seed(0)
        z, batch = torch.randn(600, 12, generator=generator), torch.randint(3, (600,), generator=generator)
        z, batch, manifold = z.to(device), batch.to(device), ProductManifold("EHS").to(device)
        return sample_neighbors(z, manifold, 5, 8.0, 1, batch), knn(z, z[:50], 3, batch, batch[:50])

    expected = [each.tolist() for each in draws("cpu")]
    with second_device() as device:
        drawn = draws(device)
        assert [each.device for each in drawn] == [device] * 2
        assert [each.tolist() for each in drawn] == expected


@pytest.mark.parametrize("broken", ["output.bias", "log_temperature", "manifold.scale_logits"])
@pytest.mark.parametrize("batched", [False, True])
def test_unchecked_nan_from_a_device_shows_in_the_log_probabilities(broken, batched):
    with second_device() as device:
        layer = DDGM(4, check_finite=False).to(device)
        layer.get_parameter(broken).data.fill_(torch.nan)
        batch = torch.arange(600, device=device) % 2 if batched else None
        graph = layer(torch.randn(600, 4, device=device), batch=batch)
        assert graph.log_prob.isnan().all()
        assert ((graph.neighbors >= 0) & (graph.neighbors < 600)).all()
