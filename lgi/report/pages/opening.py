"""The sections with which a report opens: its answer and, for the paper, its coverage and the published numbers."""

from collections import Counter

from lgi.report.analysis.coverage import covered_datasets, covered_items, reproduces_the_paper
from lgi.report.analysis.study_results import StudyResults
from lgi.report.analysis.verdicts import ClaimResult
from lgi.report.pages.answer import agreement_sentences, claim_sentences, coverage_sentence
from lgi.report.pages.blocks import Block, Bullets, Chart, Details, Link, Paragraph, Section
from lgi.report.pages.claim_charts import forest, overview
from lgi.report.pages.findings import Finding, timing_findings
from lgi.report.pages.model_chart import model_chart
from lgi.report.pages.score_columns import ScoreColumn, score_columns
from lgi.report.tables.beside_paper import beside_paper_tables, published_cells
from lgi.report.tables.coverage import coverage_table

_FURTHER = (
    Link("the findings in full", "in-full"),
    Link("the limits of this study", "limits"),
    Link("the models", "models"),
    Link("the method", "method"),
)


def charts_of(results: StudyResults, claim_results: list[ClaimResult]) -> list[Chart]:
    """List every chart that the study's report shows."""
    charts = (
        [overview(claim_results), *(forest(each, results.titles) for each in claim_results)] if claim_results else []
    )
    if not reproduces_the_paper(results.study):
        charts.append(model_chart(score_columns(results)))
    return [chart for chart in charts if not chart.is_empty]


def opening_sections(
    results: StudyResults, claim_results: list[ClaimResult], columns: list[ScoreColumn], scores: list[Finding]
) -> list[Section]:
    blocks: list[Block] = [Paragraph(" ".join(claim_sentences(claim_results)))] if claim_results else []
    claims: list[Block] = [overview(claim_results)] if claim_results else []
    if reproduces_the_paper(results.study):
        covered = {"Datasets": covered_datasets(results)}
        covered |= {f"{kind.title()}s": covered_items(results, kind) for kind in ("table", "figure")}
        cells = published_cells(results)
        blocks.append(Paragraph(" ".join([coverage_sentence(covered["Datasets"]), *agreement_sentences(cells)])))
        shown, others = beside_paper_tables(cells)
        beside: list[Block] = [*shown, Details("Second-hand numbers, and those that cannot be compared", [*others])]
        return [
            Section("Findings", [*blocks, *claims, *_state_of_the_runs(results)], "findings"),
            Section("Coverage of the paper", [coverage_table(covered)], "coverage"),
            Section("The paper beside us", beside, "beside-the-paper"),
        ]
    blocks += claims
    if lines := [each.short for each in scores] or list(timing_findings(results)):
        blocks += [Bullets(lines), model_chart(columns)]
    blocks = blocks or [Paragraph("There is no finding yet, as no run or timing has a result.")]
    return [Section("Findings", blocks + _state_of_the_runs(results), "findings")]


def _state_of_the_runs(results: StudyResults) -> list[Block]:
    runs = results.runs.drop_duplicates("run_id")
    counts, made = Counter(runs["status"]), runs[~runs["status"].isin(["missing", "failed"])]
    blocks: list[Block] = []
    if len(runs):
        summary = f"{counts['ok']:,} of {len(runs):,} runs finished"
        if len(made):
            minutes, devices = made["seconds"].sum() / 60, ", ".join(sorted(set(made["device"])))
            time = f"{minutes / 60:,.1f} hours" if minutes > 120 else f"{minutes:.1f} minutes"
            summary += f", in {time} of training on {devices}"
        summary += ". Every number here was measured, unless it is marked as published. See also"
        further = tuple(each for each in _FURTHER if each.key != "limits" or results.study.limits)
        blocks.append(Paragraph(summary, aside=True, links=further))
    blocks += [Paragraph(warning, warning=True) for warning in results.study.warnings]
    warnings = {
        "Runs still to do: {:,}. A cell that lacks some of its runs says how many it has.": counts["missing"],
        "Runs taken from recorded results, and not trained here: {:,}.": sum(map(bool, made.get("reused", []))),
        "Datasets whose runs did not all see the same data: {:,}. See data_hash in runs.csv.": (
            made.groupby("dataset")["data_hash"].nunique() > 1
        ).sum(),
        "Runs without a result: {:,}. They are left out of the means, which may flatter their models, and are listed "
        "below.": len(runs) - counts["ok"] - counts["missing"] - counts["skipped"],
        "Runs skipped, as their dataset is too large for their model: {:,}. They are listed below.": counts["skipped"],
        "Timings made by other code than the present version: {:,}. To repeat them, add redo=other-code after "
        "--config.": (results.timings["source"] != results.code).sum(),
    }
    return blocks + [Paragraph(text.format(count), warning=True) for text, count in warnings.items() if count]
