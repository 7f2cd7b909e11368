"""The rows of a text file, as the csv module parses them."""

import csv
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from statistics import mode

from lgi.data.readers.tables.file_formats import MOST_COLUMNS, check_columns
from lgi.data.readers.tables.text_files import TextFile
from lgi.errors import InputError

SEPARATORS = ",;\t| "
HEAD_ROWS = 50  # The header must be among these, not counting comments.
COMMENT_MARKS = ("#", "%")
_SPREADSHEET_ERROR = re.compile(r"#N/A|#[A-Z/0]+[!?]")
_MOST_HEAD_LINES = 1000

Row = tuple[int, list[str]]  # A line number and its cells.
RowReader = Callable[[], Iterator[Row]]  # Each call starts at the top, so that no file is held in memory as text.


class OpenQuoteError(InputError):
    """An unclosed quote, which would merge several rows into one cell."""


def text_rows(file: TextFile) -> dict[str, RowReader]:
    """The file's rows under each separator that it may have."""
    return {separator: partial(_rows, file, separator) for separator in SEPARATORS}


def head_of(rows: RowReader) -> list[Row]:
    """The first rows that are not blank, without the spaces around their cells."""
    head, uncommented = [], 0
    with suppress(OpenQuoteError):  # The separator may be the wrong one. If not, reading the rest reports the quote.
        for line, cells in islice(rows(), _MOST_HEAD_LINES):
            if any(stripped := [cell.strip() for cell in cells]):
                head.append((line, stripped))
                uncommented += not starts_comment(stripped[0])
            if uncommented == HEAD_ROWS:
                break
    return head


def guess_separator(heads: Mapping[str, list[Row]], score: Callable[[list[Row]], int] = lambda head: 0) -> str:
    """Choose a file's separator, given its first rows under each.

    The best `score` decides, which counts what the caller expects to find, such as columns' names. Among equals, the
    separator that splits the most rows wins. Commas and spaces lose ties, as they also occur inside cells.
    """

    # A dialect sniffer cannot use what the caller expects. CleverCSV 0.8.5 splits edges such as `a b 0,5` at their
    # commas, and finds no separator in edges such as `1,2,a;b;c`.
    def rank(separator: str) -> tuple[bool | int, ...]:
        head = heads[separator]
        widths = [len(cells) for _, cells in head if not starts_comment(cells[0])]
        below_title = widths[widths.index(mode(widths)) :] if widths else []
        split = max(0, len(below_title) - 2 * below_title.count(1))  # A row that stays whole counts against it.
        found, is_space = score(head), separator == " "
        splits_any = max(widths, default=1) > 1
        is_confirmed = found > 0 and splits_any and not is_space
        return bool(head), found, is_confirmed, split, not is_space, split > 0 and separator != ","

    return max(heads, key=rank)


def starts_comment(cell: str) -> bool:
    return cell.startswith(COMMENT_MARKS) and not _SPREADSHEET_ERROR.fullmatch(cell)


def _rows(file: TextFile, separator: str) -> Iterator[Row]:
    spanned: list[str] = []  # The lines of the row that is being parsed.

    def lines() -> Iterator[str]:
        # With the extra line, a quote that is left open on the last one spans two lines, as it does elsewhere.
        for text in chain(file.lines(), ["\n"]):
            if separator == " ":
                text = text.replace("\t", " ").strip() + "\n"
            elif len(text) > 100 * MOST_COLUMNS:
                check_columns(text.count(separator))
            spanned.append(text)
            yield text

    line = 1
    try:
        for cells in csv.reader(lines(), delimiter=separator, skipinitialspace=True):
            if len(spanned) > 1 and _swallows_rows(spanned, separator, len(cells)):
                raise csv.Error
            if cells:
                yield line, cells
            line += len(spanned)
            spanned.clear()
    except csv.Error:
        if len(spanned) == 1:
            raise OpenQuoteError(f"line {line} has a cell of over {csv.field_size_limit():,} letters") from None
        raise OpenQuoteError(
            f'line {line}: a quote is left open, and would swallow the lines below; close it, or remove the "'
        ) from None


def _swallows_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether a cell with line breaks is a mistake: its quote is not closed, or its lines are whole rows."""
    try:
        next(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    return all(text.count(separator) == width - 1 for text in lines if text.strip())
