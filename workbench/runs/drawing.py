"""The core's one way to the renderer, which belongs to the interface and is loaded only when a run is first drawn."""

from __future__ import annotations

from importlib import import_module
from typing import Any, TypedDict


class PictureOptions(TypedDict, total=False):
    """What `Run.picture` and `Run.record` both take."""

    size: tuple[int, int] | None
    channel: str | None
    colour: str | None
    counter: bool
    legend: bool
    key: bool
    marks: bool
    detail: bool


def drawing() -> Any:
    """The module ui/video/scripting.py. It is found by name, so that the core imports no graphics."""
    return import_module("workbench.ui.video.scripting")
