"""The claims as charts: one line for each claim, and a forest plot of each claim's checks."""

from dataclasses import replace
from itertools import groupby

from lgi.report.analysis.statistics import Estimate
from lgi.report.analysis.verdicts import Check, CheckResult, ClaimResult
from lgi.report.pages.blocks import UNCOUNTED, Chart, Line, Panel
from lgi.report.pages.scales import axis_for
from lgi.report.pages.wording import (
    caveat,
    check_title,
    claim_verdict,
    counted,
    difference_text,
    lettered,
    qualified_verdict,
    step_of,
    verdict_text,
)

_AXIS_TITLES = {"points": "Difference in points", "plain": "Difference", "times": "Ratio"}
_FOREST = (
    "A square is the difference on one dataset, and its line is the 95 % interval. A hollow square does not count "
    "towards the verdict, and a percentage is a dataset's weight. A diamond spans the interval of all datasets "
    "together. A dashed line marks the smallest gain that would matter, or the lead that is claimed. An arrow marks an "
    "interval that runs off the plot."
)
_OVERVIEW = (
    "Each claim's difference, with its 95 % interval. A claim of several checks shows the one that limits its verdict. "
    "The dashed line is the smallest gain that would matter, or the lead that is claimed."
)
_OF_OTHER_UNITS = " A difference that is not in points is scaled so that this gain lies at 1."


def claim_key(claim_result: ClaimResult) -> str:
    return f"claim-{claim_result.number}"


def overview(claim_results: list[ClaimResult]) -> Chart:
    """Chart one line for each claim, with the published claims before the study's own."""
    ordered, lines = sorted(claim_results, key=lambda each: not each.is_published), []
    for is_published, group in groupby(ordered, lambda each: each.is_published):
        if ordered[0].is_published != ordered[-1].is_published:
            lines.append(Line("Published claims" if is_published else "This study's own questions", is_heading=True))
        lines += map(_claim_line, group)
    units = {result.check.unit for each in claim_results for result in each.check_results if result.pooled}
    title, caption = _AXIS_TITLES["points"], _OVERVIEW
    if units - {"points"}:
        title, caption = f"{title}, or scaled", caption + _OF_OTHER_UNITS
    return Chart("claims", [Panel("", lines, axis_for(lines, title))], caption)


def _claim_line(claim_result: ClaimResult) -> Line:
    tone = verdict_text(claim_result.verdict, claim_result)
    label = f"{claim_result.number}. {claim_result.claim}"
    line = Line(label, verdict=claim_verdict(claim_result), tone=tone, link=claim_key(claim_result))
    measured = [
        (letter, result, result.pooled)
        for letter, result in lettered(claim_result)
        if result.pooled and not result.check.uncounted
    ]
    if not measured:
        return line

    def support(result: CheckResult, found: Estimate) -> tuple[bool, float]:
        lead = (found.difference - result.check.lead) / step_of(result.check)
        return result.verdict != claim_result.verdict, -lead if result.check.negated else lead

    letter, result, found = min(measured, key=lambda each: support(*each[1:]))
    scale = 100 if result.check.unit == "points" else 1 / step_of(result.check)
    notes = [check_title(letter, result.check) if letter or result.check.negated else "", caveat(result)]
    return replace(_placed(line, found, result.check, scale), note=", ".join(filter(None, notes)))


def forest(claim_result: ClaimResult, titles: dict[str, str]) -> Chart:
    """Chart each check's difference on each dataset. A claim's checks have the same unit, and so share one axis."""
    lines = []
    for letter, result in lettered(claim_result):
        tone = UNCOUNTED if caveat(result) else verdict_text(result.verdict, claim_result)
        verdict = qualified_verdict(result, claim_result)
        if of_datasets := _dataset_lines(result, titles, tone):
            lines += [
                Line(check_title(letter, result.check), verdict=verdict, tone=tone, is_heading=True),
                *of_datasets,
            ]
    unit = claim_result.check_results[0].check.unit
    panel = Panel("", lines, axis_for(lines, _AXIS_TITLES[unit], is_log_ratio=unit == "times"))
    return Chart(f"claim {claim_result.number}", [panel], f"Claim {claim_result.number} as a forest plot. {_FOREST}")


def _dataset_lines(result: CheckResult, titles: dict[str, str], tone: str) -> list[Line]:
    check, lines = result.check, []
    scale, is_alone = 100 if check.unit == "points" else 1, len(result.by_dataset) == 1
    for name in sorted(result.by_dataset, key=[*titles, *result.by_dataset].index):
        pairs, weight = check.pairs[name], result.weights.get(name, 0)
        count = len(pairs.first)
        noun = "case" if check.unit == "times" else "seed" if pairs.are_seeds else "fold"
        basis = f"{count} of {pairs.planned} {noun}s" if count < pairs.planned else counted(count, noun)
        line = Line(
            titles.get(name, name),
            basis=basis if is_alone else f"{basis}, {100 * weight:.0f} %",
            tone=tone if is_alone else "",
            mark="square" if weight else "hollow",
        )
        lines.append(_placed(line, result.by_dataset[name], check, scale))
    if result.pooled and not is_alone:
        lines.append(_placed(Line("Weighted mean", tone=tone, mark="diamond"), result.pooled, check, scale))
    return lines


def _placed(line: Line, found: Estimate, check: Check, scale: float) -> Line:
    return replace(
        line,
        text=difference_text(found, check.unit),
        value=scale * found.difference,
        low=scale * found.low,
        high=scale * found.high,
        thresholds=tuple(scale * each for each in sorted({0, check.lead, check.negligible})),
    )
