"""The ways to change a world by hand. Each works out everything that can fail before it writes."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from workbench.errors import InputError
from workbench.models.microcosm import genesis
from workbench.models.microcosm.feeds import FeedText, read_feed
from workbench.models.microcosm.formulas import atoms_of, check_formula
from workbench.models.microcosm.genomes import Patch, Specimen, check_patch, check_specimen, patch_toward
from workbench.models.microcosm.landscape import Landscape
from workbench.models.microcosm.landscape_parameters import USUAL_HOLD_RATE
from workbench.models.microcosm.landscape_tables import MOST_STRENGTH
from workbench.models.microcosm.memory import Memory
from workbench.models.microcosm.patching import check_updates_apply, patched
from workbench.models.microcosm.tables import (
    CELL_FIELDS,
    ENVAL_LIMIT,
    ENZYME_FIELDS,
    METABOLIC_TYPES,
    MOLECULE_COLUMNS,
    MOST_LINEAGES,
    enzyme_owners,
)
from workbench.sdk.draws import Draws
from workbench.sdk.edit import Edit
from workbench.sdk.edit_kinds import DENSITY, Edits, ReadTables
from workbench.sdk.field_values import encoded
from workbench.sdk.fields import ONE, Choice, Document, Values, Whole
from workbench.sdk.maps import Map, MapValue
from workbench.sdk.regions import Sites
from workbench.sdk.state import Table, row_count, select_rows

MOST_NEW_MOLECULES = 50_000_000


@dataclass(frozen=True)
class Target:
    memory: Memory
    landscape: Landscape
    world: int
    sites: Sites
    seed: str
    parameters: Values
    number: int

    def occupied(self) -> NDArray[np.bool_]:
        return np.asarray(self.memory.take(self.world, "lineage", self.sites) != 0)

    def open_sites(self) -> Sites:
        return self.sites[~self.landscape.is_wall(self.world, self.sites)]

    def thinned(self, sites: Sites, density: float) -> Sites:
        return sites[Draws(self.seed, self.number, sites).unit("density") < DENSITY.encode(density)]

    def stored(self, field: Map, value: MapValue) -> NDArray[np.int64]:
        """For each site."""
        return field.on_sites(value, self.sites, self.memory.width, self.memory.height)

    def note_supply(self, molecules: Table, sign: int) -> None:
        self.memory.totals.add(self.world, {name: sign * count for name, count in genesis.supply(molecules).items()})


EDITS = Edits()

_AMOUNT = Map("amount", 0.5, "What is added to each tile; it may be negative.", -ENVAL_LIMIT, ENVAL_LIMIT)
_VALUE = Map("value", 0, "Each tile's new enval.", -ENVAL_LIMIT, ENVAL_LIMIT)


def _write_enval(target: Target, amounts: NDArray[np.int64], *, keep_old: bool) -> None:
    old = target.memory.take(target.world, "enval", target.sites).astype(np.int64)
    wanted = (old if keep_old else np.zeros_like(old)) + amounts
    new = np.clip(wanted, -ENVAL_LIMIT * ONE, ENVAL_LIMIT * ONE)
    target.memory.put(target.world, "enval", target.sites, new)
    target.memory.totals.add(target.world, {"enval_sum": (new - old).sum(), "saturations": (new != wanted).sum()})


@EDITS.declare("Add enval", _AMOUNT)
def add_enval(target: Target, amount: MapValue) -> None:
    """Adds to the enval of each tile."""
    _write_enval(target, target.stored(_AMOUNT, amount), keep_old=True)


@EDITS.declare("Set enval", _VALUE)
def set_enval(target: Target, value: MapValue) -> None:
    """Sets the enval of each tile."""
    _write_enval(target, target.stored(_VALUE, value), keep_old=False)


@EDITS.declare(
    "Add molecules",
    Document("formula", "A", "The molecule's atoms, such as A2BC.", "a formula", check_formula),
    Whole("count", 1, "How many are added to each tile.", 1, 1000),
    MOLECULE_COLUMNS["bond_multiplier"],
)
def add_molecules(target: Target, formula: str, count: int, bond_multiplier: float) -> None:
    """Lays new molecules on each tile that is not a wall."""
    sites = target.open_sites()
    atoms = atoms_of(formula)
    total = count * len(sites)
    if total > MOST_NEW_MOLECULES:
        raise InputError(f"one edit adds at most {MOST_NEW_MOLECULES:,} molecules, and this would add {total:,}")
    target.memory.reserve_records(total * sum(atoms))
    tiles = np.repeat(sites, count)
    kinds = np.zeros(total, np.uint8)
    molecules = genesis.loose_molecules(tiles, kinds, np.array([atoms]), target.seed, target.parameters, target.number)
    molecules["bond_multiplier"][:] = MOLECULE_COLUMNS["bond_multiplier"].encode(bond_multiplier)
    target.memory.add_molecules(target.world, molecules)
    target.note_supply(molecules, 1)


@EDITS.declare("Clear molecules")
def clear_molecules(target: Target) -> None:
    """Removes the molecules lying on each tile. Those inside cells stay."""
    target.note_supply(target.memory.clear_tiles(target.world, target.sites), -1)


def _founders(target: Target, density: float) -> tuple[Table, Table]:
    memory = target.memory
    totals = memory.totals.read(target.world)
    empty = replace(target, sites=target.sites[~target.occupied()]).open_sites()
    return genesis.founders(
        target.thinned(empty, density),
        target.seed,
        target.parameters,
        tick=memory.tick,
        edit=target.number,
        first_lineage=totals["lineages_founded"] + 1,
        mean_enval=totals["enval_sum"] // memory.tiles,
    )


def _place(target: Target, cells: Table, enzymes: Table) -> None:
    if cells["lineage"].max(initial=0) > MOST_LINEAGES:
        raise InputError(f"a run can found at most {MOST_LINEAGES:,} lineages")
    target.memory.write_cells(target.world, cells, enzymes)
    founded = len(np.unique(cells["lineage"]))
    added = {"births": row_count(cells), "lineages_founded": founded, "energy_placed": cells["energy"].sum()}
    target.memory.totals.add(target.world, added)


@EDITS.declare("Place founders", DENSITY, genetic=True)
def place_founders(target: Target, density: float) -> None:
    """Puts a founder, with a lineage of its own, on each empty tile."""
    _place(target, *_founders(target, density))


@EDITS.declare(
    "Place specimen",
    Document("specimen", None, "The cell to copy.", "a specimen", check_specimen),
    DENSITY,
    genetic=True,
)
def place_specimen(target: Target, specimen: Specimen, density: float) -> None:
    """Puts a copy of a specimen on each empty tile. The copies share one new lineage."""
    cells, enzymes = _founders(target, density)
    cells["lineage"][:] = cells["lineage"][:1]
    if "energy" in specimen:
        cells["energy"][:] = CELL_FIELDS["energy"].encode(specimen["energy"])
    _place(target, *patched(cells, enzymes, patch_toward(specimen, len(genesis.FOUNDER_ENZYMES)), target.parameters))


@EDITS.declare("Kill", replace(DENSITY, help="The chance that each cell is killed."), on_cells=True)
def kill(target: Target, density: float = 1) -> None:
    """Kills each cell. Its molecules drop on its tile."""
    target.memory.run_on_tiles("kill_cells", target.world, target.thinned(target.sites, density), edit=target.number)


def _check_patch_is_used(edit: Edit, read_tables: ReadTables | None) -> None:
    patch: Patch = edit.arguments["patch"]
    has_updates = any(operation["op"] == "update" for operation in patch["enzymes"])
    if read_tables is None or edit.sites is None or not has_updates:
        return
    tables = read_tables()
    chosen = np.isin(tables["cells"]["tile"], edit.sites)
    types = tables["enzymes"]["enzyme_type"][chosen[enzyme_owners(tables["cells"])]]
    check_updates_apply(tables["cells"]["enzyme_count"][chosen], types, patch)


@EDITS.declare(
    "Patch genome",
    Document("patch", check_patch({}), "The change, in the genome patch format.", "a genome patch", check_patch),
    genetic=True,
    check=_check_patch_is_used,
    on_cells=True,
)
def patch_genome(target: Target, patch: Patch) -> None:
    """Applies a genome patch to each cell, or to none if it does not fit one of them."""
    cells, enzymes = target.memory.read_cells(target.world, target.sites[target.occupied()])
    target.memory.write_cells(target.world, *patched(cells, enzymes, patch, target.parameters))


def _check_specificity_is_used(edit: Edit, _: ReadTables | None) -> None:
    enzyme_type, specificity = edit.arguments["enzyme_type"], edit.arguments["specificity"]
    if enzyme_type not in METABOLIC_TYPES and specificity != ENZYME_FIELDS["specificity"].default:
        raise InputError(f"specificity = {specificity} would have no effect, as {enzyme_type}s have no specificity")


@EDITS.declare(
    "Knock out",
    replace(ENZYME_FIELDS["enzyme_type"], default="anabolase"),
    ENZYME_FIELDS["specificity"],
    genetic=True,
    check=_check_specificity_is_used,
    on_cells=True,
)
def knock_out(target: Target, enzyme_type: str, specificity: str) -> None:
    """Removes each cell's enzymes of this class. For a metabolic class, it removes only those with this specificity.

    A cell that is left with no enzyme dies.
    """
    cells, enzymes = target.memory.read_cells(target.world, target.sites[target.occupied()])
    wanted = encoded(ENZYME_FIELDS, {"enzyme_type": enzyme_type, "specificity": specificity})
    lost = (enzymes["enzyme_type"] == wanted["enzyme_type"]) & np.isin(
        enzymes["specificity"], (0, wanted["specificity"])
    )
    cells["enzyme_count"][:] = np.bincount(enzyme_owners(cells)[~lost], minlength=row_count(cells))
    viable = cells["enzyme_count"] > 0
    target.memory.write_cells(target.world, select_rows(cells, viable), select_rows(enzymes, ~lost))
    kill(replace(target, sites=cells["tile"][~viable]))


@EDITS.declare("Build wall")
def build_wall(target: Target) -> None:
    """Makes each tile a wall. Its cell is killed and its molecules are removed."""
    target.landscape.paint(target.world, "walls", target.sites)
    kill(target)
    clear_molecules(target)


@EDITS.declare("Remove wall")
def remove_wall(target: Target) -> None:
    """Opens each tile that is a wall. It is empty, and has the enval that the wall kept."""
    target.landscape.erase(target.world, "walls", target.sites)


_FLOW_RATE = Map("rate", 0.003, "The chance in each tick that a tile is washed out and refilled.", 0, 1)


@EDITS.declare("Set flow", _FLOW_RATE)
def set_flow(target: Target, rate: MapValue) -> None:
    """Gives each tile a flow rate of its own, in place of the parameter flow_rate."""
    target.landscape.paint(target.world, "flow_tiles", target.sites, flow_rate=target.stored(_FLOW_RATE, rate))


_STRENGTH = Map("strength", 1, "Each amount in the feed is multiplied by this.", 0, MOST_STRENGTH)


@EDITS.declare(
    "Set feed",
    FeedText("feed", None, "The feed's molecules. If unset, they are those of the parameter feed.", optional=True),
    _STRENGTH,
)
def set_feed(target: Target, feed: str | None, strength: MapValue) -> None:
    """Gives each tile a feed of its own, which it gets whenever the flow washes it out."""
    own = None if feed is None else read_feed(feed)
    target.landscape.paint_feed(target.world, target.sites, own, target.stored(_STRENGTH, strength))


_HOLD = {
    "held_enval": Map("value", 0.5, "The target that enval is drawn toward.", -ENVAL_LIMIT, ENVAL_LIMIT),
    "hold_rate": Map("rate", USUAL_HOLD_RATE, "The share of the way to the target that enval moves in a tick.", 0, 1),
    "enval_swing": Map("swing", 0, "How far the target rises and falls with the seasons.", -ENVAL_LIMIT, ENVAL_LIMIT),
}


@EDITS.declare("Hold enval", *_HOLD.values())
def hold_enval(target: Target, **given: MapValue) -> None:
    """Draws each tile's enval toward a target of its own from now on, in place of the parameters' target."""
    columns = {column: target.stored(field, given[field.name]) for column, field in _HOLD.items()}
    target.landscape.paint(target.world, "held_tiles", target.sites, **columns)


_PARTS = {"flow": "flow_tiles", "feed": "feed_tiles", "hold": "held_tiles"}


@EDITS.declare(
    "Reset landscape",
    Choice("part", "all", "What is reset: the flow, the feed, the held enval, or all three.", ("all", *_PARTS)),
)
def reset_landscape(target: Target, part: str) -> None:
    """Makes each tile's flow, feed and held enval follow the parameters again."""
    for name in _PARTS if part == "all" else [part]:
        target.landscape.erase(target.world, _PARTS[name], target.sites)
