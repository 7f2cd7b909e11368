"""The checks of `lgi doctor` on one machine. Each returns what it found, or raises InputError with what to do."""

import os
import platform
import shutil
import tempfile
import time
import warnings
from collections.abc import Callable
from contextlib import chdir, redirect_stdout
from importlib.metadata import version
from importlib.util import find_spec
from io import StringIO
from pathlib import Path
from threading import Event

import torch
from scipy import stats

from lgi import ProductManifold, __version__, sample_neighbors
from lgi.data.catalogue import catalogue
from lgi.data.preparation import prepare
from lgi.errors import InputError
from lgi.geometry.sampling.backends import choose_backend, triton_supports, why_no_triton
from lgi.methods.names import parse_model
from lgi.pipeline.runs.training import run_seeds
from lgi.pipeline.study.experiments import make_setup
from lgi.training.cards import listed_cards
from lgi.training.devices import choose_device, device_name, why_no_cuda
from lgi.training.runs.records import read_record

_OPTIONAL = {
    "gensim": "the -GW models",
    "pymetis": "the setting `parts`",
    "openpyxl": "Excel files",
    "anndata": "h5ad files",
    "pyarrow": "Parquet files",
    "pykeops": "the keops backend",
}
_POINTS, _GRAPHS, _TEMPERATURE, _SIGNIFICANCE = 40, 400, 4.0, 1e-6
_LEAST_ACCURACY = 0.85  # The largest class of breast-cancer holds 63 % of its rows.
_REINSTALL = "Reinstall lgi with the versions of envs/requirements.txt"


class _MinorError(Exception):
    """A finding that costs speed or a feature, and breaks nothing else."""


def check_installation(device: str) -> bool:
    """Print a line for each check, and return whether none failed."""
    return all(_Checks(device).run())


class _Checks:
    def __init__(self, device: str) -> None:
        self._asked, self._device = device, torch.device("cpu")

    def run(self) -> list[bool]:
        """Run each check, and return whether it passed. After a failure of the device, the others run on the CPU."""
        checks = {
            "Versions": _versions,
            "PyG": _pyg,
            "Device": self._choose_device,
            "Compiler": self._compiler,
            "Caches": self._caches,
            "Packages": _optional_packages,
            "Sampler": self._sampler,
            "Training": self._training,
        }
        return [_show(name, check) for name, check in checks.items()]

    def _choose_device(self) -> str:
        self._device, card = choose_device(self._asked), next(iter(listed_cards()), None)
        if self._device.type == "cuda":
            return f"{device_name(self._device)}, driver {card.driver if card else 'unknown'}"
        if self._asked == "auto" and card and os.environ.get("CUDA_VISIBLE_DEVICES") not in ("", "-1"):
            raise InputError(f"{why_no_cuda()}, or use device=cpu")
        return "cpu" if self._asked == "cpu" else "cpu, as no GPU is visible"

    def _compiler(self) -> str:
        if triton_supports(self._device):
            if reason := why_no_triton():
                raise _MinorError(f"{reason}. Until then, graphs are drawn on the CPU, which is slower")
            return "Triton starts"
        if find_spec("pykeops") and not shutil.which(os.environ.get("CXX", "g++")):
            raise _MinorError("the keops backend needs a C++ compiler. Install g++, or name one in CXX")
        return "none is needed on this device"

    def _caches(self) -> str:
        numba = [Path(__file__).parents[1], Path(os.environ.get("XDG_CACHE_HOME", "~/.cache"))]
        caches = {"NUMBA_CACHE_DIR": numba}
        if triton_supports(self._device):
            caches["TRITON_CACHE_DIR"] = [Path(os.environ.get("TRITON_HOME", "~"), ".triton")]
        found = []
        for variable, defaults in caches.items():
            places = [Path(os.environ[variable])] if os.environ.get(variable) else defaults
            if (place := next(filter(_is_writable, map(Path.expanduser, places)), None)) is None:
                raise _MinorError(f"{places[-1]} is not writable, so each job compiles anew. Set {variable}")
            found.append(str(place))
        return f"compiled kernels are kept under {' and '.join(found)}"

    def _sampler(self) -> str:
        """Compare each point's first neighbour, in many copies of one graph, with the exact probabilities."""
        manifold = ProductManifold("EHS")
        z = 0.5 * torch.randn(_POINTS, 12, generator=torch.Generator().manual_seed(0))
        distances = torch.stack([manifold.distance(point, z.double()) for point in z.double()]).detach()
        probabilities, order = (-_TEMPERATURE * distances).fill_diagonal_(-torch.inf).softmax(dim=1).sort(dim=1)
        copies, graphs = z.repeat(_GRAPHS, 1), torch.arange(_GRAPHS).repeat_interleave(_POINTS)
        drawn = sample_neighbors(
            copies.to(self._device), manifold.to(self._device), 5, _TEMPERATURE, batch=graphs.to(self._device)
        )
        # Draws are counted by their rank in distance. Rank 0 is the point itself, which must never be drawn.
        ranks = order.argsort(dim=1)[torch.arange(len(copies)) % _POINTS, drawn[:, 0].cpu() % _POINTS]
        observed, expected = ranks.bincount(minlength=_POINTS), _GRAPHS * probabilities.sum(dim=0)
        p_value = stats.chi2.sf(((observed - expected).square() / expected)[1:].sum().item(), _POINTS - 2)
        backend = f"the {choose_backend('auto', self._device)} backend on {self._device.type}"
        if p_value < _SIGNIFICANCE or observed[0]:
            raise InputError(f"{backend} draws from the wrong law. Set `backend: dense` in your study, and report this")
        return f"{len(copies):,} draws of {backend} follow the exact law (p = {p_value:.2f})"

    def _training(self) -> str:
        dataset = catalogue()["breast-cancer"]
        setup = make_setup(dataset, parse_model("GCN-dDGM*-EHS"), {"epochs": 40})
        with tempfile.TemporaryDirectory() as folder, chdir(folder), redirect_stdout(StringIO()):
            prepare(dataset, Path()).save(setup.data_path)
            run_seeds(setup, [0], self._device, 3600, Event())
            result = read_record(setup.record_path(0)).result
        run = f"{setup.model.name} on {self._device.type}"
        if result.val_score is None or result.val_score < _LEAST_ACCURACY:
            raise InputError(f"{run} learns nothing ({result.message or result.val_score}). {_REINSTALL}")
        return f"{run} validates at {result.val_score:.0%} on {dataset.name} after {result.epochs_run} epochs"


def _show(name: str, check: Callable[[], str]) -> bool:
    began = time.monotonic()
    try:
        with warnings.catch_warnings(action="ignore"):  # Each has a check of its own.
            outcome, text = "ok", check()
    except _MinorError as error:
        outcome, text = "note", str(error)
    except InputError as error:
        outcome, text = "FAILED", str(error)
    except Exception as error:  # A broken installation can raise anything, and the other checks should still run.
        outcome, text = "FAILED", f"{type(error).__name__}: {' '.join(str(error).split())[:300]}. {_REINSTALL}"
    seconds = time.monotonic() - began
    print(f"{outcome:7}{name:10}{text}" + (f" ({seconds:.0f} s)" if seconds >= 2 else ""), flush=True)
    return outcome != "FAILED"


def _versions() -> str:
    packages = ", ".join(f"{name} {version(name)}" for name in ("torch", "torch-geometric", "numba", "snakemake"))
    return f"lgi {__version__}, Python {platform.python_version()} on {platform.machine()}, {packages}"


def _pyg() -> str:
    """Import PyTorch Geometric, which the readers and the attention models need and the other checks do not."""
    from torch_geometric.datasets import KarateClub
    from torch_geometric.nn import GATConv

    graph = KarateClub()[0]
    GATConv(graph.num_features, 2)(graph.x, graph.edge_index).sum().backward()
    return "PyTorch Geometric loads a graph, and runs an attention layer on it"


def _optional_packages() -> str:
    missing = [f"{use} (pip install {name})" for name, use in _OPTIONAL.items() if find_spec(name) is None]
    if missing:
        raise _MinorError(f"all works but {', '.join(missing)}")
    return "all optional ones are installed"


def _is_writable(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return False
    return True
