"""Reads a film from the data of its TOML file. What needs the run to be checked is left to checking.py."""

import base64
import io
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from PIL import Image

from workbench.errors import InputError, quoted, unknown, within
from workbench.files import path_to_read, reason, user_path
from workbench.sdk.fields import Choice, Colour, Real, Switch, Text, Whole
from workbench.sdk.state import LAST_TICK

from ..session.selection import Picked
from ..video.settings import parse_size
from ..view.frame import Range
from .film import HISTOGRAM, OVERLAY_KINDS, PICTURE, PLOT, SCATTER, Film, Framing, Key, Overlay

NONE, ALL, WHOLE, AUTO = "none", "all", "whole", "auto"

AT = Real("at", 0, "The key's time in the film.", 0, 3600, unit="seconds")
TICK = Whole("tick", 0, "The tick that the key shows.", 0, LAST_TICK)
FPS = Whole("fps", Film.fps, "The frames that play in a second.", 1, 120)
BACKGROUND = Colour("background", Film.background, "The colour around the world.")
OVERLAY_SIZE = Real("size", 1, "", 0.25, 4)
FEWEST_TILES = 1
MOST_KEYS, MOST_OVERLAYS, MOST_CURVES = 1000, 16, 6
LONGEST_CAPTION = 300

_MOST_CELLS = 200_000
_FURTHEST = 1_000_000
_LARGEST_PICTURE, _MOST_PIXELS = 8 * 2**20, 4096**2
_NAMES_TAKEN = {PLOT: (1, MOST_CURVES), HISTOGRAM: (1, 1), SCATTER: (2, 2), PICTURE: (1, 1)}
_EXAMPLES = {PLOT: '"population"', HISTOGRAM: '"energy"', SCATTER: '["energy", "age"]', PICTURE: '"logo"'}


def _table(given: object, what: str, known: Collection[str]) -> Mapping[str, Any]:
    if not isinstance(given, Mapping):
        raise InputError(f"expected a table with some of {', '.join(known)}, not {quoted(given)}")
    for name in given:
        if name not in known:
            raise unknown(what, name, known)
    return given


def _list(given: object, name: str, most: int) -> list[Any]:
    if not isinstance(given, list | tuple) or len(given) > most:
        raise InputError(f"{name} must be a list of at most {most:,} entries, not {quoted(given)}")
    return list(given)


def _is_word(given: object, word: str) -> bool:
    return isinstance(given, str) and given.strip().lower() == word


def _name(given: object, name: str) -> str:
    text: str = Text(name, "", "", longest=2000).parse(given)
    return text.strip()


def _whole(given: object, name: str, high: int = LAST_TICK) -> int:
    number: int = Whole(name, None, "", 0, high).parse(given)
    return number


def _real(given: object, name: str, low: float, high: float) -> float:
    number: float = Real(name, None, "", low, high, bits=40).parse(given)
    return number


def _switch(given: object, name: str) -> bool:
    return bool(Switch(name, False, "").parse(given))


def parse_caption(given: object, name: str = "caption") -> str:
    if not isinstance(given, str) or len(given) > LONGEST_CAPTION:
        raise InputError(f"{name} must be text of at most {LONGEST_CAPTION} characters, not {quoted(given)}")
    return "\n".join(given.strip().splitlines())


def _labels(given: object, name: str) -> tuple[str, ...]:
    if not isinstance(given, list | tuple) or len(given) not in (0, 2):
        raise InputError(f'{name} are two texts, such as ["Hunted", "Left alone"], not {quoted(given)}')
    return tuple(parse_caption(text, "a label") for text in given)


def _range(given: object, name: str) -> Range | None:
    if _is_word(given, AUTO):
        return None
    if not isinstance(given, list | tuple) or len(given) != 2:
        raise InputError(f'{name} is two numbers, such as [0, 10], or "{AUTO}", not {quoted(given)}')
    low, high = (_real(end, name, -1e18, 1e18) for end in given)
    if low >= high:
        raise InputError(f"{name} must rise, and {low:g} is not below {high:g}")
    return low, high


def _camera(given: object, before: Framing) -> Framing:
    if _is_word(given, WHOLE):
        return Framing()
    table = _table(given, "setting", ("x", "y", "tiles_across", "follow"))
    places = {name: _real(table[name], name, -_FURTHEST, _FURTHEST) for name in ("x", "y") if name in table}
    follows = _switch(table["follow"], "follow") if "follow" in table else before.follow and not places
    if follows and places:
        raise InputError("it cannot both follow and stand at an x or a y")
    if before.follow and not follows and len(places) < 2:
        raise InputError(f'it stops following, so it needs both x and y; or write camera = "{WHOLE}"')
    across = None if follows and not before.follow else before.tiles_across
    if "tiles_across" in table:
        wanted = table["tiles_across"]
        across = None if _is_word(wanted, ALL) else _real(wanted, "tiles_across", FEWEST_TILES, _FURTHEST)
    if follows:
        return Framing(None, None, across, follow=True)
    return Framing(places.get("x", before.x), places.get("y", before.y), across)


def _selection(given: object, tick: int | None) -> Picked | None:
    if _is_word(given, NONE):
        return None
    if isinstance(given, Mapping) and "descendants" in given:
        since = _table(given, "setting", ("descendants", "since")).get("since", tick or 0)
        return Picked((_whole(given["descendants"], "descendants", 2**63 - 1),), heirs_since=_whole(since, "since"))
    if not isinstance(given, Mapping) or len(given) != 1:
        raise InputError(f'expected one thing, such as {{ lineage = 3 }}, or "{NONE}", not {quoted(given)}')
    ((name, value),) = given.items()
    if name not in ("cell", "cells"):
        return Picked(kin=(_name(name, "a trait"), _whole(value, name, 2**53)))
    cells = [value] if name == "cell" else _list(value, name, _MOST_CELLS)
    return Picked(tuple(sorted({_whole(cell, "a cell's id", 2**63 - 1) for cell in cells})))


def _overlay(given: object, others: list[Overlay]) -> Overlay:
    table = _table({"kind": given} if isinstance(given, str) else given, "setting", ("kind", "of", "x", "y", "size"))
    kind = Choice("kind", None, "", OVERLAY_KINDS).parse(table.get("kind"))
    names = table.get("of", [])
    of = tuple(_name(name, "of") for name in _list([names] if isinstance(names, str) else names, "of", MOST_CURVES))
    fewest, most = _NAMES_TAKEN.get(kind, (0, 0))
    if not fewest <= len(of) <= most:
        advice = f"needs `of`, as in of = {_EXAMPLES[kind]}" if most else "takes no `of`"
        raise InputError(f"the kind {kind} {advice}")
    usual = Overlay.beside(others, kind, of)
    if any(other.subject == usual.subject for other in others):
        raise InputError(f"this {kind} is listed twice")
    x, y = _real(table.get("x", usual.x), "x", 0, 1), _real(table.get("y", usual.y), "y", 0, 1)
    return Overlay(kind, of, x, y, OVERLAY_SIZE.parse(table.get("size", usual.size)))


def _overlays(given: object, name: str) -> tuple[Overlay, ...]:
    overlays: list[Overlay] = []
    for number, entry in enumerate(_list(given, name, MOST_OVERLAYS), 1):
        with within(f"overlay {number}"):
            overlays.append(_overlay(entry, overlays))
    return tuple(overlays)


_READERS: dict[str, Callable[[Any, str], Any]] = {
    "at": lambda given, _: AT.parse(given),
    "tick": _whole,
    "branch": _whole,
    "beside": lambda given, name: None if _is_word(given, NONE) else _whole(given, name),
    "labels": _labels,
    **dict.fromkeys(("channel", "colour"), _name),
    **dict.fromkeys(("channel_range", "colour_range"), _range),
    **dict.fromkeys(("difference", "marks", "detail", "cut"), _switch),
    "caption": parse_caption,
    "overlays": _overlays,
}
KEY_SETTINGS = (*_READERS, "camera", "select")


def key_after(before: Key, given: object) -> Key:
    """What is left out stays as it was, but a range goes with its colouring, and labels go with their branches."""
    table = _table(given, "setting", KEY_SETTINGS)
    values = {name: read(table[name], name) for name, read in _READERS.items() if name in table}
    lapsed: dict[str, Any] = {"cut": False}
    for name in ("channel", "colour"):
        if values.get(name, getattr(before, name)) != getattr(before, name):
            lapsed[f"{name}_range"] = None
    if values.get("beside", before.beside) != before.beside:
        lapsed |= {"labels": (), "difference": False}
    key = replace(before, **lapsed | values)
    if "camera" in table:
        with within("camera"):
            key = replace(key, camera=_camera(table["camera"], before.camera))
    if "select" in table:
        with within("select"):
            key = replace(key, select=_selection(table["select"], key.tick))
    if key.camera.follow and key.select is None:
        raise InputError(f'the camera follows, but nothing is selected; give `select`, or camera = "{WHOLE}"')
    if key.beside is None and (key.difference or key.labels):
        raise InputError(f"{'difference' if key.difference else 'labels'} is for two branches, so it needs `beside`")
    return key


def _keys(given: object) -> tuple[Key, ...]:
    keys: list[Key] = []
    for number, table in enumerate(_list(given, "keys", MOST_KEYS), 1):
        with within(f"key {number}"):
            if "at" not in _table(table, "setting", KEY_SETTINGS):
                raise InputError("it needs `at`, its time in seconds")
            at = AT.parse(table["at"])
        with within(f"key {number} (at {at:g} s)"):
            if keys and at <= keys[-1].at:
                raise InputError(f"it must come after the key before it, which is at {keys[-1].at:g} s")
            keys.append(key_after(keys[-1] if keys else Key(), table))
    return tuple(keys)


def checked_picture(contents: bytes) -> bytes:
    if len(contents) > _LARGEST_PICTURE:
        raise InputError(f"it is larger than {_LARGEST_PICTURE >> 20} MiB")
    try:
        with Image.open(io.BytesIO(contents), formats=["PNG"]) as image:
            if is_small := image.width * image.height <= _MOST_PIXELS:
                image.load()
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise InputError("it is not a PNG picture, or it is damaged") from error
    if not is_small:
        raise InputError(f"it has more than {_MOST_PIXELS:,} pixels")
    return contents


def read_picture(path: Path) -> bytes:
    try:
        with within(path), path_to_read(path).open("rb") as file:
            return checked_picture(file.read(_LARGEST_PICTURE + 1))
    except OSError as error:
        raise InputError(f"{path}: {reason(error)}") from error


def _picture(given: object, folder: Path | None) -> bytes:
    if isinstance(given, str) and folder is not None:
        return read_picture(folder / user_path(given))
    table = _table(given, "setting", ["packed"])
    try:
        contents = base64.b64decode(table["packed"], validate=True)
    except (ValueError, KeyError, TypeError) as error:
        raise InputError("`packed` must hold a PNG file in Base64") from error
    return checked_picture(contents)


def _pictures(given: object, folder: Path | None) -> dict[str, bytes]:
    if not isinstance(given, Mapping):
        raise InputError(f'pictures is a table of files, such as logo = "logo.png", not {quoted(given)}')
    pictures = {}
    for name, picture in given.items():
        with within(f"the picture {quoted(name)}"):
            pictures[_name(name, "its name")] = _picture(picture, folder)
    return pictures


def parse_film(given: object, folder: Path | None = None) -> Film:
    """Its pictures' files are looked for in `folder`. Without one, as in a run's file, it may name no other file."""
    table = _table(given, "setting", ("run", "size", "fps", "background", "smooth", "keys", "pictures"))
    return Film(
        _keys(table.get("keys", [])),
        parse_size(table.get("size", Film.size)),
        FPS.parse(table.get("fps", Film.fps)),
        BACKGROUND.parse(table.get("background", Film.background)),
        _switch(table.get("smooth", Film.smooth), "smooth"),
        _pictures(table.get("pictures", {}), folder),
    )
