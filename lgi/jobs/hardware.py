"""Whether a workflow's jobs get a GPU, decided without importing torch."""

import re
import runpy
import subprocess
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from lgi.jobs.gpu_slots import visible_gpus


class Hardware(NamedTuple):
    gpus: int  # of a workstation; on a cluster, 1 if it has any
    reason: str


def workstation(device: str, *, own_torch: bool) -> Hardware:
    """`own_torch` says that jobs use this environment's torch."""
    if device == "cpu":
        return Hardware(0, "as asked")
    if own_torch and not _torch_is_built_for_gpus():
        return Hardware(0, "this build of torch has no CUDA")
    names = visible_gpus()
    return Hardware(len(names), f"visible GPUs: {', '.join(names)}" if names else "no CUDA device is visible")


def cluster(device: str) -> Hardware:
    if device != "auto":
        return Hardware(int(device == "cuda"), "as asked")
    try:
        offered = subprocess.run(["sinfo", "--noheader", "--format=%G"], capture_output=True, text=True).stdout
    except FileNotFoundError:
        return Hardware(0, "the scheduler is not Slurm")
    kinds = re.findall(r"\bgpu[^,(\s]*", offered)  # as in gpu:a100:4(S:0-1)
    return (
        Hardware(1, "Slurm lists GPUs")
        if any(not kind.endswith(":0") for kind in kinds)
        else Hardware(0, "Slurm lists no GPU")
    )


def _torch_is_built_for_gpus() -> bool:
    spec = find_spec("torch")
    if spec is None or spec.origin is None:
        return False
    build = runpy.run_path(str(Path(spec.origin).with_name("version.py")))
    return bool(build["cuda"] or build["hip"])
