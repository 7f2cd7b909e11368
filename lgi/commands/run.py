"""`lgi run` and `lgi profile`: the packaged workflow, in the current folder."""

import os
import re
import shutil
import sys
from pathlib import Path
from typing import NoReturn

from lgi.commands.run_arguments import has_own_output, parse
from lgi.errors import InputError, one_line_errors
from lgi.storage.yaml_files import CONFIG, WORKFLOW_ROOT

SNAKEMAKE = [sys.executable, "-m", "snakemake", "--snakefile", str(WORKFLOW_ROOT / "Snakefile")]
_SETS_CORES = re.compile(r"-[cj](\d+|all)?|--(cores|jobs|profile|executor)(=.*)?")


def snakemake_command(arguments: list[str]) -> list[str]:
    resumed = ["--nolock", "--rerun-incomplete"] * ("--resume" in arguments)
    cores = [] if any(map(_SETS_CORES.fullmatch, arguments)) else ["--cores", "all"]
    return [*SNAKEMAKE, *resumed, *cores, *(argument for argument in arguments if argument != "--resume")]


def run(arguments: list[str]) -> NoReturn:
    os.environ["PWD"] = os.getcwd()  # the Snakefile reads it, and only a shell keeps it right
    command = snakemake_command([argument for argument in arguments if argument != "--verbose"])
    with one_line_errors():
        passed, options = parse(command[3:])  # What follows `python -m snakemake`.
        command[3:] = passed
        if "--verbose" in arguments or has_own_output(options):
            os.execv(sys.executable, command)
        from lgi.commands.launch import launch

        sys.exit(launch(command, options))


def copy_profile(folder: Path) -> None:
    target = folder / "config.yaml"
    if target.exists():
        raise InputError(f"{target} exists; name another folder")
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(CONFIG / "profiles" / "slurm" / "config.yaml", target)
    print(f"Put your partition and account in {target}, then: lgi run --profile {folder}")
