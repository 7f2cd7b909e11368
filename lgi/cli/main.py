"""The command line. Each command imports what it needs when it runs."""

import argparse
import io
import os
import sys
from pathlib import Path
from typing import Any

from lgi import __version__
from lgi.errors import InputError, one_line_errors

_ON_A_STUDY = {
    "plan": "show the jobs, downloads and rough compute time that a study needs",
    "status": "show the runs done, failed and left, and the time left",
    "report": "write the report from the runs that have finished, without training and without raw data",
    "folds": "write a dataset's splits to a table, for use in your own code",
    "rerun": "train one run again",
    "record": "store a study's runs, tables and report compactly, in results/recorded and reports/recorded",
}
_STUDY = "the name of a built-in study, or the path of a study file; by default quickstart"


def main() -> None:
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]  # users' names, in any locale
    with one_line_errors():
        try:
            _dispatch()
        finally:
            sys.stdout.flush()  # A closed pipe shows only now if the output was short.


def _dispatch() -> None:
    from lgi.cli.geometry import geometry
    from lgi.cli.run import copy_profile, provide_a_cache, run

    if sys.argv[1:2] == ["run"] and not {"-h", "--help"} & set(sys.argv):
        run(sys.argv[2:])
    arguments = make_parser().parse_args()
    if _is_standard_output(getattr(arguments, "output", None)):
        sys.stdout = sys.stderr  # The messages must stay out of the table.
    if arguments.command == "profile":
        copy_profile(arguments.folder)
    elif arguments.command == "doctor":
        from lgi.cli.doctor import doctor

        if arguments.profile:
            provide_a_cache(Path())
        doctor(arguments)
    elif arguments.command == "geometry":
        geometry(arguments)
    elif arguments.command == "predict":
        from lgi.cli.predict import predict

        predict(arguments)
    elif arguments.command == "init":
        from lgi.cli.init import init

        init(arguments)
    elif arguments.command == "merge":
        from lgi.cli.merge import merge
        from lgi.pipeline.study.config import load_config

        other, typed_in = arguments.folder.absolute(), Path.cwd()
        _enter(arguments.directory)
        merge(other, load_config(_overrides(arguments.config), typed_in))
    else:
        _on_a_study(arguments)


def _is_standard_output(path: Path | None) -> bool:
    try:
        return path is not None and path.exists() and os.path.samestat(path.stat(), os.fstat(sys.stdout.fileno()))
    except io.UnsupportedOperation:  # The output is kept in memory, so it is no file.
        return False


def make_parser() -> argparse.ArgumentParser:
    from lgi.cli.geometry import describe_geometry

    parser = argparse.ArgumentParser("lgi", description="Latent graph inference on product manifolds.")
    parser.add_argument("--version", action="version", version=f"lgi {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    launch = commands.add_parser(
        "run",
        help="run a study, and write results/ and reports/ in the current folder",
        description="Other arguments go to Snakemake, as in: lgi run mine.yaml --cores 2 --config device=cpu",
    )
    launch.add_argument("study", nargs="?", help=_STUDY)
    launch.add_argument("--verbose", action="store_true", help="show Snakemake's own log in place of the progress")
    launch.add_argument(
        "--resume",
        action="store_true",
        help="carry on after a kill, where the old workflow cannot be shown to have ended",
    )
    for name, purpose in _ON_A_STUDY.items():
        command = commands.add_parser(name, help=purpose, description=purpose)
        if name not in ("rerun", "folds"):
            command.add_argument("study", nargs="?", help=_STUDY)
        if name == "rerun":
            command.add_argument("run_id", help="the run's id, from runs.csv or from the report")
        elif name == "folds":
            _describe_folds(command)
        elif name == "record":
            command.add_argument("--into", type=Path, help="the checkout to write to; by default --directory")
            command.add_argument("--runs-only", action="store_true", help="add the new runs, and write no report")
        elif name == "report":
            command.add_argument("--recorded", action="store_true", help="show the recorded results, not your own")
        _add_shared_options(command)
    purpose = "copy in the runs of another folder, whichever study they belong to"
    merge = commands.add_parser("merge", help=purpose, description=purpose)
    merge.add_argument("folder", type=Path, help="the other folder that holds a results/; it is only read")
    _add_shared_options(merge)
    profile = commands.add_parser("profile", help="copy the Slurm profile, to edit it")
    profile.add_argument("folder", type=Path, help="where to put it")
    _describe_doctor(commands.add_parser("doctor", help="check this installation, here or on a cluster"))
    _describe_init(commands.add_parser("init", help="write a commented study file for a table of your own"))
    _describe_predict(commands.add_parser("predict", help="classify new rows with a saved LGI model"))
    describe_geometry(commands.add_parser("geometry", help="tell which geometry a table or a graph has"))
    return parser


def _add_shared_options(parser: argparse.ArgumentParser) -> None:
    purpose = "config keys, such as device=cpu or study=mine.yaml"
    parser.add_argument("-C", "--config", nargs="+", action="extend", default=[], metavar="KEY=VALUE", help=purpose)
    parser.add_argument("-d", "--directory", type=Path, default=Path(), help="the folder that holds results/")


def _describe_doctor(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--device", choices=["auto", "cpu", "cuda"], default="auto", help="with cuda, a GPU is required"
    )
    parser.add_argument("--profile", help="a Slurm profile; the checks then run in one job on each partition in use")


def _describe_folds(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("dataset", help="a built-in dataset, or one of the study that --config names")
    parser.add_argument("-o", "--output", type=Path, help="the table to write; by default DATASET.folds.csv")
    parser.add_argument(
        "--protocol",
        choices=["cv10", "random", "official", "few_labels"],
        help="how to split; by default as the dataset's recipe says",
    )
    parser.add_argument("--labels-per-class", type=int, help="the training nodes of each class under few_labels")
    parser.add_argument("--seeds", type=int, default=10, help="the number of seeds, which count from 0")


def _describe_init(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, help="a table with a row for each node, or an npz or h5ad file")
    parser.add_argument("-o", "--output", type=Path, help="the study file to write; by default DATA.yaml")
    parser.add_argument("--label", help="the column to predict; by default it is guessed")
    parser.add_argument("--sheet", help="the worksheet of an Excel file; by default the first")
    parser.add_argument("--decimal", choices=[".", ","], help="the decimal mark, if 1,250 could mean either")
    parser.add_argument("--encoding", help="the text's encoding if not UTF-8, UTF-16 or Windows-1252")


def _describe_predict(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, help="a saved model, such as results/mine/models/cells.npz")
    parser.add_argument("rows", type=Path, help="a file with the model's columns, in any format that a study takes")
    parser.add_argument("-o", "--output", type=Path, help="the table to write; by default ROWS.predictions.csv")
    parser.add_argument("--id", help="the column of names; by default one called id, or else the row numbers")
    parser.add_argument("--edges", type=Path, help="an edge list that joins new rows to stored nodes, or each other")
    parser.add_argument("--source", help="the edge list's column of sources, if its header leaves that unclear")
    parser.add_argument("--target", help="the edge list's column of targets")
    parser.add_argument("--sheet", help="the worksheet of an Excel file; by default the first")
    parser.add_argument(
        "--build", help="the function of a Python file that returns a PyG Data; by default as in training"
    )
    parser.add_argument("--decimal", choices=[".", ","], help="the decimal mark, if 1,250 could mean either")
    parser.add_argument("--encoding", help="the text's encoding; by default Unicode, or else that of the training data")


def _on_a_study(arguments: argparse.Namespace) -> None:
    from lgi.pipeline.study.config import load_config
    from lgi.pipeline.study.plan import load_study

    typed_in = Path.cwd()
    _enter(arguments.directory)
    overrides = _overrides(arguments.config)
    if (named := getattr(arguments, "study", None)) and overrides.setdefault("study", named) != named:
        raise InputError(f"name one study, and not both {named} and study={overrides['study']}")
    config = load_config(overrides, typed_in)
    study = load_study(config.study_path)
    match arguments.command:
        case "plan":
            from lgi.cli.plan import show_plan

            show_plan(study, config)
        case "status":
            from lgi.cli.status import show_status

            show_status(study, config)
        case "folds":
            from lgi.cli.folds import export_folds

            given = {key: getattr(arguments, key) for key in ("protocol", "labels_per_class")}
            given = {key: value for key, value in given.items() if value is not None}
            output = typed_in / (arguments.output or f"{arguments.dataset.lower()}.folds.csv")
            export_folds(study, config, arguments.dataset, given, arguments.seeds, output)
        case "rerun":
            from lgi.cli.rerun import rerun

            rerun(study, config, arguments.run_id)
        case "report" if arguments.recorded:
            from lgi.cli.report import report_recorded

            report_recorded(study, config)
        case "report":
            from lgi.cli.report import report_so_far
            from lgi.cli.status import announce_retraining
            from lgi.pipeline.jobs.planning import plan_jobs
            from lgi.pipeline.workflow.study_outputs import claim_outputs

            claim_outputs(study, config.study_path, is_launch=False)
            announce_retraining(study, plan_jobs(study).values())
            report_so_far(study, config)
        case "record":
            from lgi.cli.record import record
            from lgi.pipeline.workflow.study_outputs import refuse_other_study

            refuse_other_study(study, config.study_path)
            root = typed_in / arguments.into.expanduser() if arguments.into else Path()
            record(study, config, root, runs_only=arguments.runs_only)


def _enter(folder: Path) -> None:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder")
    os.chdir(folder)


def _overrides(pairs: list[str]) -> dict[str, Any]:
    """Parse KEY=VALUE pairs as Snakemake does."""
    from snakemake.cli import parse_config

    try:
        return parse_config(pairs)
    except ValueError as error:
        raise InputError(f"--config takes KEY=VALUE pairs: {error}") from None
