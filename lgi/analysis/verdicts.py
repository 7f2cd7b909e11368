"""How a claim's checks become its verdict."""

from dataclasses import dataclass, field

from lgi.analysis.statistics import Estimate, Pairs, estimate, with_enough_pairs

REPRODUCED, NOT_REPRODUCED, INCONCLUSIVE, NOT_RUN = "reproduced", "not reproduced", "inconclusive", "not run"


@dataclass(frozen=True)
class Check:
    """That the first of two measurements exceeds the second or, with `denies`, that it does not."""

    title: str
    pairs: dict[str, Pairs]  # by dataset
    paper: str = ""
    unit: str = "points"  # of accuracy; or "plain", or "times" for the logarithms of ratios
    margin: float = 0.01  # the smallest difference that would matter
    denies: bool = False
    lead: float = 0  # by how much the first is said to exceed the second


@dataclass(frozen=True)
class Finding:
    check: Check
    verdict: str
    pooled: Estimate | None = None
    by_dataset: dict[str, Estimate] = field(default_factory=dict)
    on_stand_in: bool = False
    counts: list[int] = field(default_factory=list)  # of the pairs behind `pooled`, by dataset


@dataclass(frozen=True)
class Judgement:
    claim: str
    findings: list[Finding]

    @property
    def verdict(self) -> str:
        """A stand-in can neither confirm nor refute what was said of other data."""
        found = {INCONCLUSIVE if finding.on_stand_in else finding.verdict for finding in self.findings}
        return NOT_REPRODUCED if NOT_REPRODUCED in found else found.pop() if len(found) == 1 else INCONCLUSIVE


def judge(claims: dict[str, list[Check]], stand_ins: set[str]) -> list[Judgement]:
    comparisons = sum(bool(check.pairs) for checks in claims.values() for check in checks)
    cells = sum(len(check.pairs) for checks in claims.values() for check in checks)
    return [
        Judgement(claim, [_find(check, stand_ins, comparisons, cells) for check in checks])
        for claim, checks in claims.items()
    ]


def _find(check: Check, stand_ins: set[str], comparisons: int, cells: int) -> Finding:
    if not check.pairs:
        return Finding(check, NOT_RUN)
    real = [pairs for name, pairs in check.pairs.items() if name not in stand_ins]
    used = with_enough_pairs(real or check.pairs.values())
    pooled = estimate(used, comparisons)
    exceeds, negligible = pooled.low > check.lead, pooled.high < max(check.margin, check.lead)
    if check.denies:
        verdict = REPRODUCED if negligible else NOT_REPRODUCED if exceeds else INCONCLUSIVE
    else:
        verdict = REPRODUCED if exceeds else NOT_REPRODUCED if negligible else INCONCLUSIVE
    by_dataset = {name: estimate([pairs], cells) for name, pairs in check.pairs.items()}
    return Finding(check, verdict, pooled, by_dataset, not real, [len(pairs.first) for pairs in used])
