"""A small world of plants, laid out cell by cell."""

from dataclasses import replace

import numpy as np

from workbench.device.discovery import open_device
from workbench.models.plants.bodies import beside, stock
from workbench.models.plants.model import PLANTS
from workbench.models.plants.parameters import UNIT
from workbench.models.plants.tables import CELL_FIELDS, DIRECTIONS, LONE, TABLES
from workbench.runs.scenario import choose_scenario
from workbench.sdk.state import blank_table

IDLE = [255] * 21
SUCCESS, FAILURE = 1, 2
SIDE = 40


def growing(left=255, ahead=255, right=255):
    return [left, ahead, right, *IDLE[3:]]


def commanding(body=255, lone=255):
    """A gene whose condition, energy > 0, is met, and that then goes to the gene SUCCESS or FAILURE."""
    return [255, 255, 255, 2, 0, 255, 0, 9, 9, *[body, SUCCESS, FAILURE] * 2, *[lone, SUCCESS, FAILURE] * 2]


def asking(*conditions):
    """A gene that goes to SUCCESS if these ids and parameters are met, and else to FAILURE."""
    return [255, 255, 255, *[*conditions, 255, 0][:4], SUCCESS, FAILURE, *IDLE[9:]]


class Plot:
    def __init__(self, seed="plot", **parameters):
        usual = {"width": SIDE, "height": SIDE, "founder_spacing": 0, "mutation_chance": 0}
        self.parameters = choose_scenario("plants").changed(None, usual | parameters).parameters
        self._state, self._cells, self.engine = PLANTS.create(seed, self.parameters), {}, None
        self.soil = {name: column.reshape(SIDE, SIDE) for name, column in self._state.tables["tiles"].items()}

    def add(self, x, y, type="sprout", gene=IDLE, parent="none", **fields):
        """Every gene of its genome is the one given. Cells with equal `genome` fields are kin."""
        tile = y * SIDE + x
        usual = {"energy": 100, "life": 3, "facing": "north", "clan": 1, "id": tile, "genome": tile}
        self._cells[tile] = usual | {"type": type, "parent": parent} | fields, gene
        return self

    def attached(self, x, y, gene, **fields):
        """A sprout that faces north, on wood that does not feed it and does not starve."""
        return self.add(x, y + 1, "wood", energy=0, life=255).add(x, y, gene=gene, parent="south", **fields)

    def _open(self):
        tables, tiles = self._state.tables, sorted(self._cells)
        cells = tables["cells"] = blank_table(TABLES["cells"], len(tiles))
        cells["tile"][:] = tiles
        genomes = {}
        for row, tile in enumerate(tiles):
            fields, gene = self._cells[tile]
            for name, value in fields.items():
                cells[name][row] = CELL_FIELDS[name].encode(value)
            if fields["type"] in ("sprout", "seed"):
                genomes[fields["genome"]] = gene * 32
        for row in np.flatnonzero(cells["parent"] != LONE):
            toward = cells["parent"][row]
            cells["children"][tiles.index(beside(tiles[row], toward, self.parameters))] |= 1 << (toward + 2) % 4
        tables["genomes"] = {"genome": np.array(sorted(genomes), np.int64)}
        tables["genome_bytes"] = {"value": np.array([genomes[key] for key in sorted(genomes)], np.uint8).ravel()}
        totals = {"births": len(tiles), "clans_founded": 1, "energy_supplied": stock(tables, self.parameters)}
        for name, total in totals.items():
            tables["totals"][name][0] = total
        PLANTS.check_state(self._state)
        self.engine = PLANTS.open_engine(open_device(), [self._state])

    def step(self, ticks=1):
        """The ledger is checked after every call."""
        if self.engine is None:
            self._open()
        self.engine.step(ticks)
        self.tables = self.engine.tables(0)
        PLANTS.check_state(replace(self._state, tick=self.engine.tick, tables=self.tables))
        self.organic = self.tables["tiles"]["organic"].reshape(SIDE, SIDE)
        self.charge = self.tables["tiles"]["charge"].reshape(SIDE, SIDE) / UNIT
        return self

    def cell(self, x, y, *names):
        """These fields of the cell, or None if there is none."""
        for row in np.flatnonzero(self.tables["cells"]["tile"] == y * SIDE + x):
            values = tuple(CELL_FIELDS[name].decode(self.tables["cells"][name][row]) for name in names or ["type"])
            return values if len(values) > 1 else values[0]
        return None


def bits(*directions):
    return sum(1 << DIRECTIONS.index(direction) for direction in directions)
