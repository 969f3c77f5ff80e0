"""A figure's words: numbers on its axes, lines that fit its width, and fonts that have its letters."""

import functools
import re
import textwrap
from collections.abc import Iterable
from contextlib import suppress

from matplotlib import font_manager
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

FONT = "DejaVu Sans"
"""It comes with Matplotlib, so a figure looks the same on every machine."""
TEXT_POINTS, SMALL_POINTS = 8, 7

_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_VARIATION = re.compile("[\ufe00-\ufe0f]")
_LONGEST_TEXT = 600
_PLAIN_WEIGHTS = (400, 500)
"""Some fonts for Chinese and Japanese come only in the second."""


def printable(text: str) -> str:
    """Without the characters that an SVG may not hold, and no longer than a caption."""
    text = _UNPRINTABLE.sub(" ", text)
    return text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 1] + "…"


def number(value: float, _position: object = None) -> str:
    """In full, so that an axis needs no offset or factor in its corner."""
    text = f"{value:,.10g}" if value == 0 or 1e-5 <= abs(value) < 1e10 else f"{value:.6g}"
    return text.replace("-", "−")


def width_of(text: str, points: float) -> float:
    """Of its longest line, in points."""
    font = FontProperties(size=points)
    return max(text_to_path.get_text_width_height_descent(line, font, ismath=False)[0] for line in text.split("\n"))


def wrapped(text: str, room: float, points: float) -> str:
    """Printable, and in lines of at most `room` points."""
    lines = []
    for line in printable(text).split("\n"):
        characters, broken = len(line), line
        while characters > 1 and (width := width_of(broken, points)) > room:
            characters = max(1, min(characters - 1, int(characters * room / width)))
            broken = textwrap.fill(line, characters)
        lines.append(broken)
    return "\n".join(lines)


@functools.cache
def _add_new_fonts() -> None:
    """Matplotlib keeps its list of fonts from one launch to the next, so it lacks those installed since."""
    listed = {font.fname for font in font_manager.fontManager.ttflist}
    for path in sorted(set(font_manager.findSystemFonts()) - listed):
        with suppress(OSError, RuntimeError, ValueError):  # as for a font of coloured bitmaps
            font_manager.fontManager.addfont(path)


def _listed_family_with(character: str) -> str | None:
    upright = [
        font
        for font in font_manager.fontManager.ttflist
        if font.style == "normal" and font.weight in _PLAIN_WEIGHTS and not font.name.startswith("Last Resort")
    ]
    for font in sorted(upright, key=lambda font: (font.name != FONT, "Sans" not in font.name, font.name)):
        try:
            if font_manager.get_font(font.fname).get_char_index(ord(character)):
                return font.name
        except (OSError, RuntimeError):
            continue  # the font has gone since Matplotlib listed it
    return None


@functools.cache
def _family_with(character: str) -> str | None:
    """Ours if it has the character, or else the first installed font that has."""
    if family := _listed_family_with(character):
        return family
    _add_new_fonts()
    return _listed_family_with(character)


def letters_without_a_font(text: str) -> str:
    """Those that would be drawn as boxes. Spaces, joiners and the like need none."""
    visible = (one for one in dict.fromkeys(printable(text)) if one.isprintable() and not one.isascii())
    return "".join(one for one in visible if not _VARIATION.match(one) and _family_with(one) is None)


def families_for(texts: Iterable[str]) -> list[str]:
    """The fonts that these texts need, ours first. The last is for a program that opens an SVG and lacks them."""
    unusual = {character for text in texts for character in printable(text) if not character.isascii()}
    return [FONT, *sorted({_family_with(character) or FONT for character in unusual} - {FONT}), "sans-serif"]
