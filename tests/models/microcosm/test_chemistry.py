from collections import Counter

import numpy as np
import pytest
from support.food_chain import EATER, FEEDER, HUNT, HUNTER, PREY, PREY_ENERGY, food_chain, rows
from support.worlds import busy

import workbench
from workbench import InputError
from workbench.device.device import Device
from workbench.device.discovery import open_device
from workbench.device.schedule import Schedule
from workbench.models.microcosm import counting_engine
from workbench.models.microcosm.formulas import formula_of
from workbench.models.microcosm.memory import Memory
from workbench.models.microcosm.tables import ATOMS, METABOLIC_TYPES
from workbench.runs import chemistry_watch
from workbench.runs.tally import Capacity
from workbench.sdk.columns import ID_PLACED

CORNER = {"x": 0, "y": 0, "width": 9, "height": 9}


def meddled(run):
    """Steps 120 ticks, with every kind of edit that brings or takes molecules or energy."""
    run.step(30).edit("add_molecules", CORNER, formula="A2D3", count=3, bond_multiplier=1.5)
    run.step(10).edit("kill", CORNER)
    run.edit("place_founders", CORNER, density=0.3)
    run.step(20).edit("clear_molecules", {"x": 0, "y": 0, "width": 19, "height": 8})
    run.edit("add_molecules", formula="BC")
    run.edit("patch_genome", CORNER, patch={"genome": {"maintenance_cost_per_sec": 3}})
    return run.step(60)


def lively(**changes):
    return busy(seed="chemistry", breakdown_prob=0.02, flow_rate=0.005, **changes)


@pytest.fixture(scope="module")
def run():
    return meddled(lively())


def tables_of(chemistry):
    return {name: {key: column.tolist() for key, column in chemistry.table(name).items()} for name in chemistry.names}


def energy_of(chemistry):
    return {
        (direction, flow): energy
        for direction, flow, energy in rows(chemistry.table("energy"), "direction", "flow", "energy")
    }


def formulas_in(run):
    molecules = run.table("molecules")
    return [formula_of(atoms) for atoms in rows(molecules, *ATOMS)], molecules


def assert_sums_equal_the_totals(run, start, end):
    chemistry = run.chemistry(start, end)
    before, after = (run.beside(run.history.branch.number, tick).statistics() for tick in (start, end))
    grown = {name: after[name] - before[name] for name in after if after[name] is not None and before[name] is not None}
    reactions, web, energy = chemistry.table("reactions"), chemistry.table("food_web"), energy_of(chemistry)
    molecules, fed = chemistry.table("molecules"), chemistry.table("cross_feeding")

    assert molecules["count"].sum() == after["molecules"]
    assert molecules["held"].sum() == after["molecules_in_cells"]
    assert molecules["at_start"].sum() == before["molecules"]
    assert chemistry.table("living")["cells"].sum() == after["population"]
    assert web["meals"].sum() == grown["predations"] > 0
    assert web["energy"].sum() == energy["in", "prey"] == energy["out", "predators"] == grown["energy_eaten"]
    for name in METABOLIC_TYPES:
        assert reactions["reactions"][reactions["enzyme_type"] == name].sum() == grown[f"{name}_reactions"] > 0
    assert reactions["energy_gained"].sum() == fed["energy"].sum() == grown["energy_gained"]
    assert reactions["energy_spent"].sum() == grown["energy_spent"]
    assert fed["molecules"].sum() == molecules["eaten"].sum() == chemistry.table("metabolism")["eaten"].sum()
    assert energy["in", "placed"] == grown["energy_placed"]
    assert energy["out", "maintenance"] == grown["energy_maintenance"]
    return energy, grown


@pytest.mark.parametrize(("start", "end"), [(0, 120), (30, 60), (39, 101)])
def test_the_sums_equal_the_runs_own_totals(run, start, end):
    energy, grown = assert_sums_equal_the_totals(run, start, end)
    losses = ("out_of_energy", "decayed", "died_dividing", "killed", "washed_out", "over_the_limit")
    assert energy["out", "washed_out"] == grown["energy_washed"] > 0
    assert sum(energy["out", name] for name in losses) == grown["energy_lost"] > 0


def test_energy_above_the_limit_is_counted_as_lost():
    run = food_chain()
    rich = {"energy": 99_000, "enzymes": [{"enzyme_type": "defensase", "combat_level": 1}]}
    run.edit("place_specimen", {"x": 16, "y": 11, "width": 2, "height": 1}, specimen=rich)
    run.step(1)
    energy = energy_of(run.chemistry(lineage=HUNTER))
    assert energy["out", "over_the_limit"] == run.statistics()["energy_lost"] > 10_000
    assert energy["out", "maintenance"] == pytest.approx(0.0005, rel=0.01)


def test_the_lineages_add_up_to_the_world(run):
    world, parts = run.chemistry(), Counter()
    for lineage in range(1, run.state().tables["totals"]["lineages_founded"][0] + 1):
        parts.update(energy_of(world.of_lineage(lineage)))
    assert dict(parts) == energy_of(world)


def test_the_formulas_are_those_of_the_state_and_each_can_be_mapped(run):
    formulas, molecules = formulas_in(run)
    table = run.chemistry(run.tick).table("molecules")
    assert dict(rows(table, "formula", "count")) == Counter(formulas)
    for formula in table["formula"][[0, len(table["formula"]) // 2, -1]]:
        tiles = molecules["tile"][np.array(formulas) == formula]
        assert run.formula_map(formula).ravel().tolist() == np.bincount(tiles, minlength=19 * 13).tolist()


def test_since_is_the_first_tick_with_that_formula(run):
    side, seen = run.beside(run.history.branch.number, 25), {}
    while side.tick <= 45:
        for formula in formulas_in(side)[0]:
            seen.setdefault(formula, side.tick)
        side.step()
    table = run.chemistry(25, 45).table("molecules")
    since = dict(rows(table, "formula", "since"))
    assert since["A2D3"] == 30
    assert since["A"] == 25
    assert all(25 <= since[formula] <= tick for formula, tick in seen.items() if formula in since)
    # Only a molecule that is made and lost within one tick is counted earlier than it can be seen.
    never_eaten = [formula for formula, eaten in rows(table, "formula", "eaten") if not eaten and formula in seen]
    assert len({seen[formula] for formula in never_eaten}) > 5
    assert all(since[formula] == seen[formula] for formula in never_eaten)


def test_a_known_feeder_and_eater_give_the_known_answer():
    run = food_chain().step(HUNT + 1)
    totals, world = run.statistics(), run.chemistry()
    joined, split = totals["anabolase_reactions"], totals["catabolase_reactions"]
    assert split >= 1
    assert rows(world.table("food_web"), "predator", "prey", "meals", "energy") == [
        (HUNTER, PREY, 3, pytest.approx(3 * PREY_ENERGY, abs=0.01))
    ]
    fed = {
        (eater, maker): count
        for eater, maker, count in rows(world.table("cross_feeding"), "eater", "maker", "molecules")
    }
    assert fed.pop((EATER, FEEDER)) == split
    assert fed.pop((FEEDER, 0)) == 2
    assert fed.keys() <= {(FEEDER, EATER)}
    eater = run.chemistry(lineage=EATER).table("metabolism")
    assert sorted(rows(eater, "enzyme_type", "specificity", "formula", "eaten", "made")) == [
        ("catabolase", "AB", "A", 0, split),
        ("catabolase", "AB", "AB", split, 0),
        ("catabolase", "AB", "B", 0, split),
    ]
    feeder = run.chemistry(lineage=FEEDER).table("metabolism")
    assert sorted(rows(feeder, "formula", "eaten", "made")) == [("A", joined, 0), ("AB", 0, joined), ("B", joined, 0)]
    # AB holds 0.18 of its atoms' 1.5 in its bond, and splitting it costs 0.006.
    assert energy_of(run.chemistry(lineage=EATER))["in", "catabolase"] == pytest.approx(split * 0.264, abs=1e-4)


def test_chosen_cells_have_the_reactions_that_watching_them_reports(run):
    side = run.beside(run.history.branch.number, 70)
    ids = side.cells()["id"][::3][:16].tolist()
    side.seek(60).listen(watched=ids)
    events = side.step(50).take_events()["reactions"]
    chemistry = run.chemistry(60, 110, cells=ids)
    assert chemistry.table("reactions")["reactions"].sum() == len(events["tick"]) > 10
    eaten = Counter(formula_of(atoms) for atoms in events["substrates"].reshape(-1, 6).tolist() if any(atoms))
    assert {
        formula: count for formula, count in rows(chemistry.table("molecules"), "formula", "eaten") if count
    } == eaten


def test_a_chosen_cell_pays_its_own_maintenance_whatever_it_inherits_and_bequeaths():
    run = busy(seed="heirs", predation=False, decay_time_min=1000, decay_time_max=1000, post_divide_mortality=0).step(
        60
    )
    cells = run.cells()
    parent = np.flatnonzero((cells["generation"] > 0) & np.isin(cells["id"], cells["parent"]))[0]
    energy = energy_of(run.chemistry(cells=[cells["id"][parent]]))
    assert energy["in", "parents"] > 0
    assert energy["out", "children"] > 0
    assert energy["out", "maintenance"] == pytest.approx(0.01 * cells["age"][parent], rel=1e-3)


def test_a_founders_clade_is_its_lineage_and_a_later_clade_is_its_taxons_descendants(run):
    tree = run.phylogeny()
    taxa = tree.taxa
    founder = np.argmax(taxa["clade_cells"] * (tree.causes == "founder"))
    by_clade, by_lineage = run.chemistry(clade=taxa["taxon"][founder]), run.chemistry(lineage=taxa["kin"][founder])
    for name in ("molecules", "metabolism", "reactions", "energy"):
        assert tables_of(by_clade)[name] == tables_of(by_lineage)[name]

    is_part = taxa["clade_cells"] < np.bincount(taxa["kin"], taxa["cells"])[taxa["kin"]]
    later = np.argmax(taxa["clade_cells"] * (taxa["origin"] > 0) * is_part)
    chemistry = run.chemistry(clade=taxa["taxon"][later])
    living = chemistry.table("living")
    assert chemistry.start == taxa["origin"][later]
    assert living["cells"][living["lineage_chosen"]].tolist() == [taxa["clade_cells"][later]]
    assert taxa["clade_cells"][later] > 2


@pytest.mark.parametrize("span", [{}, {"last": 40}])
def test_watching_changes_nothing_and_gives_what_a_replay_gives(run, span):
    watched = lively()
    watch = watched.watch_chemistry(**span)
    meddled(watched)
    live = watch.read()
    assert watched.digest() == run.digest()
    assert live.start == (80 if span else 0)
    assert tables_of(live) == tables_of(run.chemistry(live.start))


def test_a_watch_needs_no_replay_until_the_run_goes_back():
    run = lively().step(40)
    watch = run.watch_chemistry(last=20)

    def no_replay(*_):
        raise AssertionError

    run.step(33).fork()
    run.edit("kill", CORNER)
    assert watch.read(no_replay).start == 50
    run.undo()
    with pytest.raises(AssertionError):
        watch.read(no_replay)
    for move in (lambda: run.seek(31), lambda: run.edit("place_founders"), lambda: run.step(30), run.undo, run.redo):
        move()
        assert tables_of(live := watch.read()) == tables_of(run.chemistry(live.start))
        assert live.end == run.tick


def test_a_replay_can_be_made_in_slices_while_the_run_goes_on():
    run = lively().step(50)
    watch, shares = chemistry_watch.ChemistryWatch(run, chemistry_watch.Whose(), chemistry_watch.Span()), []
    while isinstance(answer := watch.read_within(0), float):
        shares.append(answer)
        if len(shares) < 4:
            run.step(1).edit("add_molecules", CORNER, formula="E")
    assert len(shares) > 1
    assert tables_of(answer) == tables_of(run.chemistry())


def test_a_table_that_overflows_loses_nothing(run, monkeypatch):
    expected = tables_of(run.chemistry())
    monkeypatch.setattr(chemistry_watch, "Capacity", lambda _: Capacity(most_bytes=2**13, room=4))
    assert tables_of(run.chemistry()) == expected
    watched = lively()
    watch = watched.watch_chemistry()
    meddled(watched)
    assert tables_of(watch.read()) == expected


def test_the_log_of_a_large_world_gives_the_same_tables_even_when_it_fills(run, monkeypatch):
    expected = tables_of(run.chemistry())
    monkeypatch.setattr(counting_engine, "_TILES_THAT_FIT_A_CACHE", 0)
    assert tables_of(run.chemistry()) == expected


def test_makers_outlast_the_repacking_of_the_pool(run, monkeypatch):
    expected, repacks, reserve = tables_of(run.chemistry()), [], Memory.reserve_records

    def always_repacking(memory, atoms):
        memory._records_abandoned = memory._records_used
        reserve(memory, atoms)
        repacks.append(memory._records_abandoned == 0)

    monkeypatch.setattr(Memory, "reserve_records", always_repacking)
    assert tables_of(run.chemistry()) == expected
    assert repacks == [True, True]


@pytest.mark.slow
def test_the_schedule_of_a_gpu_gives_the_same_tables(run):
    like_a_gpu = Device(open_device().handle, Schedule(1, (32, 2)))
    assert tables_of(meddled(lively(device=like_a_gpu)).chemistry()) == tables_of(run.chemistry())


def test_counting_takes_no_memory_once_it_has_stopped():
    run = lively()
    with run.watch_chemistry():
        assert run.engine._memory.arrays["makers"].size
    assert not any(run.engine._memory.arrays[name].size for name in ("makers", "flows"))
    assert run.step(5).playhead.batch.tally is None


def test_a_saved_run_gives_the_same_tables(run, tmp_path):
    run.save(tmp_path / "run.microcosm")
    assert tables_of(workbench.load(tmp_path / "run.microcosm").chemistry(20)) == tables_of(run.chemistry(20))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"start": 50, "end": 40}, "start = 50 is after end = 40"),
        ({"end": 121}, "beyond tick 120"),
        ({"start": 121}, "after the present tick"),
        ({"start": -1}, "start"),
        ({"lineage": 1, "clade": 2}, "only one of"),
        ({"lineage": 9999}, "no trace of lineage 9999"),
        ({"start": 110, "cells": [123_456_789]}, "has had the id 123456789"),
        ({"clade": 999_999}, "no taxon 999999"),
        ({"cells": "12"}, "list of cells' ids"),
    ],
)
def test_a_question_that_makes_no_sense_is_refused(run, arguments, words):
    with pytest.raises(InputError, match=words):
        run.chemistry(**arguments)


def test_mistyped_ids_among_good_ones_are_named_and_those_of_the_dead_are_accepted():
    run = busy()
    founders = run.cells()["id"].tolist()
    run.listen(lives=True)
    run.step(20).edit("kill", {"x": 0, "y": 0, "width": 9, "height": 9})
    run.edit("place_founders", {"x": 0, "y": 0, "width": 2, "height": 1})
    placed = run.cells()["id"].tolist()
    run.step(20).edit("kill")
    ever = sorted({*founders, *placed, *run.take_events()["lives"]["cell"].tolist()})
    assert len(ever) > len({*founders, *placed})
    assert len(run.chemistry(cells=ever).table("food_web")["meals"])
    born = next(cell for cell in ever if not cell & ID_PLACED)
    for good in (born, founders[0], max(cell for cell in placed if cell & ID_PLACED)):
        mistyped = next(cell for cell in range(good, good + 1000) if cell not in ever)
        with pytest.raises(InputError, match=f"no cell of this branch has had the id {mistyped}$"):
            run.chemistry(cells=[*ever[:3], mistyped])


def test_a_mistyped_lineage_is_refused_where_no_replay_is_needed_too(run):
    with pytest.raises(InputError, match="no trace of lineage 9999"):
        run.chemistry(run.tick).of_lineage(9999)


def test_other_models_say_that_they_have_no_chemistry():
    run = workbench.new(model="pair-rules", width=8, height=8)
    with pytest.raises(InputError, match="no chemistry"):
        run.chemistry()
    with pytest.raises(InputError, match="no molecules"):
        run.formula_map("A")
