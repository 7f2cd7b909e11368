"""Reads and writes tables. In CSV, text that a spreadsheet would run as a formula is stored behind an apostrophe."""

from pathlib import Path

import pandas as pd

from lgi.data.readers.tables.file_formats import EXCEL, PARQUET, TEXT, format_of, missing_library
from lgi.errors import InputError
from lgi.files import atomic

# Columns that may hold what a user typed, and so stay text whatever they look like.
_TEXT_COLUMNS = (
    *("experiment", "timing", "data", "dataset", "variant"),
    *("message", "data_hash", "source", "timed_source", "choice", "reused", "revision"),
)
_FORMULA = r"^(['=+@\t\r]|-(?![\d.]+$))"  # a negative number is harmless, and may be an id
_OTHER_FORMATS = (".xls", ".xlsm", ".xlsb", ".ods", ".json", ".jsonl", ".npy", ".h5", ".feather", ".pkl", ".mtx")
_SHEET_ROWS, _SHEET_COLUMNS = 2**20, 2**14


def check_output(path: Path) -> None:
    """Refuse a name whose suffix promises a format that `write_table` cannot write."""
    if format_of(path) not in (TEXT, EXCEL, PARQUET) or path.suffix.lower() in _OTHER_FORMATS:
        raise InputError(f"{path}: a table cannot be written as {path.suffix}; use .csv, .tsv, .xlsx or .parquet")
    if message := missing_library(path):
        raise InputError(f"{path}: {message}")


def write_table(table: pd.DataFrame, path: Path) -> None:
    """Write a table in the format that its suffix names, or else as CSV."""
    if format_of(path) == EXCEL:
        _write_workbook(table, path)
    elif format_of(path) == PARQUET:
        with atomic(path) as draft:
            table.to_parquet(draft, index=False)
    else:
        write_csv(table, path, separator="\t" if path.name.lower().endswith((".tsv", ".tsv.gz")) else ",")


def write_csv(table: pd.DataFrame, path: Path, *, header: bool = True, separator: str = ",") -> None:
    safe = table.replace(_FORMULA, r"'\1", regex=True)
    if "prediction" in safe:  # A class called +1 must still match the user's own labels.
        safe["prediction"] = safe["prediction"].replace(r"^'(\+[\d.]+)$", r"\1", regex=True)
    with atomic(path) as draft:
        safe.to_csv(draft, index=False, header=header, sep=separator)


def read_csv(path: Path) -> pd.DataFrame:
    table = pd.read_csv(path, dtype=dict.fromkeys(_TEXT_COLUMNS, str), keep_default_na=False, na_values=[""])
    texts = table.columns.intersection(_TEXT_COLUMNS)
    return table.assign(**{column: table[column].fillna("").str.removeprefix("'") for column in texts})


def _write_workbook(table: pd.DataFrame, path: Path) -> None:
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    if len(table) >= _SHEET_ROWS or table.shape[1] > _SHEET_COLUMNS:
        raise InputError(f"{path}: a worksheet cannot hold {len(table):,} rows of {table.shape[1]:,} cells; use .csv")
    for text in (*table.columns, *table.select_dtypes(exclude="number").to_numpy().flat):
        if ILLEGAL_CHARACTERS_RE.search(str(text)):
            raise InputError(f"{path}: a worksheet cannot hold the control character in {text!r}; use .csv")
    with atomic(path) as draft, draft.open("wb") as file, pd.ExcelWriter(file, engine="openpyxl") as writer:
        table.to_excel(writer, index=False)
        for row in writer.book.active.iter_rows():
            for cell in row:
                if isinstance(cell.value, str):
                    cell.data_type = "s"  # Otherwise =1+1 would be a formula, and #N/A an error.
