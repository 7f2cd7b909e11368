"""What a training process does around its runs: take a GPU, and handle SIGTERM."""

import gc
import os
import signal
import sys
from collections.abc import Iterable
from importlib import import_module

from lgi.gc_tuning import freeze_objects
from lgi.pipeline.jobs.gpu_slots import reserve_gpu
from lgi.pipeline.jobs.job_logs import JOB_STOPPED
from lgi.pipeline.jobs.stopping import stop_request
from lgi.pipeline.runs.setups import Setup


def train_seeds(
    setup: Setup,
    seeds: Iterable[int],
    *,
    device: str,
    threads: int,
    jobs_per_gpu: int,
    checkpoint_seconds: float,
    keep_networks: bool = True,
    side_by_side: int = 1,
) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # the rule's shell ignores it, and as yet there is nothing to save
    with reserve_gpu(jobs_per_gpu):
        _import_trainer()
        import torch

        from lgi.pipeline.runs.training import run_seeds
        from lgi.training.checkpoints import StoppedError
        from lgi.training.devices import choose_device

        torch.set_num_threads(threads)
        chosen = choose_device(device)
        visible = os.environ.get("CUDA_VISIBLE_DEVICES", "not set")
        print(f"device={device} chose {chosen.type}; CUDA_VISIBLE_DEVICES is {visible}", flush=True)
        try:
            with stop_request() as stop:
                run_seeds(
                    setup,
                    seeds,
                    chosen,
                    checkpoint_seconds,
                    stop,
                    keep_networks=keep_networks,
                    side_by_side=side_by_side,
                )
        except StoppedError:
            print(f"{JOB_STOPPED}. The same command carries on from here.", flush=True)
            raise SystemExit(128 + signal.SIGTERM) from None


def _import_trainer() -> None:
    if "lgi.pipeline.runs.training" not in sys.modules:
        gc.disable()  # a quarter of the time of these imports would go into searching them for garbage
        import_module("lgi.pipeline.runs.training")
        freeze_objects()
        gc.enable()
