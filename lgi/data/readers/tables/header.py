"""Finding a table's header, which may stand under a title or comments, and the rows that belong to it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from lgi.data.readers.tables.delimited import COMMENT_MARKS, Row, RowReader, guess_separator, head_of, starts_comment
from lgi.data.readers.tables.file_formats import check_columns
from lgi.data.readers.tables.number_spellings import NO_NUMBER, is_number, number_in
from lgi.data.readers.tables.spellings import normalise_name
from lgi.errors import InputError, unknown

_ADD_A_HEADER = "add a header, which is a first line that names each column"


@dataclass(frozen=True, kw_only=True)
class Header:
    line: int
    cells: list[str]  # As the file has them, without empty ones at the end.
    width: int  # How many cells each row has, which may include empty ones at the end.
    has_row_names: bool  # R starts each row with a name for which the header has no cell.

    @classmethod
    def above(cls, rows: list[Row], line: int, cells: list[str]) -> "Header":
        """Build the header on this line, given the first rows under it."""
        named = cells[: max(place for place, name in enumerate(cells) if name) + 1]
        below = [row for _, row in rows if row != cells and not starts_comment(row[0])]
        usual = Counter(map(len, below)).most_common(1)[0][0] if below else len(cells)
        longer = [row for row in below if len(row) == usual and any(row[len(named) :])]
        if usual == len(cells) + 1 and longer and _are_row_names([row[0] for row in below]):
            return cls(line=line, cells=named, width=usual, has_row_names=True)
        width = usual if usual >= len(named) and not longer else len(cells)
        return cls(line=line, cells=named, width=width, has_row_names=False)

    @property
    def names(self) -> list[str]:
        return ["", *self.cells] if self.has_row_names else self.cells

    def is_repeated_by(self, cells: list[str]) -> bool:
        return len(cells) >= len(self.cells) and all(a.strip() == b for a, b in zip(cells, self.cells, strict=False))

    def fits(self, cells: list[str]) -> bool:
        return len(cells) == self.width and not any(map(str.strip, cells[len(self.cells) + self.has_row_names :]))

    def misfit(self, line: int, cells: list[str]) -> InputError:
        if len(cells) == self.width:
            return InputError(f"line {line} has a value in a column that has no name on line {self.line}; give it one")
        if len(cells) == len(self.cells):
            return InputError(f"line {line} has {len(cells)} cells, but the other rows have {self.width}")
        return InputError(
            f"line {line} has {len(cells)} cells, but the header on line {self.line} has {len(self.cells)}"
        )


def find_header(readings: dict[str, RowReader], names: Sequence[str], hints: Sequence[str]) -> tuple[str, Header]:
    """Find the separator and the header, which is the fullest row that holds the most of `names` and `hints`."""
    heads = {separator: head_of(rows) for separator, rows in readings.items()}
    if not any(heads.values()):
        next((row for row in next(iter(readings.values()))() if any(map(str.strip, row[1]))), None)  # An open quote?
        raise InputError("it is empty")
    wanted = {normalise_name(name) for name in (*names, *hints)}

    def names_held(cells: list[str]) -> int:
        return len(wanted & _normalised(cells))

    def rank(row: Row) -> tuple[int, bool, int]:
        """Rank a candidate header. A title or a comment may hold a column's name too, but has fewer cells."""
        filled = sum(map(bool, cells := row[1]))
        return names_held(cells), filled > 1 and not starts_comment(cells[0]), filled

    # Titles have spaces in them too, so under that separator only some rows may be the header.
    candidates = heads | {" ": list(_spaced_headers(heads.get(" ", [])))}
    separator = guess_separator(candidates, lambda head: max((names_held(cells) for _, cells in head), default=0))
    line, cells = max(candidates[separator], key=rank)
    check_columns(sum(map(bool, cells)))
    header = Header.above([row for row in heads[separator] if row[0] > line], line, cells)
    _check_header(header, heads[separator], names)
    return separator, header


def body(rows: RowReader, header: Header, unusual: "UnusualRows", *, keep_empty: bool) -> Iterator[Row]:
    """Yield the rows under the header. One that does not fit it is an error, and never skipped."""
    width, first_name, trails = header.width, header.cells[0], header.width > len(header.names)
    comment = marked = None
    empty: list[int] = []
    for line, cells in rows():
        if line <= header.line:
            continue
        first = cells[0].strip()
        if not first and not any(map(str.strip, cells)):
            if len(cells) == width and keep_empty:
                yield line, cells
            elif len(cells) == width:
                empty.append(line)
            continue
        if first == first_name and header.is_repeated_by(cells):
            continue
        is_marked = starts_comment(first)
        if len(cells) != width or (trails and not header.fits(cells)):
            if not is_marked:
                raise header.misfit(line, cells)
            comment = comment or (line, cells)
            continue
        if is_marked:
            marked = marked or line
        else:
            unusual.has_unmarked_rows = True
        if empty:
            unusual.empty_row = unusual.empty_row or empty[0]
        yield line, cells
    if comment and marked:
        raise InputError(f"{header.misfit(*comment)}; it may be a comment, but the row on line {marked} starts alike")
    unusual.marked_row = marked


@dataclass
class UnusualRows:
    """The unusual rows that `body` met, about which its caller may warn."""

    empty_row: int | None = None  # The first row of empty cells that has a full one below it.
    marked_row: int | None = None  # The first row that starts as a comment does.
    has_unmarked_rows: bool = False


def without_mark(name: str) -> str:
    """Strip the comment mark that NumPy writes before a header."""
    return name.lstrip("#% ") or name


def _normalised(cells: list[str]) -> set[str]:
    return {normalise_name(name) for name in {*cells, without_mark(cells[0])}}


def _spaced_headers(head: list[Row]) -> Iterator[Row]:
    """Yield the rows that may be a header under spaces: as wide as the last one, but perhaps for R's row names."""
    for line, cells in head[:-1]:
        names = cells[1:] if cells[0] in COMMENT_MARKS else cells
        if len(names) > 1 and any(names) and len(head[-1][1]) - len(names) in (0, 1):
            yield line, names


def _are_row_names(texts: list[str]) -> bool:
    measured = any(is_number(text) and not text.isdecimal() for text in texts)
    return all(texts) and len(set(texts)) == len(texts) and not measured


def _looks_like_data(cells: list[str]) -> bool:
    """Whether a row is mostly numbers. Numbers in order, such as years or wavelengths, may be a header."""
    numbers = [number for number in map(number_in, cells) if number is not None]
    steps = [later - earlier for earlier, later in pairwise(numbers)]
    in_order = all(step > 0 for step in steps) or all(step < 0 for step in steps)
    return 2 * len(numbers) >= len(cells) and not in_order


def _mostly_numbers(cells: list[str]) -> bool:
    return 2 * sum(map(is_number, cells)) >= len(cells)


def _names_units(rows: list[list[str]]) -> bool:
    """Whether the first row has more words than numbers in the columns, at least two, that are numeric below it."""
    cells = []
    for first, *others in zip(*rows, strict=True):
        known = [cell for cell in others if cell.casefold() not in NO_NUMBER]
        if len(known) > 1 and all(map(is_number, known)):
            cells.append(first)
    numbers = sum(map(is_number, cells))
    words = sum(cell.casefold() not in NO_NUMBER for cell in cells) - numbers
    # A dash is the unit of a pure number.
    has_only_dashes = "-" in cells and set(rows[0]) <= {"-", ""}
    return has_only_dashes or (len(cells) > 1 and (words > numbers or set(cells) == {"-"}))


def _check_header(header: Header, head: list[Row], names: Sequence[str]) -> None:
    cells, normalised = header.cells, [normalise_name(name) for name in header.names]
    present = _normalised(cells)
    if not normalised[0]:
        present.add(normalise_name("Unnamed: 0"))
    for name in names:
        if normalise_name(name) not in present:
            if _mostly_numbers(cells) and not any(cell.isalpha() for cell in cells[:1]):
                raise InputError(f"no column is called {name!r}; if the table has no header, {_ADD_A_HEADER}")
            raise unknown("column", name, filter(None, cells))
    below = [row for line, row in head if line > header.line and header.fits(row) and not header.is_repeated_by(row)]
    numbered = [name for name in cells if name] == [str(place) for place in range(sum(map(bool, cells)))]
    if names and (first := normalise_name(names[0])) in normalised and not numbered:
        is_a_value = any(normalise_name(row[normalised.index(first)]) == first for row in below)
        if (is_a_value and _mostly_numbers(cells)) or (is_number(names[0]) and _looks_like_data(cells)):
            raise InputError(f"line {header.line} looks like a row of data; {_ADD_A_HEADER}")
    if _names_units(below):
        line = next(line for line, row in head if row is below[0])
        raise InputError(f"line {line} has words where the other rows have numbers, as a row of units has; delete it")
    for line, row in head:
        if line < header.line and header.fits(row) and all(row[: len(cells)]) and _mostly_numbers(row):
            raise InputError(f"line {line} looks like a row of data, but stands above the header on line {header.line}")
