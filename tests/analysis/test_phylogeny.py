import re

import dendropy
import numpy as np
import pytest
from support.lively import edit_in_every_way, lively
from support.scene import Scene, enzyme, fighter
from support.worlds import SQUARE, garden, read_csv

import workbench
from workbench.device.device import Device
from workbench.device.discovery import open_device
from workbench.device.schedule import Schedule
from workbench.lineage import tracing
from workbench.models.microcosm import layout
from workbench.models.microcosm.events import EventCollector
from workbench.runs.batch import Batch
from workbench.runs.history import History

both = pytest.mark.parametrize("model", ["microcosm", "plants"])


LASTING = {
    "microcosm": {"maintenance_cost_per_sec": 0.1, "breakdown_prob": 0.3, "decay_time_max": 9, "mutation_rate": 0.5},
    "plants": {"width": 40, "height": 30},
}
"""Worlds that keep many cells, and keep evolving."""


def world(model, **options):
    return workbench.new(lively(model, **LASTING[model]), **options)


def story(model, **options):
    return edit_in_every_way(world(model, **options).step(130)).step(140)


def whole(run):
    tree = run.phylogeny()
    return {name: column.tolist() for name, column in (tree.table() | tree.samples).items()}


def rows(run, *names):
    table = run.phylogeny().table()
    return list(zip(*(table[name][1:].tolist() for name in names), strict=True))


@both
def test_tracing_changes_no_digest(model):
    (untraced := Batch(open_device(), [History(lively(model))])).step(250)
    run = workbench.new(lively(model)).step(250)
    assert (run.digest(), "mutation" in run.phylogeny().table()["cause"]) == (untraced.state(0).digest(), True)


@both
def test_every_cell_has_the_genotype_and_the_kin_of_its_taxon(model):
    run = story(model)
    taxa, cells = run.phylogeny().taxa, run.engine.genotypes(0)
    own = np.full(len(cells["id"]), -1)
    for row, number in enumerate(taxa["taxon"]):
        own[run.in_clade(number)] = row  # Children come later, so each cell ends in its own taxon.
    assert np.bincount(own, minlength=len(taxa["cells"])).tolist() == taxa["cells"].tolist()
    assert len(own) == taxa["cells"].sum() > 10
    assert all((taxa[name][own] == cells[name]).all() for name in ("kin", *run.model.genealogy.marks))


@both
def test_the_tree_is_the_same_however_the_tick_is_reached(model, tmp_path):
    run, expected = story(model), whole(story(model))
    assert whole(story(model, device=Device(open_device().handle, Schedule(1, (32, 2))))) == expected
    assert whole(run.seek(110)) == whole(world(model).step(110)) != expected
    run.seek(170).save(tmp_path / "a.microcosm")
    assert whole(workbench.load(tmp_path / "a.microcosm").seek(270)) == expected
    run.reseed("another")
    assert whole(run.step(100)) != expected
    run.switch_branch(1)
    assert whole(run) == expected


@pytest.mark.parametrize("schedule", [None, Schedule(1, (32, 2))])
def test_ticks_that_halt_for_lack_of_room_for_new_taxa_lose_and_change_nothing(schedule, monkeypatch):
    def outcome():
        run = world("microcosm", device=Device(open_device().handle, schedule) if schedule else None)
        run.listen(lives=True)
        lives = run.step(150).take_events()["lives"]
        return run.digest(), run.statistics(), whole(run), {name: column.tolist() for name, column in lives.items()}

    expected, halts, collect = outcome(), [], EventCollector.collect
    monkeypatch.setattr(layout, "origin_room", lambda tiles: 8)  # A predator's most meals in a tick.
    monkeypatch.setattr(EventCollector, "collect", lambda *given: halts.append(collect(*given)) or halts[-1])
    assert outcome() == expected
    assert {layout.TICK_KERNELS[halt.kernel] for halt in halts if halt} == {"divide", "feed_and_smooth"}


def test_a_meal_that_brings_a_new_enzyme_is_a_sideways_transfer():
    scene = Scene().cell(4, 4, fighter(200, 100)).cell(5, 4, [enzyme("transmutase", specificity="DE")])
    scene.cell(1, 1, fighter(200, 100)).cell(2, 1, fighter(0, 50))
    run = scene.start().step()
    named = {kin: number for number, kin, cause in rows(run, "id", "kin", "cause") if cause == "founder"}
    assert run.statistics()["population"] == 2
    assert rows(run, "cause", "ancestor_list", "donor_id", "origin_time", "difference")[4:] == [
        ("predation", f"[{named[1]}]", named[2], 1, "gains transmutase DE")
    ]


def test_an_edit_is_marked_and_one_that_keeps_the_set_of_enzymes_starts_nothing():
    run = garden().step(3)
    before = rows(run, "cause")
    run.edit("patch_genome", SQUARE, patch={"enzymes": [{"op": "append", "enzyme": {"enzyme_type": "anabolase"}}]})
    assert rows(run, "cause") == before == [("placed",)] * 5
    run.edit("knock_out", SQUARE[:5], enzyme_type="catabolase")
    assert rows(run, "cause", "ancestor_list", "origin_time", "cells", "difference")[5:] == [
        ("edit", "[1]", 3, 5, "loses catabolase ABC")
    ]
    assert [run.in_clade(taxon).sum() for taxon in run.phylogeny().taxa["taxon"][[0, 5]]] == [16, 5]
    run.undo()
    assert rows(run, "cause") == before


def test_an_extinct_taxon_stays_only_if_it_was_common():
    run = garden().step(100)
    run.edit("kill")
    assert rows(run.step(100), "kin", "peak", "destruction_time") == [(1, 16, 200)]
    picture, cells = run.phylogeny().muller(3, 20, as_shares=False)
    assert (cells, [(column == 0).sum() for column in picture]) == (20, [0, 16, 0])


def test_memory_is_bounded_and_the_living_keep_their_founders(monkeypatch):
    full = world("microcosm").step(2000).phylogeny()
    monkeypatch.setattr(tracing, "MOST_EXTINCT", 40)
    monkeypatch.setattr(tracing, "MOST_SAMPLES", 8)
    pruned = world("microcosm").step(2000).phylogeny()
    assert (full.taxa["cells"] == 0).sum() > 120 > 40 >= (pruned.taxa["cells"] == 0).sum()
    assert len(np.unique(pruned.samples["tick"])) <= 9

    def depths(tree):
        steps = tracing.trees.path_sums(tree.taxa["parent"], 1 + tree.taxa["skipped"])
        return dict(zip(tree.taxa["taxon"][tree.taxa["cells"] > 0], steps[tree.taxa["cells"] > 0], strict=True))

    assert depths(pruned) == depths(full) != {}


@both
def test_the_table_keeps_the_alife_data_standard(model, tmp_path):
    story(model).phylogeny().save(tmp_path / "a.csv")
    root, *others = table = read_csv(tmp_path / "a.csv")
    by_id = {int(row["id"]): row for row in table}
    assert (root["id"], root["ancestor_list"], list(by_id), len(by_id)) == ("0", "[none]", sorted(by_id), len(table))
    for row in others:
        parent = by_id[int(re.fullmatch(r"\[(\d+)\]", row["ancestor_list"])[1])]
        assert int(parent["id"]) < int(row["id"])
        assert int(parent["origin_time"]) <= int(row["origin_time"]) <= float(row["destruction_time"])
        assert (row["destruction_time"] == "inf") == (row["cells"] != "0")


@both
@pytest.mark.filterwarnings("ignore")
def test_other_peoples_readers_find_the_same_tree_in_both_exports(model, tmp_path):
    import alifedata_phyloinformatics_convert as convert
    import pandas as pd

    tree = story(model).phylogeny()
    tree.save(tmp_path / "a.csv")
    tree.save(tmp_path / "a.nwk")
    origins, numbers = [*tree.taxa["origin"], 0], [*tree.taxa["taxon"], 0]
    expected = {
        (numbers[row], numbers[parent], origins[row] - origins[parent])
        for row, parent in enumerate(tree.taxa["parent"])
    }
    newick = dendropy.Tree.get(path=tmp_path / "a.nwk", schema="newick", suppress_leaf_node_taxa=True)
    assert {(int(n.label), int(n.parent_node.label), n.edge_length) for n in newick if n.parent_node} == expected
    standard = convert.alife_dataframe_to_dendropy_tree(pd.read_csv(tmp_path / "a.csv"), setup_edge_lengths=True)
    assert {(n.id, n.parent_node.id, n.edge_length) for n in standard if n.parent_node} == expected


def test_an_empty_world_has_a_bare_root_and_other_models_refuse(tmp_path):
    tree = workbench.new(width=8, height=8, initial_cells=0).phylogeny()
    assert (tree.newick(), tree.table()["id"].tolist()) == ("0;\n", [0])
    with pytest.raises(workbench.InputError, match=r"\.csv or \.nwk"):
        tree.save(tmp_path / "a.txt")
    with pytest.raises(workbench.InputError, match="family tree"):
        workbench.new(lively("atoms")).phylogeny()
