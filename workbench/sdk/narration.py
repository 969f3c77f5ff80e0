"""What a model declares so that its worlds can be explained: a few figures, and the turning points of a run."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.sdk.declarations import Kinship, Noun
from workbench.sdk.state import State, Table

Sites = NDArray[Any]

_FEW_LINEAGES = 10
"""While more are alive, the end of one is no news, and only round numbers are told."""
_MOST_NAMED = 3
_ROUND_LINEAGES = (1000, 300, 100, 50, 25, 20, 15)


@dataclass(frozen=True)
class Headline:
    """One of the few statistics that the Overview shows, in large figures."""

    statistic: str
    label: str
    """A few plain words."""
    is_share: bool = False
    """Whether it runs from 0 to 1, and is shown as a percentage."""
    label_for_one: str = ""
    """The words for a value of exactly 1, if they differ."""


@dataclass(frozen=True)
class Snapshot:
    """A world at one tick."""

    state: State
    cells: Table
    """As the engine's `cells` gives them. A model without cells has no rows."""


Where = Callable[[Snapshot, Snapshot], Sites]
"""The sites at which something happened, from the world at the sample before it and at the sample that showed it."""
Census = Mapping[int, int]
"""The living cells of each lineage."""
Naming = Callable[[Census, Census], str]
"""What happened, from the lineages at those two samples."""


@dataclass(frozen=True)
class TurningPoint:
    """An event for the Chronicle: a sample shows that a statistic has reached a value.

    One that is true from the start is no event. Of several with the same kind and statistic in one sample, only the
    last to be declared is told.
    """

    kind: str
    """What programs call it, such as "first", "sweep" or "extinction"."""
    text: str
    """What happened, as a sentence with no full stop."""
    statistic: str
    value: float
    _: KW_ONLY
    falling: bool = False
    """Whether the statistic comes down to the value, and not up."""
    again_from: float | None = None
    """It can happen again once the statistic has gone back as far as this. Without it, it happens once."""
    where: Where | None = field(default=None, compare=False)
    """Without it, the event is of the whole world."""
    naming: Naming | None = field(default=None, compare=False)
    """Gives a text that names the lineages concerned, in place of `text`. It costs a replay of the two samples."""


def newborn(before: Snapshot, after: Snapshot) -> Sites:
    """Where the cells stand that have appeared between two samples."""
    return np.asarray(after.cells["tile"][~np.isin(after.cells["id"], before.cells["id"])])


def departed(before: Snapshot, after: Snapshot) -> Sites:
    """Where the cells stood that have gone between two samples."""
    return newborn(after, before)


def _named(noun: Noun, numbers: list[int]) -> str:
    """Such as "lineages 2, 3 and 5"."""
    names = list(map(str, numbers[:_MOST_NAMED]))
    if len(numbers) > _MOST_NAMED:
        names.append(f"{len(numbers) - _MOST_NAMED:,} more")
    return f"{noun.one} {names[0]}" if len(names) == 1 else f"{noun.many} {', '.join(names[:-1])} and {names[-1]}"


def lineage_turning_points(lineage: Kinship, cells: Noun, *, count: str, largest_share: str) -> list[TurningPoint]:
    """Sweeps and extinctions, from the statistics that count the lineages and give the largest one's share."""
    trait, noun = lineage.trait, lineage.noun

    def largest(_: Snapshot, after: Snapshot) -> Sites:
        members = after.cells[trait]
        return np.asarray(after.cells["tile"][members == np.bincount(members).argmax()])

    def last_stand(before: Snapshot, after: Snapshot) -> Sites:
        return np.asarray(before.cells["tile"][~np.isin(before.cells[trait], after.cells[trait])])

    def sweep(words: str, share: float, again_from: float) -> TurningPoint:
        def naming(_: Census, after: Census) -> str:
            if not after:
                return text
            return f"A sweep: {noun.one} {max(after, key=after.__getitem__)} has {words} of the {cells.many}"

        text = f"A sweep: one {noun.one} has {words} of the {cells.many}"
        return TurningPoint("sweep", text, largest_share, share, again_from=again_from, where=largest, naming=naming)

    def extinction(left: int) -> TurningPoint:
        text = f"An extinction leaves {noun.counted(left)}" if left else "Life dies out"

        def naming(before: Census, after: Census) -> str:
            lost = sorted(before.keys() - after.keys())
            if not lost:
                return text
            if not left:
                return f"{text} with {_named(noun, lost)}"
            return f"The extinction of {_named(noun, lost)} leaves {noun.counted(left)}"

        return TurningPoint(
            "extinction", text, count, left, falling=True, again_from=left + 1, where=last_stand, naming=naming
        )

    def thinning(left: int) -> TurningPoint:
        text = f"Extinctions leave no more than {noun.counted(left)}"
        return TurningPoint("extinction", text, count, left, falling=True, again_from=2 * left, where=last_stand)

    extinctions = [*map(thinning, _ROUND_LINEAGES), *map(extinction, range(_FEW_LINEAGES, -1, -1))]
    return [sweep("half", 0.5, 0.3), sweep("nine tenths", 0.9, 0.6), *extinctions]
