"""How one number may be written: with either decimal mark, in groups, as a percentage or as a sum of money."""

import math
import re

from lgi.data.readers.tables.spellings import MISSING

PERCENT = "%"
OTHER_MARK = {".": ",", ",": "."}
UNIT_SIGN = re.compile(r"[%$¢£¥\u20a0-\u20c0]")
TWO_READINGS = "may have a decimal mark or a thousands mark; set decimal: '.' or decimal: ','"
# As labels or categories, the further ones are ordinary values.
NO_NUMBER = MISSING | {"..", "--", "–", "—", "n.a.", "missing", "unknown"}

_SWAP_MARKS = str.maketrans(".,", ",.")
_WORDS = dict.fromkeys(NO_NUMBER, math.nan) | {"true": 1.0, "false": 0.0}
_GROUPED = re.compile(r"[+-]?[1-9](?:\d{0,2}(?:[,'’\s]\d{3})+|\d?(?:,\d\d)+,\d{3})(?:\.\d*)?")  # Also 12,34,567.
_CURRENCY = r"(?:[A-Z]{0,2}[$¥]|[¢£\u20a0-\u20c0])"
_AMOUNT = re.compile(
    rf"(?P<sign>[-+−(]?)\s*(?:(?P<before>{_CURRENCY})\s*)?(?P<inner>[-+−(]?)"
    rf"(?P<digits>[.,]?\d(?:[\d.,'’\s]*\d)?|-)(?P<end>\)?)\s*(?P<after>%|{_CURRENCY})?(?P<last>\)?)"
)
_LONGEST_AMOUNT = 36  # Letters. So every amount fits into float32.


class CellError(ValueError):
    """A cell that cannot be read as a number, for a caller that knows where it is."""

    def __init__(self, index: int, text: str, cause: str) -> None:
        super().__init__(cause)
        self.index, self.text, self.cause = index, text, cause


def to_number(text: str, mark: str) -> float:
    """Parse a cell, with NaN for a missing value. Raise ValueError for a text that is not a number.

    As in a spreadsheet, 12.5% is 0.125, and (3.1) is -3.1.
    """
    if "_" in text:  # Python would read 2024_01 as a number.
        raise ValueError(text)
    plain = text if mark == "." else text.translate(_SWAP_MARKS) if "." in text else text.replace(",", ".")
    try:
        return float(plain) if plain else math.nan
    except ValueError:
        if (word := text.strip().casefold().replace("−", "-")) in _WORDS:
            return _WORDS[word]
    if amount := _as_amount(text):
        size = 0.0 if amount["digits"] == "-" else to_number(amount["digits"], mark)  # Accounts write zero as $ -.
        size = size / 100 if amount["after"] == PERCENT else size
        return size if amount["sign"] + amount["inner"] in ("", "+") else -size
    plain = plain.strip().replace("−", "-")
    return float(re.sub(r"[^\d.+-]", "", plain) if _GROUPED.fullmatch(plain) else plain)


def is_readable(text: str, mark: str) -> bool:
    try:
        to_number(text, mark)
    except ValueError:
        return False
    return True


def number_in(text: str) -> float | None:
    """The number that a text spells in digits, with a decimal point or else a decimal comma."""
    if not any(map(str.isdecimal, text)):
        return None
    return next((to_number(text, mark) for mark in OTHER_MARK if is_readable(text, mark)), None)


def is_number(text: str) -> bool:
    return number_in(text) is not None


def is_bound(text: str) -> bool:
    """Whether a text gives only a bound, as <25 does for a value below a limit of detection."""
    return text.startswith(("<", ">", "≤", "≥")) and is_number(text[1:].removeprefix("="))


def why_no_number(text: str, *, is_mark_given: bool, advice: str) -> str:
    """Say what is wrong with a cell that the decimal mark of its table cannot read."""
    if is_number(text):
        return f"has another decimal mark than {'expected; see decimal:' if is_mark_given else 'the rest'}"
    if is_bound(text.strip()):
        return "is a bound, and not a number; write the value that should stand for it, or empty the cell"
    return f"is not a number{advice}"


def unit_of(text: str) -> str | None:
    """The percent sign or the currency of a number that has one."""
    return (amount["before"] or amount["after"]) if (amount := _as_amount(text)) else None


def _as_amount(text: str) -> re.Match[str] | None:
    """Match a number that has one unit, or brackets for its sign, or both."""
    if len(text := text.strip()) > _LONGEST_AMOUNT or not (found := _AMOUNT.fullmatch(text)):
        return None
    signs = found["sign"] + found["inner"] + found["end"] + found["last"]
    units = bool(found["before"]) + bool(found["after"])
    if units == 0:
        return found if signs == "()" and found["digits"] != "-" else None
    return found if units == 1 and signs in ("", "+", "-", "−", "()") else None
