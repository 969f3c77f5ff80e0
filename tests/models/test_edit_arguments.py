"""An argument of an edit that would have no effect is refused by name."""

import pytest
from support.lively import lively

import workbench
from workbench.testing.arguments import outcome


def update(index, **fields):
    return {"op": "update", "index": index, "fields": fields}


@pytest.mark.parametrize(
    ("operations", "unused"),
    [
        ([update(0, combat_level=5)], "combat_level"),
        ([update(1, enzyme_type="attackase", enval_sigma=0.3)], "enval_sigma"),
        ([{"op": "remove", "index": 0}, update(0, enval_pump=0, bond_multiplier=2)], "bond_multiplier"),
        ([update(0, bond_multiplier=2)], None),
        ([update(0, enzyme_type="attackase"), update(0, combat_level=5)], None),
    ],
)
def test_an_update_of_a_field_that_no_chosen_enzyme_has_is_refused(operations, unused):
    run = workbench.new(width=8, height=8, initial_cells=4)
    answer = outcome(run, "patch_genome", None, {"patch": {"enzymes": operations}})
    assert f"{unused} would have no effect" in answer if unused else answer.isalnum()


def test_two_values_for_one_byte_are_refused():
    patch = [{"gene": 0, "byte": 3, "value": value} for value in (1, 2)]
    assert "byte 3 of gene 0" in outcome(workbench.new(lively("plants")), "patch_genome", None, {"patch": patch})


def test_a_stored_scenario_with_an_unused_argument_opens_and_names_it(tmp_path):
    edit = '[[edits]]\nkind = "knock_out"\nenzyme_type = "attackase"\nspecificity = "DEF"'
    (tmp_path / "a.toml").write_text(f"[parameters]\nwidth = 8\nheight = 8\n{edit}")
    (notice,) = workbench.new(tmp_path / "a.toml").take_notices()
    assert "edit 1: specificity = DEF would have no effect" in notice
