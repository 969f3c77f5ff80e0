"""A film as plain data and as TOML. Each key holds only what differs from the key before it."""

import base64
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w

from ..session.selection import Picked
from .film import PICTURE, Film, Framing, Key, Overlay
from .reading import ALL, AUTO, NONE, WHOLE, key_after


def _short(number: float) -> float:
    return int(number) if float(number).is_integer() else number


def _camera(framing: Framing) -> object:
    if framing == Framing():
        return WHOLE
    across = ALL if framing.tiles_across is None else _short(framing.tiles_across)
    if framing.follow:
        return {"follow": True, "tiles_across": across}
    places = {name: _short(place) for name, place in (("x", framing.x), ("y", framing.y)) if place is not None}
    return places | {"tiles_across": across}


def _selection(picked: Picked | None) -> object:
    if picked is None:
        return NONE
    if picked.kin:
        return dict([picked.kin])
    if picked.heirs_since is not None:
        return {"descendants": picked.cells[0], "since": picked.heirs_since}
    return {"cell": picked.cells[0]} if len(picked.cells) == 1 else {"cells": list(picked.cells)}


def _overlay(overlay: Overlay) -> dict[str, Any]:
    data: dict[str, Any] = {"kind": overlay.kind}
    if overlay.of:
        data["of"] = overlay.of[0] if len(overlay.of) == 1 else list(overlay.of)
    data |= {"x": _short(overlay.x), "y": _short(overlay.y)}
    return data if overlay.size == 1 else data | {"size": _short(overlay.size)}


def _settings(key: Key) -> dict[str, Any]:
    return {
        "tick": key.tick,
        "cut": key.cut,
        "branch": key.branch,
        "beside": NONE if key.beside is None else key.beside,
        "difference": key.difference,
        "labels": list(key.labels),
        "select": _selection(key.select),
        "camera": _camera(key.camera),
        "channel": key.channel,
        "channel_range": list(map(_short, key.channel_range)) if key.channel_range else AUTO,
        "colour": key.colour,
        "colour_range": list(map(_short, key.colour_range)) if key.colour_range else AUTO,
        "marks": key.marks,
        "detail": key.detail,
        "caption": key.caption,
        "overlays": [_overlay(overlay) for overlay in key.overlays],
    }


def _changes(before: Key, key: Key) -> dict[str, Any]:
    own, old = _settings(key), _settings(before)
    # Some settings lapse when these change, so the rest is compared with what a reader would then have.
    leading = {name: own[name] for name in ("beside", "channel", "colour") if own[name] not in (old[name], None)}
    implied = _settings(key_after(before, leading))
    changes = {name: value for name, value in own.items() if name in leading or value not in (implied[name], None)}
    return {"at": _short(key.at), **changes}


def film_data(film: Film) -> dict[str, Any]:
    """What `parse_film` reads, as JSON can hold it. Pictures that no key shows are left out."""
    data: dict[str, Any] = {"size": f"{film.size[0]}x{film.size[1]}", "fps": film.fps}
    data |= {"background": film.background, "smooth": film.smooth}
    data["keys"] = [_changes(before, key) for before, key in zip((Key(), *film.keys), film.keys, strict=False)]
    shown = {overlay.of[0] for key in film.keys for overlay in key.overlays if overlay.kind == PICTURE}
    if pictures := {name: contents for name, contents in film.pictures.items() if name in shown}:
        data["pictures"] = {name: {"packed": base64.b64encode(one).decode()} for name, one in pictures.items()}
    return data


def _inline(value: object) -> str:
    """tomli_w would spread a camera over four lines, under a heading of its own."""
    if isinstance(value, Mapping):
        return "{ " + ", ".join(_entry(name, member) for name, member in value.items()) + " }"
    if isinstance(value, list) and any(isinstance(member, Mapping) for member in value):
        return "[\n" + "".join(f"    {_inline(member)},\n" for member in value) + "]"
    if isinstance(value, list):
        return "[" + ", ".join(map(_inline, value)) + "]"
    return tomli_w.dumps({"value": value}).removeprefix("value = ").rstrip("\n")


def _entry(name: str, value: object) -> str:
    return f"{tomli_w.dumps({name: 0}).rpartition(' = ')[0]} = {_inline(value)}"


def film_toml(film: Film, run: Path, folder: Path) -> str:
    """For a file in this folder. It names the run's file from there, so that the two can be moved together."""
    try:
        run = Path(os.path.relpath(run.resolve(), folder.resolve()))
    except ValueError:  # They are on different drives.
        run = run.resolve()
    data = {"run": run.as_posix(), **film_data(film)}
    tables = [("[[keys]]", key) for key in data.pop("keys")]
    if "pictures" in data:
        tables.append(("[pictures]", data.pop("pictures")))
    lines = [_entry(name, value) for name, value in data.items()]
    for heading, table in tables:
        lines += ["", heading, *(_entry(name, value) for name, value in table.items())]
    return "\n".join(lines) + "\n"
