"""The section of a report that says which geometry each dataset has."""

from typing import Any

import pandas as pd

from lgi.analysis.evidence import Evidence
from lgi.curvature.finding import describe_space
from lgi.curvature.forecast import conclusion, forecasts
from lgi.report.blocks import Block, Entry, Heading, Paragraph, Row, Table
from lgi.report.pictures import Pictures

_METHOD = (
    "Each signature embeds a dataset's distances at the same total dimension. Its distortion is the mean relative "
    "error, in %, of distances that the fit did not see, with a 95 % interval from resampling nodes. The answer is the "
    "simplest signature that no other clearly beats. It is flat (E) unless its lead over flat space exceeds the lead "
    "that it has on matched Gaussian noise. No label is used."
)


def geometry_blocks(evidence: Evidence, pictures: Pictures) -> list[Block]:
    findings = {name: facts["geometry"] for name, facts in evidence.facts.items() if "geometry" in facts}
    if not findings:
        return []
    blocks: list[Block] = [Paragraph(_METHOD)]
    if len(table := forecasts(evidence.runs, findings)):
        blocks += [Paragraph(conclusion(table)), _forecast_table(table, evidence.titles)]
    for name, sources in findings.items():
        blocks.append(Heading(evidence.titles[name]))
        blocks += [Paragraph(f"The {source}: {summary(finding)}") for source, finding in sources.items()]
        if ranked := {source: finding["rows"] for source, finding in sources.items() if finding["rows"]}:
            blocks.append(_distortion_table(ranked))
        blocks += pictures.get(f"geometry {name}", [])
    return blocks


def summary(finding: dict[str, Any]) -> str:
    """The answer with its dimensions and curvatures, and then the notes."""
    answers = [describe_space(row) + "." for row in finding["rows"][:1]]
    return " ".join([*answers, *finding["notes"]])


def _distortion_table(ranked: dict[str, list[dict[str, Any]]]) -> Table:
    signatures = sorted((row["signature"] for row in next(iter(ranked.values()))), key=lambda each: (len(each), each))
    rows = []
    for source, own in ranked.items():
        entries = {
            row["signature"]: Entry(
                f"{100 * row['distortion']:.1f}",
                f"{100 * row['low']:.1f} to {100 * row['high']:.1f}",
                numbers=(("low", 100 * row["low"]), ("high", 100 * row["high"])),
                place=1 if row is own[0] else None,
            )
            for row in own
        }
        rows.append(Row(source.title(), [entries[signature] for signature in signatures]))
    caption = (
        "The distortion of each signature in %, with its 95 % interval under it. Lower is better, and the answer is "
        "bold. E is Euclidean, H hyperbolic and S spherical, and several letters mean a product of those spaces."
    )
    return Table(caption, signatures, rows, corner="Distances")


def _forecast_table(table: pd.DataFrame, titles: dict[str, str]) -> Table:
    rows = [
        Row(
            f"{titles[row['dataset']]}, {row['family']}",
            [
                *map(Entry, (row["found"], " ".join(row["tried"]), row["foretold"], row["won"])),
                Entry(f"{100 * row['gain']:+.1f}", f"{100 * row['low']:+.1f} to {100 * row['high']:+.1f}"),
            ],
        )
        for row in table.to_dict("records")
    ]
    caption = (
        "Whether a dataset's geometry predicts its best signature. “Found” is the geometry of the graph for dDGM, and "
        "of the features for dDGM*. “Foretold” is the most similar of the signatures that were trained, and “Won” the "
        "best of them. The gain is the foretold signature's test score minus the mean of the others, in points."
    )
    return Table(caption, ["Found", "Tried", "Foretold", "Won", "Gain"], rows, corner="Contest")
