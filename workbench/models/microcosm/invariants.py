"""The laws that every Microcosm world keeps."""

import numpy as np

from workbench.models.microcosm import layout
from workbench.models.microcosm.genesis import atom_totals
from workbench.models.microcosm.landscape_tables import EXCHANGES, check_landscape, device_totals
from workbench.models.microcosm.memory import Memory
from workbench.models.microcosm.tables import (
    ATOMS,
    ELEMENTS,
    ENZYME_FIELDS,
    ENZYME_TYPES,
    FIELDS_OF_TYPE,
    LARGEST_MOLECULE,
    MOST_LINEAGES,
    TABLES,
    combat_levels,
    molecule_sizes,
)
from workbench.sdk.state import State, check_tables, require, row_count


def _check_cells(state: State, tiles: int) -> None:
    cells, enzymes = state.tables["cells"], state.tables["enzymes"]
    founded = state.tables["totals"]["lineages_founded"][0]
    require((np.diff(cells["tile"]) > 0).all() and (cells["tile"] < tiles).all(), "a cell has no tile of its own")
    require(0 <= founded <= MOST_LINEAGES and (cells["lineage"] <= founded).all(), "a lineage was never founded")
    require(len(np.unique(cells["id"])) == row_count(cells), "two cells have one id")
    require((cells["birth_tick"] <= state.tick).all(), "a cell is not born yet")
    require((cells["enzyme_count"] <= state.parameters["max_enzymes"]).all(), "a cell has too many enzymes")
    require(cells["enzyme_count"].sum() == row_count(enzymes), "the enzymes do not match the cells")
    for name, column in TABLES["cells"].items():
        require(column.stored_range[0] <= 0 or cells[name].all(), f"a cell's {name} is 0")
    for name in ENZYME_FIELDS.keys() - {"enzyme_type"}:
        used = np.array([name in FIELDS_OF_TYPE[enzyme_type] for enzyme_type in ENZYME_TYPES])[enzymes["enzyme_type"]]
        require(not enzymes[name][~used].any(), f"an enzyme has {name}, which its class lacks")
        require(ENZYME_FIELDS[name].stored_range[0] <= 0 or enzymes[name][used].all(), f"an enzyme's {name} is 0")


def _check_molecules(state: State, tiles: int) -> None:
    molecules = state.tables["molecules"]
    sizes, held = molecule_sizes(molecules), molecules["held"].astype(bool)
    in_order = (np.diff(molecules["tile"] * 2 + held) >= 0).all()
    require(in_order and (molecules["tile"] < tiles).all(), "a molecule is out of place")
    require(((sizes > 0) & (sizes <= LARGEST_MOLECULE)).all(), "a molecule has no atoms, or too many")
    require(molecules["bond_multiplier"].all(), "a molecule's bond_multiplier is 0")
    require(((molecules["wait"] == 0) == held).all(), "a molecule has missed its turn")
    require(np.isin(molecules["tile"][held], state.tables["cells"]["tile"]).all(), "no cell holds a held molecule")


def _check_ledgers(state: State) -> None:
    totals = dict.fromkeys(EXCHANGES, 0) | {
        name: int(column[0]) for name, column in device_totals(state.tables).items()
    }
    cells = state.tables["cells"]
    for element, atoms in zip(ELEMENTS.lower(), atom_totals(state.tables["molecules"]), strict=True):
        due = totals[f"supplied_{element}"] + totals[f"transmuted_{element}"]
        due += totals[f"fed_{element}"] - totals[f"washed_{element}"]
        require(atoms == due, f"there are {atoms} atoms of {element.upper()}, and the ledger says {due}")
    require(sum(totals[f"transmuted_{e}"] for e in ELEMENTS.lower()) == 0, "transmutation changed the total of atoms")
    require(row_count(state.tables["molecules"]) == totals["molecules"], "the count of molecules is wrong")
    require(row_count(cells) == totals["births"] - totals["deaths"], "the population is not births less deaths")
    require(state.tables["tiles"]["enval"].sum(dtype=np.int64) == totals["enval_sum"], "enval was made or lost")
    income = totals["energy_placed"] + totals["energy_gained"]
    outgoings = totals["energy_spent"] + totals["energy_maintenance"] + totals["energy_lost"]
    require(int(cells["energy"].sum()) == income - outgoings, "the cells' energy does not match its flows")


def check_state(state: State) -> None:
    """Raises InputError unless the state is well formed and its ledgers balance."""
    check_tables(TABLES, state.tables)
    tiles = state.parameters["width"] * state.parameters["height"]
    require(row_count(state.tables["tiles"]) == tiles, "the field does not fit the world")
    require(row_count(state.tables["totals"]) == 1, "the totals are not one row")
    _check_cells(state, tiles)
    _check_molecules(state, tiles)
    check_landscape(state, tiles)
    _check_ledgers(state)


def check_caches(memory: Memory, world: int, state: State) -> None:
    cells, enzymes, molecules = (state.tables[name] for name in ("cells", "enzymes", "molecules"))
    held = molecules["held"].astype(bool)
    counts = memory.lying_atoms(world)
    for element, name in enumerate(ATOMS):
        lying = np.bincount(molecules["tile"], molecules[name] * ~held, memory.tiles)
        require((counts[element] == lying).all(), f"a tile's count of {ELEMENTS[element]} is wrong")
    inside = np.bincount(molecules["tile"], molecule_sizes(molecules) * held, memory.tiles)
    require((memory.read(world, "held_atoms") == inside).all(), "a cell's count of atoms is wrong")
    occupied = np.flatnonzero(memory.read(world, "occupied"))
    require(np.array_equal(occupied, cells["tile"]), "the map of occupied tiles is wrong")
    for name, enzyme_type in (("attack", "attackase"), ("defense", "defensase")):
        levels = combat_levels(cells, enzymes, enzyme_type)
        require((memory.read(world, name)[cells["tile"]] == levels).all(), f"a cell's {name} is wrong")
    for name in ("hop_inbox", "product_inbox"):
        require((memory.read(world, name) == layout.NO_RECORD).all(), "a molecule never landed")
