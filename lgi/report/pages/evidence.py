"""The section of verdicts, in which each claim has its verdict, its checks and its forest plot together."""

from lgi.report.analysis.by_test_score import signature_scores
from lgi.report.analysis.claim_data import claim_data_of
from lgi.report.analysis.claims import CLAIMS
from lgi.report.analysis.statistics import FEWEST_PAIRS, WANTED_POWER
from lgi.report.analysis.study_results import StudyResults
from lgi.report.analysis.verdicts import ClaimResult
from lgi.report.pages.blocks import Block, Bullets, Details, Heading, Link, Paragraph, Verdict, key_of
from lgi.report.pages.claim_charts import claim_key, forest
from lgi.report.pages.wording import join_with_and, verdict_text
from lgi.report.tables.verdicts import (
    HOW_TO_READ,
    by_dataset_table,
    by_test_score_table,
    check_table,
    qualifications,
    verdict_table,
)

_OF_THE_PAPER = (
    "A claim is tested by one or more checks, and each check estimates a difference. A check is {holds} if its "
    "interval lies above zero. It is not {holds} if the interval lies below the smallest gain that would matter, "
    "which is one point of accuracy, half a point on OGB, 0.01 of homophily, a correlation of 0.1, or a tenth of the "
    "speed. Otherwise it is inconclusive. Where the paper says that there is no effect, the first two verdicts change "
    "places, and a larger k may cost up to a quarter more time. Homophily and accuracy are computed from the same "
    "test labels, which favours their correlation. The paper timed GPUs, so claim 6 is judged on a GPU's timings. "
    "Claims 1 to 8 are the paper's, and any others are this study's."
)
_OF_A_STUDY = (
    "A claim is tested by one or more checks, and each check estimates a difference. A check is {holds} if its "
    "interval lies above zero, and not {holds} if the interval lies below one point. Otherwise it is inconclusive. "
    "If the claim names a lead or a score to reach, the interval is compared with that number instead."
)
_PUBLISHED = "A published score counts as reached if ours exceeds its mean minus its standard deviation."
_OF_UNPUBLISHED = "A claim that quotes no paper is judged in the same way, and is called supported or not supported."
_RULES = (
    "A claim is {holds} if all of its counted checks are, and not {holds} if one of them is not. A result on a "
    "stand-in, which is a substitute for data that we lack, decides nothing. Models are compared on the same folds and "
    f"seeds, seeds that share a fold are averaged, and a dataset needs {FEWEST_PAIRS} folds to count. On a single "
    "split, an interval holds the noise of both the seeds and the test rows. Where a check takes the best of several "
    "models, each fold picks it by validation score, and ties are broken at random. Power is the chance that the study "
    "would detect a true gain of the given size, with the scatter that was observed. An inconclusive check also gives "
    f"the gain that it could have detected with {100 * WANTED_POWER:.0f} % power."
)


def evidence_blocks(results: StudyResults, claim_results: list[ClaimResult]) -> list[Block]:
    if not claim_results:
        return []
    of_the_paper = bool(results.study.claims)
    blocks: list[Block] = [Details("How claims are judged", _method(claim_results, of_the_paper=of_the_paper))]
    ordered = sorted(claim_results, key=lambda each: not each.is_published)
    blocks += [block for each in ordered for block in _claim(results, each)]
    together: list[Block] = [verdict_table(claim_results, results.titles, of_the_paper=of_the_paper)]
    if tables := by_dataset_table(claim_results, results.titles):
        together = [Heading("All claims together", "all-claims"), *together]
        together.append(Details("All differences by dataset", [*tables]))
    return blocks + together


def _method(claim_results: list[ClaimResult], *, of_the_paper: bool) -> list[Block]:
    kinds = {claim_result.is_published for claim_result in claim_results}
    sentences = [_OF_THE_PAPER if of_the_paper else _OF_A_STUDY]
    if True in kinds and not of_the_paper:
        sentences.append(_PUBLISHED)
    if len(kinds) > 1:
        sentences.append(_OF_UNPUBLISHED)
    holds = "reproduced" if True in kinds else "supported"
    return [Paragraph(text.format(holds=holds)) for text in (" ".join(sentences), _RULES, HOW_TO_READ)]


def _claim(results: StudyResults, claim_result: ClaimResult) -> list[Block]:
    table, small_print = check_table(claim_result, results.titles)
    blocks: list[Block] = [
        Heading(f"Claim {claim_result.number}: {claim_result.claim}", claim_key(claim_result)),
        Verdict(verdict_text(claim_result.verdict, claim_result), _remarks(claim_result, results.titles)),
        table,
        forest(claim_result, results.titles),
    ]
    if links := _tables_behind(results, claim_result):
        blocks.append(Paragraph("Its runs are in", aside=True, links=links))
    if small_print:
        blocks.append(Details("Folds and power of each check", [Bullets(small_print)]))
    is_products = claim_result.claim == CLAIMS["products"].statement
    if is_products and (found := list(signature_scores(claim_data_of(results, "products")))):
        papers_way = by_test_score_table(found, claim_result.check_results[-1], results.titles)
        blocks.append(Details("The same claim as the paper tests it", [papers_way]))
    return blocks


def _remarks(claim_result: ClaimResult, titles: dict[str, str]) -> str:
    remarks = qualifications(claim_result)
    lacking = dict.fromkeys(titles.get(name, name) for each in claim_result.deciding for name in each.incomplete)
    if claim_result.provisional:
        remarks[0] += f", on {join_with_and(list(lacking))}"
    remarks += dict.fromkeys(each.check.source for each in claim_result.check_results if each.check.source)
    return "; ".join(remarks)


def _tables_behind(results: StudyResults, claim_result: ClaimResult) -> tuple[Link, ...]:
    """Link to the tables that show the claim's experiments or timings, if they show one of its datasets."""
    study = results.study
    keys = [key for key, claim in CLAIMS.items() if claim.statement == claim_result.claim]
    names = {name for key in keys for name in study.claims.get(key, [])}
    names |= {name for each in study.comparisons.get(claim_result.claim, []) for name in each.experiments}
    datasets = {name for each in claim_result.check_results for name in each.check.pairs}
    links = [
        Link(item.title.partition(":")[0], item.name)
        for item in study.report_items
        if item.section == "table"
        and (
            item.timing in names
            or any(
                cell.setup.dataset in datasets for each in item.experiments if each.name in names for cell in each.cells
            )
        )
    ]
    links += [
        Link(each.name, key_of("experiment", each.name)) for each in study.default_experiments if each.name in names
    ]
    links += [Link(each.name, key_of("timing", each.name)) for each in study.default_timings if each.name in names]
    is_timed_elsewhere = any(each.check.source for each in claim_result.check_results)
    return () if is_timed_elsewhere else tuple(links)
