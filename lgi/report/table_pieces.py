"""Cutting a long table into pieces that each fit a page of the PDF."""

import textwrap

from lgi.report.blocks import Row, Table

# The columns of a table of prose, as shares of the text's width, by the number of columns after the first.
_PROSE_WIDTHS = {2: [0.27, 0.4, 0.25], 3: [0.4, 0.13, 0.2, 0.17], 4: [0.3, 0.13, 0.15, 0.14, 0.16]}
_LETTERS_PER_LINE = 120
# A page holds 78 lines. The rest is left for a heading, the caption, the rules and the footnotes.
_LINES_OF_PROSE, _LINES_OF_NUMBERS = 60, 46


def prose_widths(table: Table) -> list[float]:
    return _PROSE_WIDTHS[len(table.columns)]


def pieces(table: Table) -> list[list[Row]]:
    most = _LINES_OF_PROSE if table.prose else _LINES_OF_NUMBERS
    cut: list[list[Row]] = []
    for row in table.rows:
        if not cut or sum(_lines(table, each) for each in [*cut[-1], row]) > most:
            ends_in_a_heading = cut and len(cut[-1]) > 1 and cut[-1][-1].style == "head"
            cut.append([cut[-1].pop()] if ends_in_a_heading else [])
        cut[-1].append(row)
    return cut


def _lines(table: Table, row: Row) -> int:
    if not table.prose:
        return 1 + max((len(entry.note.splitlines()) for entry in row.entries), default=0)
    cells = [row.label, *(f"{entry.text}\n{entry.note}" for entry in row.entries)]
    return max(
        sum(len(textwrap.wrap(line, int(share * _LETTERS_PER_LINE))) for line in cell.splitlines())
        for cell, share in zip(cells, prose_widths(table), strict=False)
    )
