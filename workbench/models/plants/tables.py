"""The tables of a state of plants."""

from workbench.models.plants.parameters import MOST_GENES, amount
from workbench.sdk.columns import BIRTH_TICK, ID, LAST_ID, TILE, counter
from workbench.sdk.fields import Choice, Real, Switch, Whole, by_name
from workbench.sdk.state import LAST_TICK, Columns

TYPES = ("sprout", "leaf", "antenna", "root", "wood", "seed")
SPROUT, LEAF, ANTENNA, ROOT, WOOD, SEED = range(len(TYPES))
WALL, EMPTY = len(TYPES), len(TYPES) + 1
"""What else a tile can hold, on the device."""
DIRECTIONS = ("north", "east", "south", "west")
STEPS = ((0, -1), (1, 0), (0, 1), (-1, 0))
LONE = len(DIRECTIONS)
GENE_BYTES = 21
MOST_CLANS = 2**24
"""A clan's number must be exact in the float32 that the view draws."""

_PLENTY = 9e14


def _energy(name: str, help: str) -> Real:
    return amount(name, None, help, _PLENTY, -_PLENTY)


def _byte(name: str, help: str, high: int = 255) -> Whole:
    return Whole(name, None, help, 0, high, dtype="u1")


CELL_FIELDS: Columns = by_name(
    Choice("type", None, "What kind of cell it is.", TYPES, dtype="u1"),
    Choice("facing", None, "Where it faces.", DIRECTIONS, dtype="u1"),
    _energy("energy", "E."),
    _energy("inbox", "The energy that arrives next tick."),
    Choice("parent", None, "Where its parent is.", (*DIRECTIONS, "none"), dtype="u1"),
    _byte("children", "A bit for each direction in which it has a child, from north = 1.", 15),
    _byte("feed", "A bit for each direction in which it sends energy.", 15),
    _byte("life", "How many more ticks of hunger would kill it."),
    Whole("level", None, "Its depth in the plant.", 0, LAST_TICK, dtype="i4"),
    _byte("gene", "Its active gene.", MOST_GENES - 1),
    _byte("rest", "The ticks until a lone seed sprouts."),
    Switch("flying", None, "Whether it is a flying seed.", dtype="u1"),
    Whole("genome", None, "Its genome's identity: the id of the first cell that had it.", 0, LAST_ID),
    Whole("clan", None, "Its founder's number, from 1.", 1, MOST_CLANS, dtype="u4"),
    ID,
    BIRTH_TICK,
)

GAINS = by_name(
    _energy("energy_supplied", "Energy and soil from the start and from edits."),
    _energy("energy_from_light", "Energy gained by leaves."),
    _energy("energy_forgiven", "Negative energy that was written off."),
)
LOSSES = by_name(
    _energy("energy_upkeep", "Energy paid for upkeep, steps and bites."),
    _energy("energy_work", "Energy lost in making cells."),
    _energy("energy_shot", "Energy lost in hostile shots."),
    _energy("energy_rounded", "Energy lost to rounding when it was scattered."),
)
REPORTED_TOTALS = by_name(
    counter("births", "Cells born or placed, founders included."),
    counter("deaths", "Cells that died, eaten ones included."),
    counter("eaten", "Cells eaten."),
    counter("mutations", "Sprouts grown with a new genome."),
    counter("cell_steps", "Ticks lived, over all cells."),
    *GAINS.values(),
    *LOSSES.values(),
)
TOTALS = REPORTED_TOTALS | by_name(counter("clans_founded", "The number of the newest clan."))

TABLES: dict[str, Columns] = {
    "tiles": by_name(
        Whole("organic", None, "Each tile's organic matter, row by row.", 0, int(_PLENTY)),
        amount("charge", None, "C.", _PLENTY),
        Switch("wall", None, "Whether the tile is a wall.", dtype="u1"),
    ),
    "cells": {"tile": TILE, **CELL_FIELDS},
    "genomes": by_name(Whole("genome", None, "An identity that some sprout or seed has, in rising order.", 0, LAST_ID)),
    "genome_bytes": by_name(_byte("value", f"Each genome's {GENE_BYTES} × G bytes in turn.")),
    "totals": TOTALS,
}
