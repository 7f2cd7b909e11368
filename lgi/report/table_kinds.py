"""The tables of an exhibit, for each kind in `lgi.study.exhibit_kinds`."""

import pandas as pd

from lgi.analysis.evidence import Evidence
from lgi.report.blocks import Table
from lgi.report.descriptive_tables import dataset_table, formula_table, layer_table
from lgi.report.tables import difference_table, homophily_table, measure_table, score_table, target_tables
from lgi.report.timing_tables import timing_table
from lgi.study.exhibits import Exhibit


def scores(evidence: Evidence, exhibit: Exhibit) -> list[Table]:
    parts = _parts(evidence, exhibit)
    tables = [score_table(evidence, runs, best=exhibit.best, published=exhibit.published) for runs in parts]
    return tables + [table for runs in parts for table in target_tables(evidence, runs)]


def homophily(evidence: Evidence, exhibit: Exhibit) -> list[Table]:
    return [homophily_table(evidence, runs, exhibit.published) for runs in _parts(evidence, exhibit)]


def differences(evidence: Evidence, exhibit: Exhibit) -> list[Table]:
    return [difference_table(evidence, runs) for runs in _parts(evidence, exhibit)]


def measures(evidence: Evidence, exhibit: Exhibit) -> list[Table]:
    return [measure_table(evidence, runs, exhibit.measures) for runs in _parts(evidence, exhibit)]


def layers(evidence: Evidence, exhibit: Exhibit) -> list[Table]:
    setups = [[cell.setup for each in part for cell in each.cells] for part in exhibit.parts]
    known = [own for own in setups if all(setup.key in evidence.layers for setup in own)]
    return [layer_table(own, evidence.layers, evidence.titles) for own in known]


def datasets(evidence: Evidence, exhibit: Exhibit) -> list[Table]:
    return [dataset_table(evidence, exhibit.datasets)]


def timing(evidence: Evidence, exhibit: Exhibit) -> list[Table]:
    rows = evidence.timings_of(exhibit)
    return [timing_table(rows, evidence.code)] if len(rows) else []


def formulas(evidence: Evidence, exhibit: Exhibit) -> list[Table]:
    return [formula_table()]


def _parts(evidence: Evidence, exhibit: Exhibit) -> list[pd.DataFrame]:
    return [evidence.runs_of(part) for part in exhibit.parts]
