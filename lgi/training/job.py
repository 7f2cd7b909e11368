"""A training job: one setup and a block of seeds, in one process so that start-up is paid once."""

import platform
import time
from collections.abc import Callable
from dataclasses import asdict, replace
from importlib.metadata import version
from threading import Event

import torch

from lgi import __version__
from lgi.datasets.arrays import load_arrays
from lgi.datasets.fixed_graphs import fixed_edges
from lgi.datasets.molecules import MoleculeData
from lgi.datasets.nodes import NodeData
from lgi.datasets.subgraphs import Batches, MappedGraph
from lgi.errors import InputError
from lgi.inference.stored_model import StoredModel
from lgi.records import Record, write_record
from lgi.runs import Setup, model_path
from lgi.sampling.neighbors import choose_backend
from lgi.settings import LINKS, MOLECULES, SUBGRAPHS
from lgi.training.checkpoints import Checkpoint, StoppedError
from lgi.training.gated_learner import GatedLearner
from lgi.training.learner import SECONDS_BETWEEN_REPORTS
from lgi.training.learners import Task
from lgi.training.molecule_task import TASKS
from lgi.training.subgraph_task import SubgraphTask
from lgi.training.task import LinkTask, NodeTask
from lgi.training.trainer import train


def choose_device(name: str) -> torch.device:
    if name == "cuda" and not torch.cuda.is_available():
        raise InputError("device=cuda was asked for, but torch finds no CUDA device; use device=cpu or device=auto")
    return torch.device("cuda" if name != "cpu" and torch.cuda.is_available() else "cpu")


def device_name(device: torch.device) -> str:
    return f"cuda ({torch.cuda.get_device_name(device)})" if device.type == "cuda" else "cpu"


def run_seeds(
    setup: Setup, seeds: list[int], device: torch.device, checkpoint_seconds: float, stop: Event, only_this_code: bool
) -> None:
    """Once `stop` is set, this saves a checkpoint and raises StoppedError."""
    settings = setup.settings
    torch.set_flush_denormal(True)  # weight decay breeds subnormal numbers, which are slow
    make_task, data_hash = _open_data(setup, device)
    versions = {name: version(name) for name in ("torch", "torch-geometric", "numba", "numpy")}
    for seed in seeds:
        if stop.is_set():
            raise StoppedError
        label = f"{setup.dataset} {setup.model.name} seed {seed} on {device.type}"
        split = seed % setup.splits
        checkpoint = Checkpoint(setup.checkpoint_path(seed), checkpoint_seconds, stop, only_this_code=only_this_code)
        result, history, learner = train(
            make_task(split, seed), setup.model, settings, seed, _reporter(label, settings.epochs), checkpoint
        )
        latent = setup.model.signature or result.latent_homophily is not None
        record = Record(
            dataset=setup.dataset,
            model=setup.model.name,
            seed=seed,
            split=split,
            result=result,
            settings=asdict(settings),
            layers=[f"{name} {list(parameter.shape)}" for name, parameter in learner.network.named_parameters()],
            data_hash=data_hash,
            source=checkpoint.source,
            versions=versions | {"lgi": __version__, "python": platform.python_version()},
            device=device_name(device),
            backend=choose_backend(settings.backend, device) if latent else None,
            threads=torch.get_num_threads(),
        )
        if isinstance(learner, GatedLearner) and result.status == "ok":
            StoredModel.of(learner).save(model_path(setup.run_id(seed)))
        write_record(setup.record_path(seed), record, history)
        checkpoint.path.unlink(missing_ok=True)
        outcome = f"validation {result.val_score:.3f}" if result.status == "ok" else result.message
        print(f"{label}: {result.status}, {outcome}, {result.epochs_run} epochs in {result.seconds:.1f} s", flush=True)


def _open_data(setup: Setup, device: torch.device) -> tuple[Callable[[int, int], Task], str]:
    """A function from a split and a seed to its task, and the data's hash."""
    settings = setup.settings
    if setup.task == MOLECULES:
        molecules = MoleculeData.load(setup.data_path)
        return lambda split, seed: TASKS[setup.metric](molecules, split, settings, device), molecules.content_hash()
    if setup.task == SUBGRAPHS:
        graph = MappedGraph.open(setup.mapped_path)

        def subgraph_task(split: int, seed: int) -> SubgraphTask:
            batches = Batches(graph, setup.batching(split), setup.subgraphs_path(split))
            return SubgraphTask(batches, settings, device, uses_graph=setup.model.needs_graph)

        return subgraph_task, str(graph.data_hash)
    data = NodeData.load(setup.data_path)

    def node_task(split: int, seed: int) -> Task:
        files = [load_arrays(each.path(setup.data_path)) for each in setup.derivations(split)]
        derived = {name: array for arrays in files for name, array in arrays.items()}
        if settings.protocol == LINKS:
            return LinkTask(data, split, settings, device, derived)
        kind = setup.model.fixed_graph
        given = replace(data, edge_index=fixed_edges(kind, data, settings, split, seed)) if kind else data
        return NodeTask(given, split, settings, device, setup.metric, derived)

    return node_task, data.content_hash()


def _reporter(label: str, epochs: int) -> Callable[[int], None]:
    last = time.monotonic()

    def report(epoch: int) -> None:
        nonlocal last
        if time.monotonic() - last > SECONDS_BETWEEN_REPORTS:
            last = time.monotonic()
            print(f"{label}: epoch {epoch} of {epochs}", flush=True)

    return report
