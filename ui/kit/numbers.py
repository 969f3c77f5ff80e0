"""Reads numbers as people type them, in the user's locale. A decimal point is understood in every locale."""

import math
import re
from typing import Any

from PySide6.QtCore import QLocale

from workbench import InputError
from workbench.sdk.fields import Field, Real, Whole

_SPACES = " \u00a0\u202f'\u2019"
"""Marks that set thousands apart, and never decimals."""
_ONE_MARK_AND_THREE_DIGITS = re.compile(r"([-+−]?[1-9]\d{0,2})([.,])(\d{3})")
_GROUPED = re.compile(
    rf"(?P<whole>[-+−]?[1-9]\d{{0,2}}(?P<mark>[.,{_SPACES}])\d{{3}}(?:(?P=mark)\d{{3}})*)"
    r"(?:(?!(?P=mark))[.,](?P<decimals>\d*))?"
)


def _decimal_mark() -> str:
    return QLocale().decimalPoint()


def standard_number(text: str, name: str, *, whole: bool = False, largest: float = math.inf) -> str:
    """The number with a decimal point and no grouping. Other text is returned as it is.

    Raises InputError, with `name`, for one such as 1.000 that has two readings. The window itself groups
    thousands with commas, so 1,000 has two even where the comma is the decimal mark, unless 1000 is over `largest`.
    """
    number, decimal_mark = text.strip(), _decimal_mark()
    if doubtful := _ONE_MARK_AND_THREE_DIGITS.fullmatch(number):
        before, mark, after = doubtful.groups()
        as_thousands, as_decimals = before + after, f"{before}.{after}"
        if whole and mark != decimal_mark:
            return as_thousands
        too_many_for_thousands = abs(int(as_thousands.replace("−", "-"))) > largest
        if not whole and mark == decimal_mark and (mark == "." or too_many_for_thousands):
            return as_decimals
        small = f"{before}{decimal_mark}{after.rstrip('0')}".rstrip(decimal_mark)
        raise InputError(f"{name}: {number} could mean two things; write {as_thousands} or {unambiguous(small)}")
    if grouped := _GROUPED.fullmatch(number):
        digits = grouped["whole"].replace(grouped["mark"], "")
        return f"{digits}.{grouped['decimals']}" if grouped["decimals"] else digits
    if re.fullmatch(rf"[-+−]?\d*{re.escape(decimal_mark)}\d*([eE][-+−]?\d+)?", number):
        return number.replace(decimal_mark, ".")
    return text


def unambiguous(number: str) -> str:
    """A decimal fraction that will be read back as one: 1.125 becomes 1.1250 where a point may group thousands."""
    if _decimal_mark() != "." and _ONE_MARK_AND_THREE_DIGITS.fullmatch(number):
        return f"{number}0"
    return number


def parse_typed(field: Field, text: str) -> Any:
    """The field's value from text that the user typed. Raises InputError."""
    if isinstance(field, Real | Whole):
        largest = max(abs(field.low), abs(field.high))
        text = standard_number(text, field.name, whole=isinstance(field, Whole), largest=largest)
    return field.parse(text)
