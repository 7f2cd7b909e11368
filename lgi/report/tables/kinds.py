"""The tables of a report item, for each kind in `lgi.pipeline.study.report_item_kinds`."""

import pandas as pd

from lgi.pipeline.study.report_items import ReportItem
from lgi.report.analysis.study_results import StudyResults
from lgi.report.pages.blocks import Table
from lgi.report.tables.descriptive import dataset_table, formula_table, layer_table
from lgi.report.tables.scores import difference_table, homophily_table, measure_table, score_table, target_tables
from lgi.report.tables.timings import timing_command, timing_table


def scores(results: StudyResults, item: ReportItem) -> list[Table]:
    parts = _parts(results, item)
    tables = [score_table(results, runs, best=item.best, published=item.published) for runs in parts]
    return tables + [table for runs in parts for table in target_tables(results, runs)]


def homophily(results: StudyResults, item: ReportItem) -> list[Table]:
    return [homophily_table(results, runs, item.published) for runs in _parts(results, item)]


def differences(results: StudyResults, item: ReportItem) -> list[Table]:
    return [difference_table(results, runs) for runs in _parts(results, item)]


def measures(results: StudyResults, item: ReportItem) -> list[Table]:
    return [measure_table(results, runs, item.measures) for runs in _parts(results, item)]


def layers(results: StudyResults, item: ReportItem) -> list[Table]:
    setups = [[cell.setup for each in part for cell in each.cells] for part in item.parts]
    known = [group for group in setups if all(setup.key in results.layers for setup in group)]
    return [layer_table(group, results.layers, results.titles) for group in known]


def datasets(results: StudyResults, item: ReportItem) -> list[Table]:
    return [dataset_table(results, item.datasets)]


def timing(results: StudyResults, item: ReportItem) -> list[Table]:
    rows = results.timings_of(item)
    return [timing_table(rows, results.code, timing_command(results.study, item.name))] if len(rows) else []


def formulas(results: StudyResults, item: ReportItem) -> list[Table]:
    return [formula_table()]


def _parts(results: StudyResults, item: ReportItem) -> list[pd.DataFrame]:
    return [results.runs_of(part) for part in item.parts]


TABLE_MAKERS = {
    each.__name__: each for each in (scores, homophily, differences, layers, datasets, timing, formulas, measures)
}
