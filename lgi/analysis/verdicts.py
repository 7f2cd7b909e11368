"""How a claim's checks become its verdict."""

from dataclasses import dataclass, field

from lgi.analysis.statistics import Estimate, Pairs, estimate, with_enough_pairs

REPRODUCED, NOT_REPRODUCED, INCONCLUSIVE, NOT_RUN = "reproduced", "not reproduced", "inconclusive", "not run"


@dataclass(frozen=True)
class Check:
    """The hypothesis that the first of two measurements exceeds the second or, with `denies`, that it does not."""

    title: str
    pairs: dict[str, Pairs]  # by dataset
    paper: str = ""
    unit: str = "points"  # of accuracy; or "plain", or "times" for the logarithms of ratios
    margin: float = 0.01  # the smallest difference that would matter
    denies: bool = False
    lead: float = 0  # by how much the first is said to exceed the second
    aside: bool = False  # whether it is only shown, and the claim is judged without it
    stand_in: bool = False  # whether it was measured on something other than what the claim is about

    @property
    def negligible(self) -> float:
        """The size below which a difference contradicts the claimed gain."""
        return max(self.margin, self.lead)


@dataclass(frozen=True)
class Finding:
    check: Check
    verdict: str
    pooled: Estimate | None = None
    by_dataset: dict[str, Estimate] = field(default_factory=dict)
    weights: dict[str, float] = field(default_factory=dict)  # of the datasets behind `pooled`
    on_stand_in: bool = False
    unanimous: bool = False  # whether the datasets' own intervals decided it, where the pooled one did not
    gaps: dict[str, Pairs] = field(default_factory=dict)  # the datasets that should count, but lack results

    @property
    def counts(self) -> list[int]:
        """The number of pairs that each dataset contributes to `pooled`."""
        return [len(self.check.pairs[name].first) for name in self.weights]

    @property
    def verdicts_alone(self) -> list[str]:
        """The verdict that each dataset in `pooled` would give by itself."""
        return [_verdict(self.check, self.by_dataset[name]) for name in self.weights]


@dataclass(frozen=True)
class ClaimResult:
    claim: str
    findings: list[Finding]
    number: int = 1
    is_published: bool = True  # False for a claim that the study itself makes.

    @property
    def deciding(self) -> list[Finding]:
        return [finding for finding in self.findings if not finding.check.aside]

    @property
    def verdict(self) -> str:
        """The verdict of the whole claim. A check on stand-in data counts as inconclusive."""
        found = {INCONCLUSIVE if finding.on_stand_in else finding.verdict for finding in self.deciding}
        return NOT_REPRODUCED if NOT_REPRODUCED in found else found.pop() if len(found) == 1 else INCONCLUSIVE

    @property
    def provisional(self) -> bool:
        """Whether runs without a result could change the verdict."""
        refuting = [each for each in self.deciding if each.verdict == NOT_REPRODUCED and not each.on_stand_in]
        if refuting:
            return all(finding.gaps for finding in refuting)
        return self.verdict != NOT_RUN and any(finding.gaps for finding in self.deciding)


def decide_claim(
    claim: str, checks: list[Check], stand_ins: set[str], number: int = 1, *, is_published: bool = True
) -> ClaimResult:
    """Judge each check of a claim, with a Bonferroni correction for their number.

    Every check that could decide the claim is counted, whether or not its runs have finished.
    """
    comparisons = sum(not check.aside and bool(check.pairs.keys() - stand_ins) for check in checks)
    return ClaimResult(claim, [_find(check, stand_ins, max(comparisons, 1)) for check in checks], number, is_published)


def _find(check: Check, stand_ins: set[str], comparisons: int) -> Finding:
    real = {name: pairs for name, pairs in check.pairs.items() if name not in stand_ins}
    gaps = {name: pairs for name, pairs in (real or check.pairs).items() if not pairs.whole}
    measured = {name: pairs for name, pairs in check.pairs.items() if len(pairs.first)}
    if not measured:
        return Finding(check, NOT_RUN, gaps=gaps)
    used = with_enough_pairs({name: pairs for name, pairs in measured.items() if name in real} or measured)
    pooled = estimate(used.values(), comparisons)
    by_dataset = {name: estimate([pairs], comparisons) for name, pairs in measured.items()}
    verdict, own = _verdict(check, pooled), {_verdict(check, by_dataset[name]) for name in used}
    # Gains of very different sizes widen the pooled interval, though the claim holds on each dataset.
    unanimous = verdict == INCONCLUSIVE and own in ({REPRODUCED}, {NOT_REPRODUCED})
    return Finding(
        check,
        own.pop() if unanimous else verdict,
        pooled,
        by_dataset,
        weights=dict(zip(used, pooled.weights, strict=True)),
        on_stand_in=check.stand_in or not used.keys() & real.keys(),
        unanimous=unanimous,
        gaps=gaps,
    )


def _verdict(check: Check, found: Estimate) -> str:
    exceeds, negligible = found.low > check.lead, found.high < check.negligible
    if check.denies:
        return REPRODUCED if negligible else NOT_REPRODUCED if exceeds else INCONCLUSIVE
    return REPRODUCED if exceeds else NOT_REPRODUCED if negligible else INCONCLUSIVE
