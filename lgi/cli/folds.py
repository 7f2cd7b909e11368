"""`lgi folds`: a dataset's splits as a table, so that work outside can use the same ones."""

from pathlib import Path

import numpy as np
import pandas as pd

from lgi.data.catalogue import Dataset, catalogue
from lgi.data.download import fetch
from lgi.data.preparation import load_prepared, prepare
from lgi.data.prepared.molecules import MoleculeData
from lgi.data.prepared.nodes import NodeData
from lgi.data.splits import make_split, node_split
from lgi.errors import InputError
from lgi.methods import validate_settings
from lgi.methods.names import parse_model
from lgi.pipeline.safe_outputs import refuse_to_overwrite
from lgi.pipeline.study.config import Config
from lgi.pipeline.study.entries import find_dataset
from lgi.pipeline.study.experiments import make_setup
from lgi.pipeline.study.inputs import input_files
from lgi.pipeline.study.plan import Study
from lgi.pipeline.study.prerequisites import prerequisites_of
from lgi.report.analysis.spreadsheet import check_output, write_table

_ROLES = ("train", "val", "test")
_MOST_SEEDS = 1000


def export_folds(study: Study, config: Config, name: str, given: dict[str, object], seeds: int, output: Path) -> None:
    """Write a dataset's splits. `given` holds the settings that replace those of the dataset's recipe."""
    if not 1 <= seeds <= _MOST_SEEDS:
        raise InputError(f"--seeds must lie between 1 and {_MOST_SEEDS:,}")
    validate_settings(given)
    dataset = find_dataset(name, catalogue() | study.datasets)
    stored = [path for path in (dataset.data_path, dataset.raw_path) if path]
    refuse_to_overwrite([output], [*input_files(study, config.study_path), *stored])
    check_output(output)
    setup = make_setup(dataset, parse_model("MLP"), given)  # the splits are the same for every model
    data, settings = _data_of(dataset, config), setup.settings
    ids = getattr(data, "ids", None)
    table = {"id": np.arange(len(data.y)) if ids is None else ids}
    for seed in range(seeds):
        index = seed % setup.splits
        split = (
            node_split(data, settings.protocol, index, settings.labels_per_class)
            if isinstance(data, NodeData)
            else make_split(data, settings.protocol, index)
        )
        table[f"seed{seed}"] = roles = np.full(len(data.y), "", dtype=object)
        for role, items in zip(_ROLES, split, strict=True):
            roles[items] = role
    write_table(pd.DataFrame(table), output)
    print(f"{output}: the role of {len(data.y):,} rows under each of {seeds} seeds of {settings.protocol}")


def _data_of(dataset: Dataset, config: Config) -> NodeData | MoleculeData:
    if dataset.data_path.exists():
        return load_prepared(dataset)
    if needs := prerequisites_of(dataset, config, conda_supplies_programs=True):
        raise InputError(needs[0].message)
    if dataset.raw_path and not dataset.raw_path.exists():
        if not dataset.files:
            raise InputError(f"{dataset.name} is computed by the workflow; run a study that uses it first")
        fetch(catalogue()[dataset.source or dataset.name], dataset.raw_path, config.mirror)
    return prepare(dataset, dataset.raw_path or Path())
