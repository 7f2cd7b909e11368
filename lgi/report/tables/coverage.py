"""The table of what a study has run of the paper."""

from collections import defaultdict

from lgi.report.analysis.coverage import PARTLY_RUN, RUN, STAND_IN, WITHHELD, Covered
from lgi.report.analysis.verdicts import NOT_RUN
from lgi.report.pages.blocks import Entry, Link, Row, Table

_STATES = [RUN, WITHHELD, STAND_IN, PARTLY_RUN, NOT_RUN]


def coverage_table(kinds: dict[str, list[Covered]]) -> Table:
    """Tabulate the paper's datasets, tables and figures, with one row for those that share a state and its reason."""
    rows = []
    for kind, covered in kinds.items():
        groups = defaultdict(list)
        for each in sorted(covered, key=lambda each: _STATES.index(each.state)):
            groups[each.state, each.reason].append(Link(each.title, each.item or "limits"))
        for number, ((state, reason), links) in enumerate(groups.items()):
            which = Entry(", ".join(link.text for link in links), links=tuple(links))
            rows.append(Row(f"{kind}, {state}", [which, Entry(reason)], "" if number else "rule"))
    caption = f"What was run of the paper's {', '.join(f'{len(each)} {kind.lower()}' for kind, each in kinds.items())}."
    return Table(" and ".join(caption.rsplit(", ", 1)), ["Which", "Why"], rows, "State", prose=True, file="coverage")
