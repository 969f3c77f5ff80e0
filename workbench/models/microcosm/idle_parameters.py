"""Finds the landscape's parameters that can have no effect, as they are painted over or have nothing to act on."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from workbench.models.microcosm.landscape_parameters import LANDSCAPE, usual_hold
from workbench.sdk.edit import Edit
from workbench.sdk.fields import Values

_PART_PAINTED_BY = {"set_flow": "flow", "set_feed": "feed", "hold_enval": "hold"}
_REPLACED_BY = {
    "flow_rate": ("set_flow", "rate"),
    "feed": ("set_feed", "feed"),
    "held_enval": ("hold_enval", "value"),
    "hold_rate": ("hold_enval", "rate"),
    "enval_swing": ("hold_enval", "swing"),
}
_SWINGS = ("flow_swing", "enval_swing", "hold_rate_swing")


class _Paint:
    """What a run's edits do to its landscape. Their order is ignored, so any reset is taken to uncover some tile."""

    def __init__(self, tiles: int, edits: Iterable[tuple[Edit, bool]]) -> None:
        self.kinds: set[str] = set()
        self.swings = False
        self._painted = {part: np.zeros(tiles, bool) for part in _PART_PAINTED_BY.values()}
        self._uncovered: set[str] = set()
        for edit, is_made in edits:
            self.kinds.add(edit.kind)
            if edit.kind == "reset_landscape":
                self._uncovered.add(edit.arguments["part"])
            elif edit.kind == "set_feed" and edit.arguments["feed"] is None:
                self._uncovered.add("feed")
            elif edit.kind in _PART_PAINTED_BY and is_made:
                self._painted[_PART_PAINTED_BY[edit.kind]][edit.sites] = True
            if edit.kind == "hold_enval" and edit.arguments["swing"] != 0:
                self.swings = True

    def is_everywhere(self, kind: str) -> bool:
        part = _PART_PAINTED_BY[kind]
        return self._uncovered.isdisjoint((part, "all")) and bool(self._painted[part].all())


def idle_parameters(
    names: Collection[str], worlds: Sequence[Values], edits: Iterable[tuple[Edit, bool]]
) -> dict[str, str]:
    if not any(field.name in names for field in LANDSCAPE):
        return {}
    paint = _Paint(worlds[0]["width"] * worlds[0]["height"], edits)
    reasons = {
        name: f"{kind} gives every tile a {argument} of its own; change that edit's {argument}, or reset_landscape"
        for name, (kind, argument) in _REPLACED_BY.items()
        if paint.is_everywhere(kind)
    }
    if "set_flow" not in paint.kinds and not any(world["flow_rate"] for world in worlds):
        reasons |= dict.fromkeys(("feed", "flow_swing"), "no tile has a flow; set flow_rate")
    if "hold_enval" not in paint.kinds and not any(usual_hold(world)["hold_rate"] for world in worlds):
        reasons["hold_rate_swing"] = "no tile's enval is held; set hold_rate"
    if not paint.swings and not any(world[swing] for world in worlds for swing in _SWINGS):
        reasons["season_length"] = f"nothing follows the seasons; set one of {', '.join(_SWINGS)}"
    return {name: reason for name, reason in reasons.items() if name in names}
