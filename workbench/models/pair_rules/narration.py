"""Pair rules in plain words: what a newcomer is told, and the turning points of a run."""

import numpy as np

from workbench.models.pair_rules.parameters import type_labels
from workbench.sdk.fields import Values
from workbench.sdk.narration import Headline, Sites, Snapshot, TurningPoint

INTRODUCTION = (
    "Each dot is a pixel, and its colour is its type. Again and again, a random pixel meets one of its neighbours, and "
    "a rule says what the two become. Every pattern here grows from those meetings. Try rewriting the rule."
)

_ANY_SHARE = 1e-12
"""Less than one pixel of any world."""


def headlines(parameters: Values) -> list[Headline]:
    labels = type_labels(parameters)
    return [Headline(f"share_{number}", label.name, is_share=True) for number, label in enumerate(labels)]


def _of_type(number: int, name: str) -> list[TurningPoint]:
    def now(_: Snapshot, after: Snapshot) -> Sites:
        return np.flatnonzero(after.state.tables["pixels"]["type"] == number)

    def last_stand(before: Snapshot, after: Snapshot) -> Sites:
        return now(after, before)

    share = f"share_{number}"
    return [
        TurningPoint("first", f"“{name}” appears", share, _ANY_SHARE, where=now),
        TurningPoint("sweep", f"“{name}” covers half of the world", share, 0.5, again_from=0.25, where=now),
        TurningPoint("sweep", f"“{name}” covers the whole world", share, 1, again_from=0.9, where=now),
        TurningPoint("extinction", f"“{name}” dies out", share, 0, falling=True, again_from=0.01, where=last_stand),
    ]


def turning_points(parameters: Values) -> list[TurningPoint]:
    return [point for number, label in enumerate(type_labels(parameters)) for point in _of_type(number, label.name)]
