"""The verdicts, as tables."""

import math
from dataclasses import replace
from string import ascii_lowercase

from lgi.analysis.statistics import FEWEST_PAIRS, Estimate
from lgi.analysis.verdicts import Finding, Judgement
from lgi.report.blocks import Block, Entry, Paragraph, Row, Table

_BLANK = Entry("")
_OF_THE_PAPER = (
    "A check is reproduced if its interval lies above zero, and not reproduced if it lies below the smallest gain that "
    "would matter: one point, half a point on OGB, 0.01 of homophily, a correlation of 0.1, or a tenth of the speed. "
    "Where the paper denies an effect the two change places, and k may cost a quarter more time. Homophily and "
    "accuracy share the test labels, which favours their correlation. Timings are of this study's device, and the "
    "paper's were of GPUs."
)
_OF_A_STUDY = (
    "A check is reproduced if its interval lies above zero, and not reproduced if it lies below one point. Where a "
    "lead or a level is claimed, that decides both. A published score's level is its mean less its deviation."
)
_RULES = (
    "A claim is reproduced if all its checks are, and not reproduced if one is not; a stand-in dataset decides "
    f"nothing. Models are paired by fold, a dataset needs {FEWEST_PAIRS} folds to count, and the best of several "
    "models is chosen within each fold, on validation."
)


def difference_text(found: Estimate, unit: str) -> str:
    def spell(value: float) -> str:
        text = {"points": f"{100 * value:+.1f}", "plain": f"{value:+.2f}"}.get(unit) or f"{math.exp(value):.2f}×"
        return text.replace("-", "−")

    interval = "too few folds" if math.isnan(found.low) else f"{spell(found.low)}, {spell(found.high)}"
    return f"{spell(found.difference)} [{interval}]"


def verdict_blocks(judgements: list[Judgement], titles: dict[str, str], *, of_the_paper: bool) -> list[Block]:
    rows, findings = [], []
    for number, judgement in enumerate(judgements, start=1):
        verdict = Entry(judgement.verdict, tone=judgement.verdict)
        rows.append(Row(f"{number}. {judgement.claim}", [verdict, _BLANK, _BLANK, _BLANK], "head"))
        for letter, finding in zip(ascii_lowercase, judgement.findings, strict=False):
            several = len(judgement.findings) > 1
            own = Entry(finding.verdict, "on a stand-in" * finding.on_stand_in) if several else _BLANK
            rows.append(Row(f"{f'({letter}) ' * several}{finding.check.title}", [own, *_figures(finding)], "part"))
            findings.append((f"{number}{letter * several}", finding))
    comparisons = sum(finding.pooled is not None for _, finding in findings)
    caption = (
        f"The {'paper' if of_the_paper else 'study'}'s claims. Scores are in %, and their differences in points. "
        "Ours are means over the datasets. The 95 % intervals are corrected for overlapping folds and for these "
        f"{comparisons} comparisons."
    )
    method = Paragraph(f"{_OF_THE_PAPER if of_the_paper else _OF_A_STUDY} {_RULES}")
    columns = ["Verdict", "The paper", "Ours", "Difference"]
    if not of_the_paper and not any(finding.check.paper for _, finding in findings):
        columns.remove("The paper")
        rows = [replace(row, entries=[row.entries[0], *row.entries[2:]]) for row in rows]
    table = Table(caption, columns, rows, "Claim", prose=True, file="verdicts")
    return [table, method, *_by_dataset(findings, titles)]


def _figures(finding: Finding) -> list[Entry]:
    paper, found, unit = Entry(finding.check.paper or "no figure known"), finding.pooled, finding.check.unit
    if found is None:
        return [paper, Entry("–"), Entry("–")]
    ours = {
        "points": f"{100 * found.first:.1f} against {100 * found.second:.1f}",
        "plain": f"{found.first:.2f} against {found.second:.2f}",
        "times": f"{math.exp(found.difference):.2f} times",
    }[unit]
    pairs = finding.counts
    basis = (
        f"{sum(pairs)} cases"
        if unit == "times"
        else f"{sum(pairs)} fold{'s' * (sum(pairs) > 1)} of {len(pairs)} dataset{'s' * (len(pairs) > 1)}"
    )
    return [paper, Entry(ours, basis), Entry(difference_text(found, unit))]


def _by_dataset(findings: list[tuple[str, Finding]], titles: dict[str, str]) -> list[Table]:
    pooled = {name: finding for name, finding in findings if len(finding.by_dataset) > 1}
    rows = [
        Row(title, [_dataset_entry(finding, dataset) for finding in pooled.values()])
        for dataset, title in titles.items()
        if any(dataset in finding.by_dataset for finding in pooled.values())
    ]
    caption = "The same differences on each dataset, with intervals corrected for the number of datasets as well."
    columns = [f"Check {name}" for name in pooled]
    return [Table(caption, columns, rows, "Dataset", file="verdicts-by-dataset")] * bool(rows)


def _dataset_entry(finding: Finding, dataset: str) -> Entry:
    if dataset not in finding.by_dataset:
        return Entry("–")
    difference, _, interval = difference_text(finding.by_dataset[dataset], finding.check.unit).partition(" ")
    return Entry(difference, interval)
