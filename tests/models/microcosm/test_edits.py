import numpy as np
import pytest
from support.scene import Outcome, Scene, assert_share, enzyme, fighter
from support.worlds import busy

from workbench import InputError
from workbench.models.microcosm.genomes import check_patch

HERE = {"x": 4, "y": 4}
FOUNDER = [enzyme("anabolase", enval_sigma=0.5, bond_multiplier=2), enzyme("catabolase"), *fighter(0, 77)]


def edited(scene, kind, where=None, **arguments):
    run = scene.start()
    run.edit(kind, where, **arguments)
    return Outcome(run)


def patch(*operations, **genome):
    return edited(Scene().cell(enzymes=FOUNDER), "patch_genome", patch={"genome": genome, "enzymes": list(operations)})


def test_enval_is_added_or_set_in_a_region_that_wraps():
    expected = np.full((8, 8), 0.5)
    expected[np.ix_([7, 0], [6, 7, 0])] = 0.25
    assert (
        edited(Scene(), "add_enval", {"x": 6, "y": 7, "width": 3, "height": 2}, amount=-0.25).fields[0] == expected
    ).all()
    disc = edited(Scene(), "set_enval", {"x": 0, "y": 0, "radius": 1}, value=0).fields[0]
    assert np.argwhere(disc == 0).tolist() == [[0, 0], [0, 1], [0, 7], [1, 0], [7, 0]]


def test_enval_saturates():
    outcome = edited(Scene(), "add_enval", HERE, amount=64)
    assert (outcome.fields.max(), outcome.statistics["saturations"]) == (64, 1)


def test_added_molecules_enter_the_ledger_get_turns_and_feed_an_idle_cell():
    run = Scene().cell(enzymes=[enzyme("anabolase")]).step(3).run
    run.edit("add_molecules", HERE, formula="a₂ b", count=2, bond_multiplier=1.5)
    outcome = Outcome(run)
    assert (outcome.molecules.formula.tolist(), set(outcome.molecules.bond_multiplier)) == (["A2B"] * 2, {1.5})
    assert outcome.step().molecules.formula == ["A4B2"]
    run.edit("add_molecules", {"x": 0, "y": 0}, formula="D", count=300)
    assert set(Outcome(run).molecules.at(0, 0).wait) <= set(range(1, 84))
    assert run.step(83).statistics()["molecule_moves"] >= 200


def test_clearing_leaves_what_cells_hold():
    outcome = edited(Scene().cell(holds=["A"]).molecules("B", "CD").molecules("E", x=0), "clear_molecules", HERE)
    assert (sorted(outcome.molecules.formula), outcome.statistics["atoms"]) == (["A", "E"], 2)


def test_adding_and_clearing_for_ever_does_not_grow_the_pool_or_change_the_world():
    run = busy()
    for _ in range(30):
        run.edit("add_molecules", range(50), formula="ABC", count=3)
        run.step().edit("clear_molecules", range(70))
    run.check_invariants()
    assert run.engine._memory.arrays["molecules"].size < 2 * run.statistics()["atoms"] < 30 * 450 / 2
    assert run.digest() == run.seek(15).seek(30).digest()


def test_founders_fill_empty_tiles_each_with_a_new_lineage_and_id():
    run = Scene(enval=2).cell().step(3).run
    for _ in range(2):
        first = run.cells()["id"]
        run.edit("kill", [0, 1])
        run.edit("place_founders", [0, 1, 4 * 8 + 4])
    cells = Outcome(run).cells
    assert (cells.lineage.tolist(), cells.birth_tick.tolist(), cells.energy[2]) == ([4, 5, 1], [3, 3, 0], 5)
    assert set(cells.id) & set(first) == {cells.id[2]}
    assert cells.optimal_enval[:2] == pytest.approx(2, abs=0.1)


def test_density_thins_them():
    run = busy(width=60, height=60, initial_cells=0)
    run.edit("place_founders", density=0.2)
    assert_share(run.channel("occupancy").ravel() == 1, 0.2)


@pytest.mark.parametrize("enzymes", [1, 3, 10])
def test_copies_of_a_specimen_share_one_new_lineage(enzymes):
    specimen = {"energy": 7, "genome": {"mutation_rate": 0}, "enzymes": fighter(5, 0) * enzymes}
    cells = edited(Scene().cell(), "place_specimen", [0, 1, 2, 4 * 8 + 4], specimen=specimen).cells
    assert (cells.lineage.tolist(), cells.energy.tolist()) == ([2, 2, 2, 1], [7, 7, 7, 5])
    assert (set(cells.enzyme_count[:3]), set(cells.mutation_rate)) == ({enzymes}, {0})


def test_a_killed_cell_drops_its_molecules():
    outcome = edited(Scene().cell(holds=["AB"]).cell(0, 0), "kill", HERE)
    assert (outcome.cells.places, outcome.molecules.held, outcome.statistics["deaths"]) == ([(0, 0)], [False], 1)


def test_the_patch_from_the_formats_description():
    outcome = patch(
        {"op": "update", "index": 0, "fields": {"enval_sigma": 0.3}},
        {"op": "replace", "index": 1, "enzyme": {"enzyme_type": "transmutase", "specificity_elements": ["D", "e"]}},
        {"op": "append", "enzyme": {"enzyme_type": "attackase", "combat_level": 130}},
        {"op": "remove", "index": 2},
        optimal_enval=-0.4,
    )
    enzymes = outcome.enzymes
    assert (outcome.cells.optimal_enval, outcome.cells.lineage) == (pytest.approx([-0.4], abs=1e-6), [1])
    assert enzymes.enzyme_type.tolist() == ["anabolase", "transmutase", "attackase"]
    assert enzymes.enval_sigma == pytest.approx([0.3, 0.18, 0], abs=1e-6)
    assert enzymes.secretion_prob[1] == pytest.approx(0.15, abs=2e-5)
    assert (enzymes.specificity[1], outcome.statistics["mean_attack"], outcome.statistics["mean_defense"]) == (
        "DE",
        130,
        0,
    )


def test_an_entered_zero_stays_zero():
    zeros = (
        "enval_throughput",
        "enval_energy_fraction",
        "enval_release_fraction",
        "enval_pump",
        "bond_harvest_fraction",
    )
    enzymes = patch({"op": "update", "index": 1, "fields": dict.fromkeys(zeros, 0)}).step(3).enzymes
    assert [getattr(enzymes, name)[1] for name in zeros] == [0] * 5


def test_an_update_that_changes_the_class_acts_as_a_mutation_would():
    enzymes = patch(
        {"op": "update", "index": 0, "fields": {"enzyme_type": "transmutase"}},
        {"op": "update", "index": 1, "fields": {"enzyme_type": "attackase"}},
        {"op": "update", "index": 2, "fields": {"enzyme_type": "transmutase"}},
    ).enzymes
    assert (enzymes.specificity.tolist(), enzymes.combat_level.tolist()) == (["ABC", "", "ABCDEF"], [0, 100, 0])
    assert enzymes.enval_sigma == pytest.approx([0.5, 0, 0.18], abs=1e-6)
    assert enzymes.enval_throughput == pytest.approx([0.18, 0, 0.04], abs=1e-6)
    assert patch({"op": "update", "index": 0, "fields": {"enzyme_type": "anabolase"}}).enzymes.bond_multiplier[0] == 2


def test_masks_aliases_foreign_fields_and_the_cap_on_release():
    fields = {"enzyme_type": "catabolase", "specificity_mask": 33, "combat_level": 5, "enval_energy_fraction": 0.75}
    added = patch({"op": "append", "fields": fields}).enzymes[3:]
    assert (added.specificity, added.combat_level, added.enval_release_fraction) == (["AF"], [0], [0.25])


def test_only_the_result_has_to_fit_a_genome():
    assert patch(
        *[{"op": "remove", "index": 0}] * 3, {"op": "append", "enzyme": enzyme("attackase")}
    ).cells.enzyme_count == [1]


@pytest.mark.parametrize(
    ("faulty", "message"),
    [
        ({"schema": "v2"}, "schema must be"),
        ({"genes": {}}, "unknown key"),
        ({"genome": {"lineage": 3}}, "unknown key of the genome"),
        ({"genome": {"mutation_rate": 1.5}}, "mutation_rate must be a number from 0 to 1"),
        ({"genome": {"mutation_rate": 1e-9}}, "would round to 0"),
        ({"genome": {"maintenance_cost_per_sec": 1e-5}}, "would round to 0"),
        ({"enzymes": [{"op": "swap"}]}, r"enzymes\[0\]: unknown op"),
        ({"enzymes": [{"op": "append", "enzyme": {}}]}, "needs an enzyme_type"),
        ({"enzymes": [{"op": "update", "fields": {}}]}, "index must be"),
        ({"enzymes": [{"op": "update", "index": 0, "fields": {"specificity_elements": []}}]}, "one or more"),
        (
            {
                "enzymes": [
                    {"op": "update", "index": 0, "fields": {"specificity_elements": ["A"], "specificity_mask": 1}}
                ]
            },
            "not both",
        ),
        ({"enzymes": [{"op": "remove", "index": 2}]}, "has no enzyme at index 2"),
        ({"enzymes": [{"op": "remove", "index": 0}]}, "would have no enzyme"),
        ({"enzymes": [{"op": "append", "enzyme": enzyme("attackase")}] * 8}, "more than 10 enzymes"),
        ({"enzymes": [{"op": "append", "enzyme": enzyme("attackase")}] * 30}, "more than 10 enzymes"),
    ],
)
def test_a_patch_that_is_faulty_or_does_not_fit_one_cell_changes_none(faulty, message):
    run = Scene().cell(enzymes=FOUNDER).cell(6, 6).start()
    before = run.digest()
    with pytest.raises(InputError, match=message):
        run.edit("patch_genome", patch={"genome": {"decay_time": 5}} | faulty)
    assert (run.digest(), run.log) == (before, ())


def test_a_checked_patch_is_itself_a_patch():
    checked = check_patch(
        {"enzymes": [{"op": "append", "fields": {"enzyme_type": "Anabolase", "specificity_mask": 3}}]}
    )
    assert checked == check_patch(checked)
    assert checked["enzymes"] == [
        {"op": "append", "enzyme": {"enzyme_type": "anabolase", "specificity_elements": ["A", "B"]}}
    ]


@pytest.mark.parametrize(
    ("formula", "message"), [("AX", "a formula is"), ("", "from 1 to"), ("A70000", "from 1 to"), ("A60000", "atoms")]
)
def test_an_impossible_amount_of_matter_is_refused(formula, message):
    run = busy()
    with pytest.raises(InputError, match=message):
        run.edit("add_molecules", formula=formula, count=1000)
    assert run.digest() == busy().digest()
