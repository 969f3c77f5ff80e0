"""Every argument of every model's edits takes effect or is refused by name."""

import copy

import pytest
from support.lively import edit_in_every_way, lively

import workbench
from workbench import InputError
from workbench.models.registry import MODELS
from workbench.runs.edit_parsing import make_edit
from workbench.sdk.fields import Choice, Letters, Named, Real, Switch, Whole

DOCUMENTS = {
    ("microcosm", "formula"): "B2",
    ("microcosm", "specimen"): {"enzymes": [{"enzyme_type": "defensase"}]},
    ("microcosm", "patch"): {"genome": {"mutation_rate": 0.5}},
    ("plants", "specimen"): {"genes": [[1] * 21] * 32},
    ("plants", "patch"): [{"gene": 1, "byte": 1, "value": 1}],
}
"""Another value for each argument whose declaration suggests none."""


def other_values(run, field, value):
    if isinstance(field, Named):
        return list(field.names(run.parameters))
    if field.name in ("cell", "other"):
        return run.cells()["id"][-3:].tolist()
    if isinstance(field, Switch):
        return [not value]
    if isinstance(field, Choice):
        return field.options
    if isinstance(field, Letters):
        return [field.alphabet[-1]]
    if isinstance(field, Real | Whole):
        return [number for number in (value + 1, value // 2) if field.low <= number <= field.high]
    return [DOCUMENTS[run.model.name, field.name]]


def result(run, kind, where, arguments):
    """The tables after an edit, which is then undone, or the message that refuses it."""
    try:
        run.edit(kind, where, **arguments)
    except InputError as error:
        return str(error)
    digest = run.digest()
    run.undo()
    return digest


@pytest.mark.parametrize("model", MODELS)
def test_each_argument_changes_what_its_edit_does(model):
    tried = set()

    class Trying:
        """Stands for the run in the story that makes every edit, and first tries each with other arguments."""

        def __init__(self, run):
            self.run = run

        def __getattr__(self, name):
            return getattr(self.run, name)

        def edit(self, kind, where, **given):
            run = self.run
            if kind in run.model.edits:
                arguments = copy.deepcopy(dict(make_edit(run.model, run.parameters, kind, given, where).arguments))
                usual = result(run, kind, where, arguments)
                for name, field in run.model.edits[kind].arguments.items():
                    values = other_values(run, field, arguments[name])
                    assert any(result(run, kind, where, arguments | {name: one}) != usual for one in values), name
                    tried.add((kind, name))
            run.edit(kind, where, **given)

    edit_in_every_way(Trying(workbench.new(lively(model)).step(20)))
    assert tried == {(kind.name, name) for kind in MODELS[model].edits.values() for name in kind.arguments}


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
    answer = result(run, "patch_genome", None, {"patch": {"enzymes": operations}})
    assert f"{unused} would have no effect" in answer if unused else answer.isalnum()


def test_two_values_for_one_byte_are_refused():
    patch = [{"gene": 0, "byte": 3, "value": value} for value in (1, 2)]
    assert "byte 3 of gene 0" in result(workbench.new(lively("plants")), "patch_genome", None, {"patch": patch})


def test_a_stored_scenario_with_an_unused_argument_opens_and_names_it(tmp_path):
    edit = '[[edits]]\nkind = "knock_out"\nenzyme_type = "attackase"\nspecificity = "DEF"'
    (tmp_path / "a.toml").write_text(f"[parameters]\nwidth = 8\nheight = 8\n{edit}")
    (notice,) = workbench.new(tmp_path / "a.toml").take_notices()
    assert "edit 1: specificity = DEF would have no effect" in notice
