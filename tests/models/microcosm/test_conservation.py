from dataclasses import replace

import numpy as np
import pytest
from support.scene import Scene, enzyme, fighter
from support.worlds import busy

from workbench import InputError, InvariantError
from workbench.models.microcosm.model import MICROCOSM
from workbench.models.microcosm.tables import ATOMS


def elements(run):
    molecules = run.table("molecules")
    return [molecules[name].sum() for name in ATOMS]


def test_no_element_changes_without_a_transmutase():
    run = busy(class_mutation_weight=0, enzyme_gain_weight=0)
    before = elements(run)
    assert run.step(500).statistics()["catabolase_reactions"] > 100
    assert elements(run) == before


def test_the_total_of_atoms_never_changes():
    run = busy()
    before = elements(run)
    for _ in range(200):
        run.step().check_invariants()
    assert elements(run) != before
    assert sum(elements(run)) == sum(before)


def test_a_crowded_tile_loses_nothing():
    scene = Scene().cell(enzymes=[enzyme("anabolase"), enzyme("catabolase")], repro_threshold=3)
    outcome = scene.molecules(*["A", "B", ("ABC", 1.2)] * 1000, wait=1).step()
    assert np.bincount(outcome.molecules.tile).max() > 500
    assert outcome.step(500).statistics["atoms"] == 5000


def test_a_predator_holds_hundreds_of_molecules_shares_them_and_drops_them():
    scene = Scene().cell(4, 4, fighter(500, 1), repro_threshold=20, decay_time=0.025)
    for x in (3, 4, 5):
        for y in (3, 5):
            scene.cell(x, y, holds=["A", "BC", "D3E"] * 50)
    fed = scene.step()
    assert fed.molecules.at(4, 4).held.sum() == 900
    shared = fed.step()
    assert 350 < shared.molecules.at(4, 4).held.sum() < 550
    dead = shared.step(10)
    assert (len(dead.cells), len(dead.molecules), dead.statistics["atoms"]) == (0, 900, 2100)


@pytest.mark.parametrize(
    ("plane", "value", "message"),
    [
        ("lying", 0xFFFFFFFF, "atoms of"),
        ("enval", 12345, "enval was made or lost"),
        ("energy", 1, "energy"),
        ("attack", 9999, "attack"),
        ("occupied", 0, "occupied"),
    ],
)
def test_the_check_notices_a_fault_planted_on_the_device(plane, value, message):
    run = busy().step(5)
    run.engine._memory.put(0, plane, run.cells()["tile"], value)
    with pytest.raises(InvariantError, match=f"tick 5 .*{message}"):
        run.check_invariants()


@pytest.mark.parametrize(
    ("table", "column", "value"),
    [
        ("cells", "tile", 5000),
        ("cells", "lineage", 999),
        ("cells", "lineage", 0),
        ("cells", "enzyme_count", 11),
        ("enzymes", "enzyme_type", 5),
        ("enzymes", "specificity", 64),
        ("enzymes", "enval_sigma", 0),
        ("molecules", "tile", -1),
        ("molecules", "tile", 5000),
        ("molecules", "last_hop", 5),
        ("molecules", "wait", 0),
        ("totals", "lineages_founded", -1),
    ],
)
def test_a_state_that_could_send_a_kernel_astray_is_refused(table, column, value):
    state = busy().saved().present.state
    spoilt = {**state.tables[table], column: np.full_like(state.tables[table][column], value)}
    with pytest.raises(InputError):
        MICROCOSM.check_state(replace(state, tables={**state.tables, table: spoilt}))


def test_a_full_world_needs_at_most_512_bytes_a_tile():
    memory = busy(width=256, height=256, initial_cells=256 * 256).step(5).engine._memory
    assert memory.arrays["origins"].size, "taxa should be traced, as they are by default"
    assert sum(array.buffer.size for array in memory.arrays.values()) <= 512 * 256 * 256
