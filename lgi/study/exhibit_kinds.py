"""The kinds of table and figure that a study can `show`. The planner and the report both read this one table."""

from dataclasses import dataclass

TABLE, FIGURE = "table", "figure"


@dataclass(frozen=True)
class Kind:
    section: str
    show: str
    make: str  # as "module:function". It maps the evidence and an exhibit to `Table`s, or to `Plot`s
    needs: str = "experiments"  # the key that its entry must have, if any
    part: str = ""  # if it draws one run and not all seeds: the part of that run's `History` that it draws


# The first of each section is its default. A method may bring further kinds.
SHARED_KINDS = (
    Kind(TABLE, "scores", "lgi.report.table_kinds:scores"),
    Kind(TABLE, "homophily", "lgi.report.table_kinds:homophily"),
    Kind(TABLE, "differences", "lgi.report.table_kinds:differences"),
    Kind(TABLE, "layers", "lgi.report.table_kinds:layers"),
    Kind(TABLE, "datasets", "lgi.report.table_kinds:datasets", needs="datasets"),
    Kind(TABLE, "timing", "lgi.report.table_kinds:timing", needs="timing"),
    Kind(TABLE, "formulas", "lgi.report.table_kinds:formulas", needs=""),
    Kind(TABLE, "measures", "lgi.report.table_kinds:measures", needs="measures"),
    Kind(FIGURE, "evolution", "lgi.report.figure_kinds:evolution", part="graphs"),
    Kind(FIGURE, "graphs", "lgi.report.figure_kinds:graphs", part="graphs"),
    Kind(FIGURE, "embedding", "lgi.report.figure_kinds:embedding", part="embedding"),
    Kind(FIGURE, "curves", "lgi.report.figure_kinds:curves"),
    Kind(FIGURE, "geometry", "lgi.report.figure_kinds:geometry"),
    Kind(FIGURE, "against_k", "lgi.report.figure_kinds:against_k"),
    Kind(FIGURE, "against_homophily", "lgi.report.figure_kinds:against_homophily"),
    Kind(FIGURE, "against_data", "lgi.report.figure_kinds:against_data"),
    Kind(FIGURE, "measures", "lgi.report.figure_kinds:measures", needs="measures"),
    Kind(FIGURE, "field", "lgi.report.figure_kinds:field", needs="datasets"),
    Kind(FIGURE, "timing", "lgi.report.figure_kinds:timing", needs="timing"),
    Kind(FIGURE, "diagram", "lgi.report.figure_kinds:diagram", needs=""),
)
