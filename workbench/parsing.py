"""JSON and TOML as people type them, with messages that name the usual slips."""

import json
import re
import unicodedata
from typing import Any

import tomli

from workbench.errors import InputError, quoted

_CURLY_QUOTES = "“”„‘’«»"
_WINDOWS_PATH = re.compile(r'"[^"]*\\')
_DECIMAL_COMMA = re.compile(r"[=:]\s*-?[0-9]+,[0-9]")
_CAPITALISED = re.compile(r"[=:]\s*(True|False|TRUE|FALSE)\b")
_BARE_TEXT = re.compile(r"=\s*(?!true\b|false\b)[^\W\d]")


def _advice(text: str, position: int, complaint: str) -> str | None:
    """The cause and the cure of a fault at this position, if it is one that editors and people often make."""
    character = text[position : position + 1]
    line = text[text.rfind("\n", 0, position) + 1 :].partition("\n")[0]
    if not text.strip():
        return "it is empty"
    if character == "\r":
        return "its lines end in a bare carriage return; save it with the line ends LF or CRLF"
    if line.lstrip().startswith("```"):
        return "it has the ``` lines of a chat or a web page around it; delete them"
    if text.startswith(("//", "/*", "#"), position):
        return "JSON has no comments, and those of TOML begin with #"
    if "trailing comma" in complaint or (character in ("}", "]") and text[:position].rstrip().endswith(",")):
        return "there is a comma after the last item; delete it"
    if character and not character.isascii():
        name = unicodedata.name(character, "special character").lower()
        if character in _CURLY_QUOTES:
            return f'{character} is a curly quotation mark; type a straight one, "'
        if character.isspace() or not character.isprintable():
            return f"there is an invisible {name} (U+{ord(character):04X}); delete it, or type an ordinary space"
        if character in "−–":
            return f"{character} is a typographic {name}; type a plain -"
    if re.search("escape|hex", complaint, re.IGNORECASE) and _WINDOWS_PATH.search(line):
        return "a backslash within double quotes begins an escape; write a path with /, or double each backslash"
    if any(mark in line for mark in _CURLY_QUOTES[:2]) and line.count('"') % 2:
        return 'a text ends in a curly quotation mark; type a straight one, "'
    if _DECIMAL_COMMA.search(line):
        return "a number has a comma in it; write a decimal point, as in 0.5, and no separator of thousands"
    if _CAPITALISED.search(line):
        return "write true and false in small letters"
    if _BARE_TEXT.search(line) and "Invalid value" in complaint:
        return 'text goes in double quotes, as in seed = "pond"'
    return None


def _refusal(language: str, text: str, error: Exception) -> InputError:
    advice = None
    if isinstance(error, json.JSONDecodeError | tomli.TOMLDecodeError):
        advice = _advice(text, error.pos, error.msg)
    return InputError(f"not valid {language}: {error}: {advice}" if advice else f"not valid {language}: {error}")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"the key {quoted(key)} is given twice")
        found[key] = value
    return found


def parse_json(text: str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise _refusal("JSON", text, error) from error


def parse_toml(text: str) -> Any:
    try:
        return tomli.loads(text)
    except (ValueError, RecursionError) as error:
        # The parser counts positions as though every line ended in \n alone.
        raise _refusal("TOML", text.replace("\r\n", "\n"), error) from error
