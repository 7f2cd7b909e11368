"""`lgi run` and `lgi profile`: the packaged workflow, in the current folder."""

import os
import re
import shutil
import sys
from pathlib import Path
from typing import NoReturn

from lgi.documents import CONFIG, WORKFLOW_ROOT
from lgi.errors import InputError

SNAKEMAKE = [sys.executable, "-m", "snakemake", "--snakefile", str(WORKFLOW_ROOT / "Snakefile")]
_SETS_CORES = re.compile(r"-[cj](\d+|all)?|--(cores|jobs|profile|executor)(=.*)?")


def snakemake_command(arguments: list[str]) -> list[str]:
    resumed = ["--nolock", "--rerun-incomplete"] * ("--resume" in arguments)
    cores = [] if any(map(_SETS_CORES.fullmatch, arguments)) else ["--cores", "all"]
    return [*SNAKEMAKE, *resumed, *cores, *(argument for argument in arguments if argument != "--resume")]


def run(arguments: list[str]) -> NoReturn:
    os.environ["PWD"] = os.getcwd()  # the Snakefile reads it, and only a shell keeps it right
    os.execv(sys.executable, snakemake_command(arguments))


def copy_profile(folder: Path) -> None:
    target = folder / "config.yaml"
    if target.exists():
        raise InputError(f"{target} exists; name another folder")
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(CONFIG / "profiles" / "slurm" / "config.yaml", target)
    print(f"Put your partition and account in {target}, then: lgi run --profile {folder}")
