"""A world of atoms, laid out atom by atom."""

from dataclasses import replace

import numpy as np

from workbench.device.discovery import open_device
from workbench.models.atoms.model import ATOMS
from workbench.models.atoms.reactions import DIRECTIONS, OFFSETS
from workbench.models.atoms.tables import TABLES
from workbench.runs.scenario import choose_scenario
from workbench.sdk.state import blank_table, decode_table


def ring(x, y, **fields):
    """Maxwell's atoms around the gut at a point. RING_BONDS joins them if they come first."""
    places = enumerate(OFFSETS)
    return [
        {"x": x + dx, "y": y + dy, "type": "sc"[j % 2], "direction": DIRECTIONS[j], **fields} for j, (dx, dy) in places
    ]


RING_BONDS = [(0, 1), (0, 7), *((j, j + 1) for j in range(1, 7))]


def table_of(name, rows):
    table = blank_table(TABLES[name], len(rows))
    for place, row in enumerate(rows):
        for column, value in row.items():
            table[column][place] = TABLES[name][column].encode(value)
    return table


class Dish:
    def __init__(self, atoms, rules=(), bonds=(), propulsions=(), seed="dish", **parameters):
        bare = {"maxwell": False, "patches_min": 0, "patches_max": 0, "rules": list(rules)}
        self.state = ATOMS.create(seed, choose_scenario("atoms").changed(None, bare | parameters).parameters)
        self.state.tables.update(
            atoms=table_of("atoms", [{"id": place} | atom for place, atom in enumerate(atoms)]),
            bonds=table_of("bonds", [{"one": one, "other": other} for one, other in sorted(bonds)]),
            propulsions=table_of("propulsions", propulsions),
        )
        self.state.tables["totals"]["created"][0] = len(atoms)
        self.engine = ATOMS.open_engine(open_device(), [self.state])

    def step(self, ticks=1):
        self.engine.step(ticks)
        tables = self.engine.tables(0)
        ATOMS.check_state(replace(self.state, tick=self.engine.tick, tables=tables))
        self.atoms, self.propulsions = (decode_table(TABLES[name], tables[name]) for name in ("atoms", "propulsions"))
        self.bonds = list(zip(*(column.tolist() for column in tables["bonds"].values()), strict=True))
        return self

    def atom(self, row, *names):
        return tuple(np.asarray(self.atoms[name][row]).item() for name in names)
