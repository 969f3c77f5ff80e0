"""The values of numbers and strings as they are written."""

import re

from workbench.models.pair_rules.javascript.conversions import number_in
from workbench.models.pair_rules.javascript.values import code_units

_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|u\{[0-9a-fA-F]+\}|0[0-9]?|.)", re.DOTALL)
_LETTERS = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v", "0": "\0"}
_LINE_ENDS = "\n\u2028\u2029"


def number_written(text: str) -> float | None:
    """None for a BigInt, and for an old octal number such as 010."""
    if text.endswith("n") or re.match("0[0-9_]", text):
        return None
    return number_in(text.replace("_", ""))


def _unescaped(found: re.Match[str]) -> str:
    escape = found[1]
    if escape in _LETTERS:
        return _LETTERS[escape]
    if escape[0] in "xu":
        return chr(int(escape[1:].strip("{}"), 16))
    if escape[0] in "0123456789":
        raise ValueError(escape)
    return "" if escape in _LINE_ENDS else escape


def string_written(text: str) -> str | None:
    """Of what stands between the quotes. None if it has a faulty escape, or an old octal one."""
    try:
        return code_units(_ESCAPE.sub(_unescaped, text))
    except (ValueError, OverflowError):
        return None
