"""Tables as users get them: a row names what it belongs to, and a number that it lacks is NaN."""

import copy

import numpy as np
from support.lively import lively
from support.worlds import busy

import workbench


def test_an_enzyme_has_only_its_classs_numbers_and_names_its_cell():
    run = busy().step(60)
    enzymes, cells = run.table("enzymes"), run.cells()
    combat = np.isin(enzymes["enzyme_type"], ["attackase", "defensase"])
    assert 0 < combat.sum() < len(combat)
    np.testing.assert_array_equal(np.isnan(enzymes["enval_sigma"]), combat)
    np.testing.assert_array_equal(np.isnan(enzymes["combat_level"]), ~combat)
    np.testing.assert_array_equal(np.isnan(enzymes["bond_multiplier"]), enzymes["enzyme_type"] != "anabolase")
    attacks = np.where(enzymes["enzyme_type"] == "attackase", enzymes["combat_level"], 0)
    assert [attacks[enzymes["cell"] == cell].sum() for cell in cells["id"]] == cells["attack"].tolist()


def test_a_held_molecule_names_its_cell_and_has_no_wait():
    run = busy().step(60)
    molecules, cells = run.table("molecules"), run.cells()
    on_tile = dict(zip(cells["tile"].tolist(), cells["id"].tolist(), strict=True))
    places = zip(molecules["tile"].tolist(), molecules["held"], strict=True)
    assert molecules["held"].any()
    assert molecules["cell"].tolist() == [on_tile[tile] if held else -1 for tile, held in places]
    np.testing.assert_array_equal(np.isnan(molecules["wait"]), molecules["held"])


def test_a_plants_byte_names_its_genome_and_gene():
    run = workbench.new(model="plants", width=16, height=16)
    run.edit("kill")
    run.edit("place_specimen", [3], specimen={"genes": [[gene] * 20 + [200] for gene in range(32)]})
    table = run.table("genome_bytes")
    assert set(table["genome"]) == set(run.cells()["genome"])
    np.testing.assert_array_equal(table["value"], np.where(table["byte"] == 20, 200, table["gene"]))


def test_an_organisms_types_and_morphogens_go_by_their_ids():
    genome = copy.deepcopy(lively("morphogenesis").parameters["genome"])
    genome["types"].insert(0, {"id": 9})
    genome["morphogens"].insert(0, {"id": 8})
    run = workbench.new(lively("morphogenesis", genome=genome)).step(10)
    run.edit("set_type", type=9)
    cells, table = run.cells(), run.table("concentrations")
    assert set(cells["type"]) == {9}
    assert table["cell"][table["morphogen"] == 0].tolist() == cells["id"].tolist()
    assert table["value"][table["morphogen"] == 0].tolist() == cells["morphogen_0"].tolist()


def test_a_bond_names_its_atoms():
    run = workbench.new(lively("atoms"))
    run.edit("delete_atoms")
    run.edit("place_atoms", [4, 5], type="4")
    one, other = run.cells()["id"].tolist()
    run.edit("bond", cell=one, other=other)
    assert [run.table("bonds")[name].tolist() for name in ("one_cell", "other_cell")] == [[one], [other]]
