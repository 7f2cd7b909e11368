"""Differences and verdicts in words, for tables and plots alike."""

import math
from string import ascii_lowercase

from lgi.report.analysis.statistics import Estimate
from lgi.report.analysis.verdicts import Check, CheckResult, ClaimResult

_ROUNDING = 1e-4

_LARGEST_LOG_RATIO = math.log(1000)


def plain_number(value: float, unit: str) -> str:
    """Round a difference in its unit, and spell it so that a program can read it."""
    if unit == "times":
        return f"{math.exp(value):.2f}" if value < _LARGEST_LOG_RATIO else ""
    value, digits = (100 * value, 1) if unit == "points" else (value, 2)
    # An end of an interval must not round to zero, where its side decides a verdict.
    if _ROUNDING < abs(value) < 0.5 * 10**-digits:
        digits += 1
    return f"{value:z.{digits}f}"


def number_text(value: float, unit: str) -> str:
    """Format a difference for a reader, with its sign or as a ratio."""
    number = plain_number(value, unit)
    if unit == "times":
        return f"{number}×" if number else "over 1000×"
    return number.replace("-", "−") if number.startswith("-") else f"+{number}"


def interval_text(found: Estimate, unit: str) -> str:
    if math.isnan(found.low):
        return "[too few cases]" if unit == "times" else "[too few folds]"
    return f"[{number_text(found.low, unit)}, {number_text(found.high, unit)}]"


def difference_text(found: Estimate, unit: str) -> str:
    return f"{number_text(found.difference, unit)} {interval_text(found, unit)}"


def step_of(check: Check) -> float:
    """Return the smallest gain that would matter. A level has none, so it takes the usual point."""
    return check.margin if check.margin > 0 else Check.margin


def lettered(claim_result: ClaimResult) -> list[tuple[str, CheckResult]]:
    """Label a claim's checks a, b, ..., z, aa, bb and so on. A claim's only check gets no letter."""
    if len(claim_result.check_results) == 1:
        return [("", claim_result.check_results[0])]
    letters = len(ascii_lowercase)
    return [
        (ascii_lowercase[index % letters] * (index // letters + 1), result)
        for index, result in enumerate(claim_result.check_results)
    ]


def check_title(letter: str, check: Check) -> str:
    return f"({letter}) {check.title}" if letter else check.title


def caveat(result: CheckResult) -> str:
    """Say why a check's verdict does not count for its claim, if it does not."""
    if result.on_stand_in:
        return "on a stand-in"
    return "not counted" if result.check.uncounted else ""


def verdict_text(verdict: str, claim_result: ClaimResult) -> str:
    """Word a verdict. A published claim is “reproduced”, and any other is “supported”."""
    return verdict if claim_result.is_published else verdict.replace("reproduced", "supported")


def claim_verdict(claim_result: ClaimResult) -> str:
    verdict = verdict_text(claim_result.verdict, claim_result)
    return f"{verdict}, provisionally" if claim_result.provisional else verdict


def qualified_verdict(result: CheckResult, claim_result: ClaimResult) -> str:
    return ", ".join(filter(None, [verdict_text(result.verdict, claim_result), caveat(result)]))


def counted(count: int, noun: str) -> str:
    """Format a count, as in “1 fold” or “10 folds”."""
    return f"{count} {noun}s" if count > 1 else f"{count} {noun}"


def join_with_and(items: list[str]) -> str:
    """Join as in “a, b and c”."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
