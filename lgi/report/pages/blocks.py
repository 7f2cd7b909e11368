"""What a report is made of, in a form that suits HTML, Markdown and LaTeX alike. All text is plain."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from lgi.files import short_hash

OTHER_CODE, FAILED = "†", "‡"
MORE_LABELS, SOME_STALLED = "§", "¶"
MARKS = {
    SOME_STALLED: "Some of this cell's runs stalled: in training they never got beyond giving the same answer for all. "
    "They count in its mean.",
    FAILED: "Some of this cell's runs failed or diverged, and are left out of its mean.",
    MORE_LABELS: "This model also fits parameters to validation labels, so it uses more labels than an unmarked one.",
}
ABSENT = "absent"  # The tone of words that stand where a number would.
UNCOUNTED = "uncounted"  # The tone of a verdict that decides nothing.
# A verdict has its colour on the page and in the figures, and nothing else on the page has that colour.
TONE_COLORS = {
    **dict.fromkeys(["reproduced", "supported"], "#029e73"),
    **dict.fromkeys(["not reproduced", "not supported"], "#d55e00"),
    "inconclusive": "#0173b2",
}


def key_of(kind: str, name: str) -> str:
    """Make a heading's key from a user's name, which may hold any character."""
    return f"{kind}-{short_hash(name)}"


class Link(NamedTuple):
    text: str
    key: str  # Of a heading or a section. If the report has none with this key, the text stands alone.


class Measure(NamedTuple):
    """A column of the run table, as a cell's panel shows it."""

    column: str
    name: str  # With its unit, if it has one.
    form: str = ".3f"
    scale: float = 1

    def text(self, run: Mapping[str, Any]) -> str:
        value = pd.to_numeric(run.get(self.column), errors="coerce")
        return "–" if pd.isna(value) else format(self.scale * value, self.form)


@dataclass(frozen=True)
class Entry:
    """One cell of a table."""

    text: str
    note: str = ""
    rank: int | None = None  # 1 for the best of its column, and 2 for the second
    incomplete: bool = False
    marks: str = ""  # of MARKS
    runs: tuple[str, ...] = ()  # the ids of those behind it
    tone: str = ""  # a verdict, "published" or ABSENT
    measures: tuple[Measure, ...] = ()  # What its panel shows of each run. The first is the cell's own number.
    folds: int = 0  # How many its mean is taken over.
    facts: tuple[tuple[str, str], ...] = ()  # What its panel says of the number as a whole.
    command: str = ""  # What measures it again, if it rests on no runs.
    links: tuple[Link, ...] = ()  # They stand in place of the text, where links are possible.
    # Its numbers by name, as a CSV file spells them. Without a "value" among them, the text is the value.
    numbers: dict[str, str] = field(default_factory=dict)

    @property
    def has_panel(self) -> bool:
        return bool(self.runs or self.facts)


@dataclass(frozen=True)
class Row:
    label: str
    entries: list[Entry]
    style: str = ""  # "head" for one that others are part of, "part" for those, and "rule" to start a group

    def anchor(self, entry: Entry) -> str:
        """Name the panel of one of its entries."""
        return f"runs-{short_hash([self.label, entry.text, entry.note, entry.runs, entry.measures, entry.facts])}"


@dataclass(frozen=True)
class Table:
    """A table as a report shows it, with its caption and footnotes."""

    caption: str
    columns: list[str]
    rows: list[Row]
    corner: str = "Model"
    footnotes: list[str] = field(default_factory=list)
    prose: bool = False  # whether its cells are sentences, which wrap
    collapsed: str = ""  # if given, the page shows only these words until they are clicked
    file: str = ""  # the stem of its own files

    @property
    def notes(self) -> list[str]:
        used = "".join(entry.marks for row in self.rows for entry in row.entries)
        return [f"{mark} {meaning}" for mark, meaning in MARKS.items() if mark in used] + self.footnotes


@dataclass(frozen=True)
class Picture:
    file: str  # its stem, in the figures' folder; empty if it is left out as restricted
    caption: str
    restricted: bool = False  # whether it shows single patients
    has_slider: bool = False
    exports: tuple[str, ...] = ()


@dataclass(frozen=True)
class Line:
    """One row of a chart: an estimate with its interval, or a heading."""

    label: str
    text: str = ""  # Its numbers, as they are read.
    value: float = math.nan  # This and the next three are places on the axis.
    low: float = math.nan
    high: float = math.nan
    thresholds: tuple[float, ...] = ()
    mark: str = "square"  # or hollow, or diamond
    note: str = ""
    basis: str = ""
    verdict: str = ""
    tone: str = ""
    link: str = ""  # The key of its evidence.
    is_heading: bool = False

    @property
    def is_drawn(self) -> bool:
        return not math.isnan(self.value)

    @property
    def has_interval(self) -> bool:
        return not math.isnan(self.low)


class Axis(NamedTuple):
    title: str
    least: float
    most: float
    ticks: list[tuple[float, str]]

    def percent(self, value: float) -> float:
        """Place a value along the axis, or at the end that it lies beyond."""
        return round(100 * min(max((value - self.least) / (self.most - self.least), 0), 1), 2)


class Panel(NamedTuple):
    title: str
    lines: list[Line]
    axis: Axis
    link: str = ""


@dataclass(frozen=True)
class Chart:
    """Estimates with their intervals. The page sets it as text that fits any width, and other formats show pictures."""

    name: str  # The owner of its pictures.
    panels: list[Panel]
    caption: str
    pictures: tuple[Picture, ...] = ()

    @property
    def is_empty(self) -> bool:
        return not any(panel.lines for panel in self.panels)

    @property
    def links(self) -> list[Link]:
        return [
            Link(line.label.partition(".")[0], line.link) for each in self.panels for line in each.lines if line.link
        ]


@dataclass(frozen=True)
class Paragraph:
    text: str
    warning: bool = False
    aside: bool = False
    links: tuple[Link, ...] = ()  # They follow the text.


@dataclass(frozen=True)
class Verdict:
    word: str
    remarks: str


@dataclass(frozen=True)
class Bullets:
    lines: list[str]


@dataclass(frozen=True)
class Heading:
    text: str
    key: str = ""


@dataclass(frozen=True)
class Details:
    """Blocks that a screen shows only after a click on `summary`."""

    summary: str
    blocks: list["Block"]


Block = Table | Picture | Chart | Paragraph | Verdict | Bullets | Heading | Details


def unfolded(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        yield from unfolded(block.blocks) if isinstance(block, Details) else [block]


@dataclass(frozen=True)
class Section:
    title: str
    blocks: list[Block]
    key: str = ""


@dataclass(frozen=True)
class Document:
    title: str
    opening: list[Block]
    sections: list[Section]  # The first is the short form, which the terminal prints too.
    footer: str

    @property
    def tables(self) -> list[Table]:
        return [block for each in self.sections for block in unfolded(each.blocks) if isinstance(block, Table)]

    @cached_property
    def targets(self) -> dict[str, str]:
        """Map the key of each section and heading to the anchor that GitHub gives its title in Markdown."""
        titles = [("", self.title)]
        for section in self.sections:
            titles.append((section.key, section.title))
            titles += [(block.key, block.text) for block in section.blocks if isinstance(block, Heading)]
        seen, anchors = Counter[str](), {}
        for key, title in titles:
            slug = re.sub(r"[^\w -]", "", " ".join(title.lower().split())).replace(" ", "-")
            anchors[key] = f"{slug}-{seen[slug]}" if seen[slug] else slug
            seen[slug] += 1
        return {key: anchor for key, anchor in anchors.items() if key}
