"""The index of a folder of figures, which spares the report from importing what draws them."""

import json
from dataclasses import asdict
from pathlib import Path

from lgi.files import write_json
from lgi.report.pages.blocks import Picture

INDEX = "index.json"
# By their owner: a report item's name, or "experiment", "dataset" or "timing" and a name, or a chart's name.
Pictures = dict[str, list[Picture]]
WITHHELD = Picture("", "", restricted=True)


def without_charts(pictures: Pictures) -> Pictures:
    """Leave out the pictures that can be drawn again from the tables alone."""
    return {owner: group for owner, group in pictures.items() if not owner.startswith(("claim", "models"))}


def without_restricted(pictures: Pictures) -> Pictures:
    return {owner: [WITHHELD if each.restricted else each for each in group] for owner, group in pictures.items()}


def write_index(folder: Path, pictures: Pictures) -> None:
    write_json(folder / INDEX, {owner: list(map(asdict, group)) for owner, group in pictures.items()})


def read_pictures(folder: Path) -> Pictures:
    index = json.loads((folder / INDEX).read_bytes())
    return {owner: [Picture(**each) for each in group] for owner, group in index.items()}
