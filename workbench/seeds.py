"""Seeds, which are free text."""

import numbers
import re
import unicodedata

from workbench.errors import InputError, quoted

DEFAULT_SEED = "42"
LONGEST_SEED = 1000
_FORMULA_STARTS = ("=", "+", "-", "@")


def check_seed(value: object) -> str:
    """The seed as text, letter for letter. The apostrophe that `spreadsheet_safe` adds is not part of it."""
    text = str(value).strip()
    if not isinstance(value, str | numbers.Integral) or not 0 < len(text) <= LONGEST_SEED or not text.isprintable():
        raise InputError(f"a seed is 1 to {LONGEST_SEED} characters of printable text, not {quoted(value)}")
    return text.lstrip("'") if text.lstrip("'").startswith(_FORMULA_STARTS) else text


def entered_seed(value: object, present: str = DEFAULT_SEED) -> str:
    """A seed that a user gives: é is one letter, whether it was typed as one character or as e and an accent.

    A stored run may have the other spelling. So the `present` seed, and those of its replicates, stay as they are.
    """
    seed = check_seed(value)
    if re.fullmatch(f"{re.escape(present)}(-r[0-9]+)*", seed):
        return seed
    return check_seed(unicodedata.normalize("NFC", seed))


def spreadsheet_safe(text: str) -> str:
    """Text that a spreadsheet will not take for a formula."""
    return f"'{text}" if text.startswith(_FORMULA_STARTS) and not text[1:].isdecimal() else text


def replicate_seed(seed: str, replicate: int) -> str:
    """The first replicate keeps the seed."""
    return f"{seed}-r{replicate + 1}" if replicate else seed
