"""The tables that a state has only once they hold something: what was painted, and what came and went."""

from collections.abc import Mapping

import numpy as np

from workbench.models.microcosm.feeds import AMOUNT, Feed, Ingredient, check_feed
from workbench.models.microcosm.tables import ATOMS, ELEMENTS, ENVAL_LIMIT, MOLECULE_COLUMNS
from workbench.sdk.columns import TILE, counter
from workbench.sdk.fields import Real, Whole, by_name
from workbench.sdk.state import Columns, State, Table, blank_table, check_tables, require, row_count

MOST_FEEDS = 31
"""The feeds that can be painted in one world at once. They are numbered from 1, and 0 is that of the parameters."""
MOST_STRENGTH = 10

_FEED = Whole("feed", None, "Its number in `feeds`, or 0 for that of the parameters.", 0, MOST_FEEDS, dtype="u1")


def _stored(name: str, help: str, low: float, high: float) -> Real:
    return Real(name, None, help, low, high, dtype="i4")


def _amount(name: str, help: str) -> Real:
    return Real(name, None, help, -(2**43), 2**43)


PAINTED: dict[str, Columns] = {
    "walls": by_name(TILE),
    "flow_tiles": by_name(TILE, _stored("flow_rate", "The chance that it is washed out in a tick.", 0, 1)),
    "feed_tiles": by_name(TILE, _FEED, _stored("feed_strength", "What multiplies the amounts.", 0, MOST_STRENGTH)),
    "held_tiles": by_name(
        TILE,
        _stored("held_enval", "Its target.", -ENVAL_LIMIT, ENVAL_LIMIT),
        _stored("enval_swing", "What the height of the season adds to the target.", -ENVAL_LIMIT, ENVAL_LIMIT),
        _stored("hold_rate", "The share of the way to the target that a tick moves its enval.", 0, 1),
    ),
}
"""Each has a row for every tile that was painted, in the tiles' order. Other tiles follow the parameters."""

FEED_COLUMNS: Columns = by_name(
    Whole("feed", None, "The number of the feed that has this kind of molecule.", 1, MOST_FEEDS, dtype="u1"),
    AMOUNT,
    *(MOLECULE_COLUMNS[name] for name in (*ATOMS, "bond_multiplier")),
)

EXCHANGES: Columns = by_name(
    counter("cells_washed", "Cells washed out, which are among the deaths."),
    _amount("energy_washed", "Energy washed out with cells, which is part of the energy lost."),
    _amount("enval_held", "Enval added by holding, less that taken away."),
    counter("migrants", "Children that dispersed."),
    *(counter(f"fed_{e.lower()}", f"Atoms of {e} that came with the feed.") for e in ELEMENTS),
    *(counter(f"washed_{e.lower()}", f"Atoms of {e} that were washed out.") for e in ELEMENTS),
)

OPTIONAL_TABLES: dict[str, Columns] = {**PAINTED, "feeds": FEED_COLUMNS, "exchanges": EXCHANGES}


def table_in(tables: Mapping[str, Table], name: str) -> Table:
    """One of these tables, which has no rows if the state lacks it."""
    return tables[name] if name in tables else blank_table(OPTIONAL_TABLES[name], 0)


def device_totals(tables: Mapping[str, Table]) -> Table:
    """A state's totals and its exchanges, which the device keeps together."""
    return {**tables["totals"], **tables.get("exchanges", {})}


def totals_tables(totals: Table) -> dict[str, Table]:
    """Undoes `device_totals`."""
    exchanges = {name: totals[name] for name in EXCHANGES}
    tables = {"totals": {name: column for name, column in totals.items() if name not in EXCHANGES}}
    return tables | ({"exchanges": exchanges} if any(exchanges.values()) else {})


def feeds_in(table: Table) -> dict[int, Feed]:
    """The painted feeds, by number."""
    feeds: dict[int, Feed] = {}
    rows = zip(*(table[name].tolist() for name in ("feed", "amount", "bond_multiplier", *ATOMS)), strict=True)
    for number, amount, bond_multiplier, *atoms in rows:
        feeds[number] = (*feeds.get(number, ()), Ingredient(amount, tuple(atoms), bond_multiplier))
    return feeds


def feeds_table(feeds: Mapping[int, Feed]) -> Table:
    rows = [(number, one.amount, *one.atoms, one.bond_multiplier) for number in sorted(feeds) for one in feeds[number]]
    return {
        name: np.array([row[place] for row in rows], column.dtype)
        for place, (name, column) in enumerate(FEED_COLUMNS.items())
    }


def check_landscape(state: State, tiles: int) -> None:
    present = {name: columns for name, columns in OPTIONAL_TABLES.items() if name in state.tables}
    check_tables(present, state.tables)
    for name in present:
        require(row_count(state.tables[name]), f"the table {name} is there, but empty")
    for name in PAINTED:
        painted = table_in(state.tables, name)["tile"]
        require((np.diff(painted) > 0).all() and (painted < tiles).all(), f"a tile of {name} is out of place")
    require(row_count(table_in(state.tables, "exchanges")) <= 1, "the exchanges are not one row")

    feeds = feeds_in(table_in(state.tables, "feeds"))
    used = set(np.unique(table_in(state.tables, "feed_tiles")["feed"]).tolist()) - {0}
    require(used == feeds.keys(), "the feeds do not match their tiles")
    for feed in feeds.values():
        check_feed(feed)
        require(all(one.amount and any(one.atoms) and one.bond_multiplier for one in feed), "a feed has an empty kind")

    walls = table_in(state.tables, "walls")["tile"]
    for name in ("cells", "molecules") if len(walls) else ():
        require(not np.isin(state.tables[name]["tile"], walls).any(), f"a wall holds {name}")
