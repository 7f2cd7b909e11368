"""The sections of a report, in order."""

import re
from collections import Counter
from dataclasses import replace

from lgi import __version__
from lgi.data.kinds import FEW_LABELS, LINKS
from lgi.pipeline.study.experiments import Experiment
from lgi.pipeline.study.report_items import ReportItem
from lgi.report.analysis.claims import decide_claims
from lgi.report.analysis.study_results import StudyResults
from lgi.report.pages.blocks import (
    Block,
    Bullets,
    Chart,
    Details,
    Document,
    Heading,
    Paragraph,
    Picture,
    Section,
    Table,
    key_of,
    unfolded,
)
from lgi.report.pages.datasets import remarks
from lgi.report.pages.evidence import evidence_blocks
from lgi.report.pages.findings import findings_in_full, score_findings
from lgi.report.pages.opening import opening_sections
from lgi.report.pages.pictures import WITHHELD, Pictures
from lgi.report.pages.score_columns import SCORE_KINDS, score_columns
from lgi.report.pages.warnings import score_warnings
from lgi.report.tables.descriptive import choice_tables, dataset_table, settings_table
from lgi.report.tables.geometry import geometry_blocks
from lgi.report.tables.held_out import metric_table, recall_table, user_data_cells
from lgi.report.tables.kinds import TABLE_MAKERS
from lgi.report.tables.scores import homophily_table, score_table, target_tables
from lgi.report.tables.timing_methods import fastest
from lgi.report.tables.timings import timing_command, timing_table
from lgi.report.tables.tuning import chosen_table
from lgi.training.runs.records import MOST_DRAWN_NODES

_MOST_FAILURES_LISTED = 200
_NOT_DRAWN = f"Graphs of more than {MOST_DRAWN_NODES:,} nodes, and those trained in batches, are not drawn."
_WITHHELD = "This figure shows single patients, and is left out, as the terms of their data forbid passing them on."
_PROTOCOLS = {
    "cv10": "The protocol cv10 divides the labelled rows into ten folds. Seed s tests on fold s, validates on the next "
    "fold, and trains on the other eight.",
    "random": "The protocol random splits the labelled rows anew for each seed, with 60 % for training, 20 % for "
    "validation and 20 % for testing.",
    "official": "The protocol official uses the splits that come with the dataset, and seed s takes split s. If there "
    "is only one split, the seeds vary only the training.",
    FEW_LABELS: "The protocol few_labels picks, for each seed, a few nodes of each class for training and as many for "
    "validation. The rest are tested.",
    LINKS: "The protocol links splits the edges anew for each seed, with 85 % for training, 5 % for validation and "
    "10 % for testing, and adds as many non-edges. Models see only the training edges.",
}
_FAIRNESS = (
    "All models get the same splits. No loss or reward uses a validation or test label, and each run is tested at the "
    "epoch with its best validation score. Nothing is tuned unless a table says so."
)
_OF_TIMINGS = (
    "The workflow runs no other job beside a timing. Each case is timed in a process of its own, after a warm-up that "
    "includes any compilation."
)


def compose(results: StudyResults, pictures: Pictures) -> Document:
    study = results.study
    report_items = {
        f"{kind.title()}s": [
            block
            for each in study.report_items
            if each.section == kind
            for block in _report_item(results, each, pictures)
        ]
        for kind in ("table", "figure")
    }
    claim_results, columns = decide_claims(results), score_columns(results)
    scores = list(score_findings(results, columns))
    sections = [
        *opening_sections(results, claim_results, columns, scores),
        Section("Verdicts", evidence_blocks(results, claim_results), "verdicts"),
        *(Section(title, blocks, title.lower()) for title, blocks in report_items.items()),
        *(
            Section(each.name, _experiment(results, each, pictures), key_of("experiment", each.name))
            for each in study.default_experiments
        ),
        Section("Predictions for the test rows", _held_out(results, pictures), "predictions"),
        Section("Runtime", _timings(results, pictures), "runtime"),
        Section("The findings in full", findings_in_full(results, claim_results, scores), "in-full"),
        Section("Runs without a result", _failures(results), "failures"),
        Section("Datasets", _datasets(results, pictures), "datasets"),
        Section("Geometry of the data", geometry_blocks(results, pictures), "geometry"),
        Section("The models", [Bullets(models)] if (models := _models(results)) else [], "models"),
        Section("Limits of this study", [Bullets(study.limits)] if study.limits else [], "limits"),
        Section("Open choices", [*choice_tables(study.experiments)], "choices"),
        Section("Method", [Bullets(_method(results))], "method"),
    ]
    footer = (
        f"Made by lgi {__version__} (code {results.code}). dDGM is from Sáez de Ocáriz Borde, Kazi, Barbero and "
        "Liò, “Latent Graph Inference using Product Manifolds”, ICLR 2023."
    )
    filled = [replace(each, blocks=_illustrated(each.blocks, pictures)) for each in sections if each.blocks]
    return Document(study.title, _opening(results), _with_file_names(filled), footer)


def _illustrated(blocks: list[Block], pictures: Pictures) -> list[Block]:
    """Give each chart its pictures, and put a notice in place of a picture that is withheld."""
    shown: list[Block] = []
    for block in blocks:
        if isinstance(block, Picture) and not block.file:
            shown.append(Paragraph(f"{_WITHHELD} {block.caption}".strip()))
        elif not isinstance(block, Chart):
            shown.append(block)
        elif not block.is_empty:
            shown.append(replace(block, pictures=tuple(pictures.get(block.name, []))))
    return shown


def _opening(results: StudyResults) -> list[Block]:
    blocks: list[Block] = [Paragraph(f"Warning. {sentence}", warning=True) for sentence in score_warnings(results)]
    if results.study.description:
        blocks.append(Paragraph(results.study.description))
    return blocks


def _report_item(results: StudyResults, item: ReportItem, pictures: Pictures) -> list[Block]:
    shown: list[Block] = [*pictures.get(item.name, [])]
    if item.section == "table":
        shown = [*_named(TABLE_MAKERS[item.show](results, item), item.name)]
    if item.show in SCORE_KINDS:
        chosen = [table for part in item.parts for table in chosen_table(results, results.runs_of(part))]
        shown += _what_was_chosen(_named(chosen, f"{item.name}-chosen"))
    if item.show == "timing" and (sentence := fastest(results.timings_of(item))) and shown:
        shown.insert(0, Paragraph(sentence))
    note = [Paragraph(item.note)] if item.note else []
    return [Heading(item.title, item.name), *note, *(shown or [_in_place_of(results, item)])]


def _named(tables: list[Table], name: str) -> list[Table]:
    names = [name] if len(tables) == 1 else [f"{name}-{n}" for n in range(1, len(tables) + 1)]
    return [replace(table, file=name) for table, name in zip(tables, names, strict=True)]


def _what_was_chosen(tables: list[Table]) -> list[Block]:
    return [Details("Chosen settings", [*tables])] if tables else []


def _in_place_of(results: StudyResults, item: ReportItem) -> Block:
    if item.kind.part and any(results.study.datasets[setup.dataset].terms for setup in item.setups):
        return WITHHELD
    return Paragraph("Not shown: its runs, timings or prepared data are not available.", warning=True)


def _experiment(results: StudyResults, experiment: Experiment, pictures: Pictures) -> list[Block]:
    runs = results.runs_of([experiment])
    homophily = [homophily_table(results, runs)] if runs["latent_homophily"].notna().any() else []
    return [
        score_table(results, runs),
        *_what_was_chosen(chosen_table(results, runs)),
        *target_tables(results, runs),
        *homophily,
        settings_table(experiment, results.titles),
        *pictures.get(f"experiment {experiment.name}", []),
    ]


def _held_out(results: StudyResults, pictures: Pictures) -> list[Block]:
    blocks: list[Block] = []
    for dataset, cells in user_data_cells(results):
        sizes = results.facts[dataset.name].get("class_sizes", {})
        blocks += [metric_table(dataset, cells, sizes), *recall_table(dataset, cells, sizes)]
        blocks += pictures.get(f"test rows {dataset.name}", [])
    return blocks


def _timings(results: StudyResults, pictures: Pictures) -> list[Block]:
    blocks: list[Block] = []
    for timing in results.study.default_timings:
        rows = results.timings[results.timings["timing"] == timing.name]
        blocks.append(Heading(timing.name, key_of("timing", timing.name)))
        if timing.description:
            blocks.append(Paragraph(timing.description))
        if sentence := fastest(rows):
            blocks.append(Paragraph(sentence))
        absent = Paragraph("This timing has not run, or none of its methods runs on this device.", warning=True)
        blocks.append(timing_table(rows, results.code, timing_command(results.study)) if len(rows) else absent)
        blocks += pictures.get(f"timing {timing.name}", [])
    return blocks


def _failures(results: StudyResults) -> list[Block]:
    runs = results.runs[~results.runs["status"].isin(["ok", "missing"])].drop_duplicates("run_id")
    lines = [f"{run.run_id}: {run.status}. {run.message}" for run in runs[:_MOST_FAILURES_LISTED].itertuples()]
    if len(runs) > len(lines):
        lines.append("The rest are in runs.csv.")
    return [Bullets(lines)] if lines else []


def _datasets(results: StudyResults, pictures: Pictures) -> list[Block]:
    study = results.study
    blocks: list[Block] = [dataset_table(results, study.datasets)] if study.datasets else []
    for name, dataset in study.datasets.items():
        facts = results.facts[name]
        sentences = [f"{dataset.label}. {dataset.credit}."]
        if dataset.licence:
            sentences.append(f"Licence: {dataset.licence}.")
        sentences += remarks(dataset, facts)
        if dataset.has_ids and facts.get("unlabelled"):
            sentences.append(f"Their predictions are in results/{study.name}/predictions/{name}.csv.")
        blocks += [Paragraph(" ".join(sentences)), *pictures.get(f"dataset {name}", [])]
    return blocks


def _models(results: StudyResults) -> list[str]:
    """Describe each method that the findings and the tables name."""
    methods = dict.fromkeys(cell.setup.model.method for each in results.study.experiments for cell in each.cells)
    described = [each.description for each in methods if each.description.summary]
    return [
        *dict.fromkeys(
            f"{each.summary} It is from {each.credit}." if each.credit else each.summary for each in described
        )
    ]


def _method(results: StudyResults) -> list[str]:
    setups = [cell.setup for each in results.study.experiments for cell in each.cells]
    lines = [*dict.fromkeys(_PROTOCOLS[setup.settings.protocol] for setup in setups), _FAIRNESS]
    if any(setup.model.method.keeps_graph for setup in setups):
        lines.append(_NOT_DRAWN)
    if len(results.timings):
        lines.append(_OF_TIMINGS)
    return lines


def _with_file_names(sections: list[Section]) -> list[Section]:
    """Give each table that has no file name one that is made from its section's title."""
    blocks = unfolded(block for each in sections for block in each.blocks)
    taken = Counter(["summary", *(block.file for block in blocks if isinstance(block, Table))])

    def named(block: Block, title: str) -> Block:
        if isinstance(block, Details):
            return replace(block, blocks=[named(each, f"{title} {block.summary}") for each in block.blocks])
        if not isinstance(block, Table) or block.file or block.collapsed:
            return block
        stem = re.sub(r"[^a-z0-9]+", "_", title.lower()).strip("_")[:40] or "table"
        taken[stem] += 1
        return replace(block, file=stem if taken[stem] == 1 else f"{stem}.{taken[stem]}")

    return [replace(each, blocks=[named(block, each.title) for block in each.blocks]) for each in sections]
