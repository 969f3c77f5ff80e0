"""The branches that a run's own film shows. Its keys name them by number, so the history must know of them."""

from collections.abc import Mapping
from typing import Any

FILM = "film"
"""A run keeps its film as the attachment of this name."""


def filmed_branches(attachments: Mapping[str, Any]) -> dict[int, list[int]]:
    """For each branch's number, the keys that show it, counted from 1. What is damaged in the film is passed over."""
    film = attachments.get(FILM)
    keys = film.get("keys") if isinstance(film, Mapping) else None
    showing: dict[int, list[int]] = {}
    in_force: dict[str, object] = {}
    for place, key in enumerate(keys if isinstance(keys, list) else (), 1):
        if isinstance(key, Mapping):
            in_force |= {name: key[name] for name in ("branch", "beside") if name in key}
        for number in in_force.values():
            if isinstance(number, int):
                showing.setdefault(number, []).append(place)
    return showing
