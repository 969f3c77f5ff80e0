"""One world's walls, flow, feed and held enval, as the host keeps them: the parameters, and what was painted."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from workbench.models.microcosm import landscape_layout as layout
from workbench.models.microcosm.feeds import (
    AMOUNT,
    Feed,
    Ingredient,
    mean_atoms,
    most_atoms,
    read_feed,
)
from workbench.models.microcosm.landscape_parameters import usual_hold
from workbench.models.microcosm.landscape_tables import (
    PAINTED,
)
from workbench.models.microcosm.parameters import SOUP
from workbench.models.microcosm.spares import Demand
from workbench.models.microcosm.tables import ELEMENTS
from workbench.sdk.fields import ONE, Values
from workbench.sdk.regions import Sites
from workbench.sdk.state import Table, row_count

RATES = ("flow_rate", "hold_rate")
_TABLE_OF = {column: name for name, columns in PAINTED.items() for column in columns if column != "tile"}


def _soup(parameters: Values) -> Feed:
    """What a new world's tiles start with."""
    amounts = {kind: AMOUNT.encode(parameters[f"initial_{kind.lower()}"]) for kind in SOUP}
    return tuple(
        Ingredient(amount, tuple(map(kind.count, ELEMENTS)), ONE) for kind, amount in amounts.items() if amount
    )


@dataclass(frozen=True)
class Usual:
    """What the parameters give to a tile that was not painted."""

    ground: Mapping[str, int]
    """As stored, for each plane."""
    feed: Feed
    flow_swing: float

    @staticmethod
    def of(parameters: Values) -> "Usual":
        real = {"flow_rate": parameters["flow_rate"] or 0, "feed_strength": 1, "feed": 0, **usual_hold(parameters)}
        feed = _soup(parameters) if parameters["feed"] is None else read_feed(parameters["feed"])
        return Usual({name: round(value * ONE) for name, value in real.items()}, feed, parameters["flow_swing"] or 0)


@dataclass(frozen=True, eq=False)
class Terrain:
    """One world's landscape. It is replaced, never changed."""

    tiles: int
    usual: Usual
    painted: Mapping[str, Table]
    painted_feeds: Mapping[int, Feed]

    @property
    def walls(self) -> Sites:
        return self.painted["walls"]["tile"]

    @property
    def feeds(self) -> dict[int, Feed]:
        return {0: self.usual.feed, **self.painted_feeds}

    @cached_property
    def top_flow_rate(self) -> int:
        return self._highest("flow_rate")

    @cached_property
    def holds(self) -> bool:
        return self._highest("hold_rate") > 0

    def _highest(self, rate: str) -> int:
        return int(self.painted[_TABLE_OF[rate]][rate].max(initial=self.usual.ground[rate]))

    def values(self, name: str, tiles: Sites) -> NDArray[np.int32]:
        """What one of the ground's planes holds on these tiles."""
        table = self.painted[_TABLE_OF[name]]
        if row_count(table) == self.tiles:
            values: NDArray[np.int32] = table[name][tiles].astype(np.int32)
        else:
            values = np.full(len(tiles), self.usual.ground[name], np.int32)
            is_painted = among(tiles, table["tile"])
            values[is_painted] = table[name][np.searchsorted(table["tile"], tiles[is_painted])]
        if name in RATES:
            values[among(tiles, self.walls)] = 0
        return values

    @cached_property
    def demand(self) -> Demand:
        if not self.top_flow_rate:
            return Demand(0, 0)
        everywhere = np.arange(self.tiles, dtype=np.int32)
        rates, feed_numbers, strengths = (self.values(name, everywhere) for name in layout.GROUND[:3])
        # The kernel may round a rate up.
        peak_rates = np.minimum(rates * (1 + abs(self.usual.flow_swing)) + (rates > 0), ONE) / ONE
        refills = np.bincount(feed_numbers, peak_rates * strengths / ONE, layout.FEED_SLOTS)
        mean = sum(refills[number] * mean_atoms(feed) for number, feed in self.feeds.items())
        return Demand(mean, max(map(most_atoms, self.feeds.values())) * -(-int(strengths.max()) // ONE))


def among(tiles: Sites, sorted_tiles: Sites) -> NDArray[np.bool_]:
    """As np.isin, but a few tiles take little time however many are painted."""
    if not len(sorted_tiles):
        return np.zeros(len(tiles), bool)
    return np.asarray(sorted_tiles.take(np.searchsorted(sorted_tiles, tiles), mode="clip") == tiles)
