"""The few sentences with which a report answers its claims."""

from collections import Counter

from lgi.report.analysis.claims import CLAIMS
from lgi.report.analysis.coverage import PARTLY_RUN, RUN, STAND_IN, Covered
from lgi.report.analysis.verdicts import INCONCLUSIVE, NOT_REPRODUCED, NOT_RUN, REPRODUCED, ClaimResult
from lgi.report.pages.wording import counted, join_with_and, verdict_text
from lgi.report.tables.beside_paper import AGREES, PublishedCell

# Each has to read true after both “we reproduce that” and “we do not reproduce that”.
_GISTS = {
    "baselines": "latent graphs beat all plain and tuned baselines",
    "products": "products beat single spaces",
    "hyperbolic": "H often beats E",
    "heterophily": "dDGM* wins on heterophilic graphs",
    "homophily": "latent graphs gain both homophily and accuracy",
    "modules": "extra modules do not help",
    "symbolic": "symbolic matrices are faster and scale better",
    "pointclouds": "latent graphs help on pointclouds",
    "ogb": "latent graphs help on OGB",
    "curvature": "products gain by their curvature",
    "planted": "data with a geometry favour its signature",
}
_GIST_OF_STATEMENT = {CLAIMS[key].statement: gist for key, gist in _GISTS.items()}


def claim_sentences(claim_results: list[ClaimResult]) -> list[str]:
    """Sum up the published claims and the study's own, in a sentence each, and say how many verdicts may change."""
    published = [each for each in claim_results if each.is_published]
    own = [each for each in claim_results if not each.is_published]
    sentences = []
    if published:
        sentences.append(_summary(published, f"the {counted(len(published), 'published claim')}", "we", "reproduce"))
    if own:
        sentences.append(_summary(own, f"this study's {counted(len(own), 'claim')}", "the runs", "support"))
    if provisional := sum(each.provisional for each in claim_results):
        sentences.append(f"{counted(provisional, 'verdict')} may change, as some runs have no result.")
    return sentences


def _summary(claim_results: list[ClaimResult], whole: str, subject: str, verb: str) -> str:
    """Name the decided claims if all have a gist, as those that come with lgi do, and count the others."""
    first = claim_results[0]
    if len(claim_results) == 1:
        return f"“{first.claim}” is {verdict_text(first.verdict, first)}."
    counts, named = Counter(each.verdict for each in claim_results), []
    if all(each.claim in _GIST_OF_STATEMENT for each in claim_results):
        for verdict, action, joint in ((REPRODUCED, verb, " and "), (NOT_REPRODUCED, f"do not {verb}", " or ")):
            if counts.pop(verdict, 0):
                gists = [f"that {_GIST_OF_STATEMENT[each.claim]}" for each in claim_results if each.verdict == verdict]
                named.append(f"{action} {joint.join(gists)}")
    tallies = [
        f"{counts[verdict]} {'is' if counts[verdict] == 1 else 'are'} {verdict_text(verdict, first)}"
        for verdict in (REPRODUCED, NOT_REPRODUCED, INCONCLUSIVE, NOT_RUN)
        if counts[verdict]
    ]
    clauses = [f"{subject} {', but '.join(named)}" if named else "", join_with_and(tallies)]
    return f"Of {whole}, {'; '.join(filter(None, clauses))}."


def coverage_sentence(datasets: list[Covered]) -> str:
    counts = Counter(each.state for each in datasets)
    phrases = {
        RUN: ("was run", "were run"),
        PARTLY_RUN: ("is partly run", "are partly run"),
        STAND_IN: ("has a stand-in", "have stand-ins"),
    }
    parts = [f"{counts[state]} {words[counts[state] > 1]}" for state, words in phrases.items() if counts[state]]
    if lacking := [each.title for each in datasets if each.state == NOT_RUN]:
        parts.append(f"{len(lacking)} {'was' if len(lacking) == 1 else 'were'} not run: {join_with_and(lacking)}")
    return f"Of the paper's {len(datasets)} datasets, {join_with_and(parts)}."


def agreement_sentences(cells: list[PublishedCell]) -> list[str]:
    judged = [each for each in cells if each.is_judged]
    if not judged:
        return []
    agreeing = sum(each.agreement == AGREES for each in judged)
    second_hand = sum(each.is_second_hand for each in judged)
    aside = f", {second_hand} of them known only second-hand," if second_hand else ""
    return [f"We can compare {len(judged)} published numbers{aside} and {agreeing} agree with ours within noise."]
