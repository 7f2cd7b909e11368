"""The verdicts as tables."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from lgi.report.analysis.by_test_score import SignatureScores
from lgi.report.analysis.statistics import Estimate
from lgi.report.analysis.verdicts import INCONCLUSIVE, NOT_RUN, REPRODUCED, CheckResult, ClaimResult
from lgi.report.pages.blocks import UNCOUNTED, Entry, Row, Table
from lgi.report.pages.wording import (
    caveat,
    check_title,
    counted,
    difference_text,
    interval_text,
    lettered,
    number_text,
    plain_number,
    step_of,
    verdict_text,
)
from lgi.report.tables.cells import NOTHING, difference_entry

_BLANK = Entry("")
_COLUMNS = ["Verdict", "The paper", "Ours", "Difference"]
HOW_TO_READ = (
    "Scores are in %, and their differences in points. “Ours” gives the two sides of each check as means over its "
    "datasets, each weighted by the square root of its size. The 95 % intervals in brackets are for these very "
    "datasets, and say nothing of others. They hold the noise of the folds, and allow for the overlap of their "
    "training sets."
)


def verdict_table(claim_results: list[ClaimResult], titles: dict[str, str], *, of_the_paper: bool) -> Table:
    """Tabulate all claims and checks, with what each rests on."""
    rows = []
    for claim_result in claim_results:
        word = verdict_text(claim_result.verdict, claim_result)
        verdict = Entry(word, "\n".join(qualifications(claim_result)), tone=word)
        rows.append(Row(f"{claim_result.number}. {claim_result.claim}", [verdict, _BLANK, _BLANK, _BLANK], "head"))
        rows += [replace(row, style="part") for row in _check_rows(claim_result, titles)]
    caption = f"The {'paper' if of_the_paper else 'study'}'s claims. {HOW_TO_READ}"
    table = Table(caption, _COLUMNS, rows, "Claim", prose=True, collapsed="All checks in one table", file="verdicts")
    has_published = any(result.check.paper for each in claim_results for result in each.check_results)
    return table if of_the_paper or has_published else _without_the_paper(table)


def check_table(claim_result: ClaimResult, titles: dict[str, str]) -> tuple[Table, list[str]]:
    """Tabulate one claim's checks. Their small print comes apart, as one sentence for each check."""
    rows, small_print = [], []
    for row in _check_rows(claim_result, titles):
        verdict, *numbers = row.entries
        rows.append(Row(row.label, [verdict, *(replace(entry, note="") for entry in numbers)]))
        if notes := [line for entry in numbers for line in entry.note.splitlines()]:
            small_print.append(f"{row.label}: {'; '.join(notes)}.")
    caption = f"The checks of claim {claim_result.number}, with 95 % intervals in brackets."
    table = Table(caption, _COLUMNS, rows, "Check", prose=True, file=f"verdicts-claim{claim_result.number}")
    has_published = any(result.check.paper for result in claim_result.check_results)
    return table if has_published else _without_the_paper(table), small_print


def _check_rows(claim_result: ClaimResult, titles: dict[str, str]) -> list[Row]:
    rows = []
    for letter, result in lettered(claim_result):
        word = verdict_text(result.verdict, claim_result)
        verdict = Entry(word, caveat(result), tone=UNCOUNTED if caveat(result) else word)
        rows.append(Row(check_title(letter, result.check), [verdict, *_number_entries(result, titles)]))
    return rows


def _without_the_paper(table: Table) -> Table:
    rows = [replace(row, entries=[row.entries[0], *row.entries[2:]]) for row in table.rows]
    return replace(table, columns=[table.columns[0], *table.columns[2:]], rows=rows)


def qualifications(claim_result: ClaimResult) -> list[str]:
    uncounted = [f"({letter})" for letter, result in lettered(claim_result) if result.check.uncounted]
    notes = {
        "provisional: some runs have no result": claim_result.provisional,
        "on a stand-in": all(result.on_stand_in for result in claim_result.deciding),
        f"judged without {', '.join(uncounted)}": uncounted and claim_result.verdict != NOT_RUN,
    }
    return [note for note, applies in notes.items() if applies]


def _number_entries(result: CheckResult, titles: dict[str, str]) -> list[Entry]:
    paper, found, unit = Entry(result.check.paper or "no number known"), result.pooled, result.check.unit
    if found is None:
        return [paper, NOTHING, NOTHING]
    pairs = result.counts
    noun = "seed" if all(result.check.pairs[name].are_seeds for name in result.weights) else "fold"
    if unit == "times":
        basis = f"{sum(pairs)} cases"
    else:
        basis = f"{counted(sum(pairs), noun)} of {counted(len(pairs), 'dataset')}"
    if result.check.source:
        basis += f"\n{result.check.source}"
    if result.incomplete:
        basis += f"\nruns lacking on {', '.join(titles.get(name, name) for name in result.incomplete)}"
    ends = {} if math.isnan(found.low) else {"low": found.low, "high": found.high}
    numbers = {name: plain_number(value, unit) for name, value in {"value": found.difference, **ends}.items()}
    difference = Entry(difference_text(found, unit), _power(result), numbers=numbers)
    return [paper, _sides_entry(found, unit, basis), difference]


def _sides_entry(found: Estimate, unit: str, note: str) -> Entry:
    """Make the cell that gives the two sides of a check or, for times, their ratio."""
    if unit == "times":
        ratio = f"{math.exp(found.difference):.2f}"
        return Entry(f"{ratio} times", note, numbers={"value": ratio})
    first, second = (f"{100 * side:.1f}" if unit == "points" else f"{side:.2f}" for side in (found.first, found.second))
    return Entry(f"{first} against {second}", note, numbers={"value": first, "against": second})


def _power(result: CheckResult) -> str:
    found, check = result.pooled, result.check
    if found is None or math.isnan(found.error):
        return ""
    step = step_of(check)
    notes = [f"{100 * found.power(step):.0f} % power for {number_text(check.lead + step, check.unit)}"]
    if result.verdict == INCONCLUSIVE:
        seen = check.lead + found.detectable
        possible = check.unit == "times" or seen < 1
        notes.append(f"could have seen {number_text(seen, check.unit) if possible else 'no possible gain'}")
    ahead, behind = result.ahead_and_behind
    if len(result.weights) > 1 and (behind or result.verdict != REPRODUCED) and ahead + behind:
        above, below = (f"above {number_text(check.lead, check.unit)}", "below") if check.lead else ("ahead", "behind")
        notes.append(f"datasets {above}: {ahead}, {below}: {behind}")
    return "\n".join(notes)


def by_dataset_table(claim_results: list[ClaimResult], titles: dict[str, str]) -> list[Table]:
    checks = {f"{each.number}{letter}": result for each in claim_results for letter, result in lettered(each)}
    pooled = {name: result for name, result in checks.items() if len(result.by_dataset) > 1}
    rows = [
        Row(title, [_dataset_entry(result, dataset) for result in pooled.values()])
        for dataset, title in titles.items()
        if any(dataset in result.by_dataset for result in pooled.values())
    ]
    caption = (
        "The same differences on each dataset, with its weight in the check. Each interval is for its own comparison, "
        "so among many some may miss zero by chance."
    )
    columns = [f"Check {name}" for name in pooled]
    return [Table(caption, columns, rows, "Dataset", file="verdicts-by-dataset")] if rows else []


def _dataset_entry(result: CheckResult, dataset: str) -> Entry:
    if dataset not in result.by_dataset:
        return NOTHING
    found, unit = result.by_dataset[dataset], result.check.unit
    interval = interval_text(found, unit)
    if dataset in result.weights and len(result.weights) > 1:
        interval += f"\nweight {100 * result.weights[dataset]:.0f} %"
    return difference_entry(found.difference, unit, interval)


def by_test_score_table(
    comparisons: list[SignatureScores], by_validation: CheckResult, titles: dict[str, str]
) -> Table:
    """Tabulate claim 1 as the paper tests it. `by_validation` is the same check, selected by validation score."""

    def best(scores: pd.Series) -> Entry:
        winners = " or ".join(sorted(scores.index[scores > scores.max() - 1e-6]))
        return Entry(f"{100 * scores.max():.1f}", f"{winners}, of {len(scores)}")

    def row(comparison: SignatureScores) -> Row:
        low, high = (number_text(end, "points") for end in np.quantile(comparison.chance, [0.025, 0.975]))
        percent = f"{100 * np.mean(comparison.chance >= comparison.lead):.0f}"
        entries = [
            best(comparison.products),
            best(comparison.singles),
            difference_entry(comparison.lead, "points", f"{comparison.folds} folds"),
            difference_entry(comparison.chance.mean(), "points", f"[{low}, {high}]"),
            Entry(f"{percent} %", numbers={"value": percent}),
            _dataset_entry(by_validation, comparison.dataset),
        ]
        return Row(f"{titles[comparison.dataset]}, {comparison.family}", entries)

    lead, by_chance = np.mean([(comparison.lead, comparison.chance.mean()) for comparison in comparisons], axis=0)
    means = [difference_entry(value, "points") for value in (lead, by_chance)]
    mean = Row("Mean", [_BLANK, _BLANK, *means, _BLANK, _BLANK], "rule")
    caption = (
        "Claim 1 as the paper tests it, with the best product and the best single space picked by their mean test "
        "scores. That choice sees the test labels, so it decides no verdict. “By noise alone” is the lead to expect, "
        "with its 95 % range, if all these signatures were equally good and as noisy as here. “As large by noise” is "
        "how often such a lead reaches the observed one. In the fair test, each fold picks from the same models by "
        "validation score."
    )
    columns = ["Best product", "Best single space", "Lead", "By noise alone", "As large by noise", "The fair test"]
    return Table(caption, columns, [*map(row, comparisons), mean], "Dataset and model", file="verdicts-papers-way")
