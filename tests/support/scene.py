"""Small hand-made Microcosm worlds. Copies of one, side by side, give many independent trials at once."""

import math
from types import SimpleNamespace

import numpy as np

from workbench import Run
from workbench.models.microcosm.formulas import atoms_of, formula_of
from workbench.models.microcosm.genesis import supply
from workbench.models.microcosm.genomes import class_defaults
from workbench.models.microcosm.tables import ATOMS, TABLES
from workbench.runs.history import History, Keyframe
from workbench.runs.scenario import choose_scenario
from workbench.sdk.columns import ID_PLACED
from workbench.sdk.fields import ONE
from workbench.sdk.state import State, blank_table, decode_table, select_rows

SIDE = 8
QUIET_CELL = {"energy": 5, "optimal_enval": 0.5, "repro_threshold": 1000, "decay_time": 1000, "parent": -1}
"""With every other gene 0, it neither eats, ages, divides nor mutates."""
NEVER = 10_000


def enzyme(enzyme_type, **fields):
    return {"enzyme_type": enzyme_type, **fields}


def fighter(attack, defense):
    levels = {"attackase": attack, "defensase": defense}
    return [enzyme(kind, combat_level=level) for kind, level in levels.items() if level]


def assert_share(outcomes, chance):
    """That the share of True is `chance`, within four standard errors."""
    outcomes = np.asarray(outcomes)
    assert len(outcomes) >= 100
    assert abs(outcomes.mean() - chance) <= 4 * math.sqrt(chance * (1 - chance) / len(outcomes))


def assert_even(outcomes, expected):
    """That exactly these outcomes occur, equally often."""
    outcomes = list(outcomes)
    assert set(outcomes) == set(expected)
    for one in expected:
        assert_share([outcome == one for outcome in outcomes], 1 / len(expected))


def assert_uniform(values, low, high):
    """That the values fill [low, high] evenly."""
    places = (np.asarray(values) - low) / (high - low)
    reach = 10 / len(places) + 0.001
    assert -0.001 <= places.min() < reach
    assert 1 - reach < places.max() <= 1.001
    for quarter in (0.25, 0.5, 0.75):
        assert_share(places < quarter, quarter)


class Rows(SimpleNamespace):
    """A table with columns as attributes."""

    def __len__(self):
        return len(next(iter(vars(self).values())))

    def __getitem__(self, rows):
        return Rows(**select_rows(vars(self), rows))

    def at(self, x, y):
        return self[(self.x == x) & (self.y == y)]

    @property
    def places(self):
        return list(zip(self.x.tolist(), self.y.tolist(), strict=True))


class Outcome:
    """A stepped scene. Coordinates are within each copy."""

    def __init__(self, run):
        run.check_invariants()
        self.run, self.statistics = run, run.statistics()
        stored = run.saved().present.state.tables
        tables = {name: decode_table(columns, stored[name]) for name, columns in TABLES.items()}
        copies = run.parameters["width"] // SIDE
        for name in ("cells", "molecules"):
            y, x = np.divmod(tables[name]["tile"], SIDE * copies)
            tables[name] |= {"x": x % SIDE, "y": y % SIDE, "copy": y // SIDE * copies + x // SIDE}
        cells, enzymes, molecules = tables["cells"], tables["enzymes"], tables["molecules"]
        owners = np.repeat(np.arange(len(cells["id"])), cells["enzyme_count"])
        enzymes |= {name: cells[name][owners] for name in ("x", "y", "copy", "generation", "enzyme_count")}
        enzymes["slot"] = np.arange(len(owners)) - np.searchsorted(owners, owners)
        molecules["formula"] = np.array(
            [formula_of(row) for row in zip(*(molecules[n].tolist() for n in ATOMS), strict=True)]
        )
        self.cells, self.enzymes, self.molecules = Rows(**cells), Rows(**enzymes), Rows(**molecules)
        self.children = self.cells[self.cells.generation == 1]
        self.fields = (
            tables["tiles"]["enval"].reshape(copies, SIDE, copies, SIDE).swapaxes(1, 2).reshape(-1, SIDE, SIDE)
        )

    def step(self, ticks=1):
        return Outcome(self.run.step(ticks))


class Scene:
    """An 8 × 8 world with nothing in it, and no smoothing."""

    def __init__(self, enval=0.5, **parameters):
        self.parameters = {"enval_smoothing": 0, "initial_cells": 0, "base_enval": 0} | parameters
        self.enval = np.full((SIDE, SIDE), float(enval))
        self._cells, self._molecules = [], []

    def cell(self, x=4, y=4, enzymes=None, holds=(), **fields):
        enzymes = enzymes or fighter(0, 100)
        identity = {"lineage": len(self._cells) + 1, "enzyme_count": len(enzymes), "tile": y * SIDE + x}
        self._cells.append((QUIET_CELL | identity | fields, enzymes))
        return self.molecules(*holds, x=x, y=y, held=True, wait=0)

    def molecules(self, *formulas, x=4, y=4, **fields):
        """A formula may come with its β, as a pair."""
        for formula in formulas:
            formula, beta = (formula, 1) if isinstance(formula, str) else formula
            usual = {"tile": y * SIDE + x, "held": False, "wait": NEVER, "last_hop": "none", "bond_multiplier": beta}
            self._molecules.append(usual | dict(zip(ATOMS, atoms_of(formula), strict=True)) | fields)
        return self

    def _tables(self, parameters, copies):
        def table(name, rows):
            filled = blank_table(TABLES[name], len(rows))
            for index, row in enumerate(rows):
                for column, value in row.items():
                    filled[column][index] = TABLES[name][column].encode(value)
            return {column: np.tile(values, copies**2) for column, values in filled.items()}

        def spread(rows, per_copy):
            down, across = np.divmod(np.repeat(np.arange(copies**2), per_copy), copies)
            y, x = np.divmod(rows["tile"], SIDE)
            rows["tile"][:] = (down * SIDE + y) * SIDE * copies + across * SIDE + x

        cells = table("cells", [fields for fields, _ in self._cells])
        genomes = [class_defaults(one["enzyme_type"], parameters) | one for _, own in self._cells for one in own]
        molecules = table("molecules", self._molecules)
        spread(cells, len(self._cells))
        spread(molecules, len(self._molecules))
        cells["id"][:] = ID_PLACED | cells["tile"]
        enzyme_order = np.argsort(np.repeat(cells["tile"], cells["enzyme_count"]), kind="stable")
        return {
            "tiles": {"enval": np.round(np.tile(self.enval, (copies, copies)) * ONE).astype(np.int32).ravel()},
            "cells": select_rows(cells, np.argsort(cells["tile"])),
            "enzymes": select_rows(table("enzymes", genomes), enzyme_order),
            "molecules": select_rows(molecules, np.argsort(molecules["tile"] * 2 + molecules["held"], kind="stable")),
        }

    def start(self, copies=1, seed="scene"):
        """A run of copies × copies of the scene."""
        scenario = choose_scenario().changed(seed, self.parameters | {"width": SIDE * copies, "height": SIDE * copies})
        tables = self._tables(scenario.parameters, copies)
        totals = tables["totals"] = blank_table(TABLES["totals"], 1)
        totals["births"][:], totals["lineages_founded"][:] = len(tables["cells"]["id"]), len(self._cells)
        totals["energy_placed"][:], totals["enval_sum"][:] = (
            tables["cells"]["energy"].sum(),
            tables["tiles"]["enval"].sum(),
        )
        for name, amount in supply(tables["molecules"]).items():
            totals[name][:] = amount
        state = State(seed, scenario.parameters, 0, 0, tables)
        scenario.model.check_state(state)
        return Run(History(scenario), Keyframe(state, ()), sample_every=0)

    def step(self, ticks=1):
        return Outcome(self.start().step(ticks))

    def trials(self, ticks=1, copies=50):
        return Outcome(self.start(copies).step(ticks))
