"""Seeds, which are free text."""

from workbench.errors import InputError, quoted

DEFAULT_SEED = "42"
LONGEST_SEED = 1000
_FORMULA_STARTS = ("=", "+", "-", "@")


def check_seed(value: object) -> str:
    """The seed as text. The apostrophe that `spreadsheet_safe` adds is not part of it."""
    text = str(value).strip()
    if not isinstance(value, str | int) or not 0 < len(text) <= LONGEST_SEED or not text.isprintable():
        raise InputError(f"a seed is 1 to {LONGEST_SEED} characters of printable text, not {quoted(value)}")
    return text.lstrip("'") if text.lstrip("'").startswith(_FORMULA_STARTS) else text


def spreadsheet_safe(text: str) -> str:
    """Text that a spreadsheet will not take for a formula."""
    return f"'{text}" if text.startswith(_FORMULA_STARTS) and not text[1:].isdecimal() else text


def replicate_seed(seed: str, replicate: int) -> str:
    """The first replicate keeps the seed."""
    return f"{seed}-r{replicate + 1}" if replicate else seed
