"""Which datasets get a geometry in a study's report."""

from lgi.datasets.catalogue import Dataset
from lgi.runs.settings import MOLECULES
from lgi.study.plan import Study

MOST_NODES = 200_000


def has_geometry(dataset: Dataset) -> bool:
    """Whether the dataset is one set of nodes, and not known to be too large."""
    return dataset.task != MOLECULES and dataset.counts.get("nodes", 0) <= MOST_NODES


def geometry_paths(study: Study) -> list[str]:
    """The files that hold the geometries which the study asks for."""
    datasets = [dataset for name, dataset in study.datasets.items() if name in study.geometry]
    return [str(dataset.geometry_path) for dataset in datasets if has_geometry(dataset)]
