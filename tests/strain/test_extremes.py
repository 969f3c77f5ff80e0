from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.lively import edit_in_every_way, lively

import workbench
from workbench.models.registry import MODELS
from workbench.sdk.fields import Real, Whole


@pytest.mark.parametrize("model", [name for name in MODELS if name != "pair-rules"])
@given(data=st.data())
def test_parameters_at_their_limits_keep_every_ledger(model, data):
    fields, scenario = MODELS[model].parameters, lively(model)
    ranged = [one for one in fields.values() if isinstance(one, Real | Whole) and one.name not in ("width", "height")]
    for field, high in data.draw(st.lists(st.tuples(st.sampled_from(ranged), st.booleans()), min_size=3, max_size=15)):
        # The two ends of a range move together.
        names = {field.name, field.name.replace("_min", "_max"), field.name.replace("_max", "_min")} & fields.keys()
        with suppress(workbench.InputError):
            changed = scenario.changed(None, dict.fromkeys(names, field.high if high else field.low))
            changed.model.create(changed.seed, changed.parameters)
            scenario = changed
    run = workbench.new(scenario).step(40)
    run.check_invariants()
    with suppress(workbench.InputError):
        edit_in_every_way(run)
    run.step(10).check_invariants()


def test_a_world_painted_full_of_molecules_keeps_its_ledger():
    run = workbench.new(lively("microcosm"))
    for formula in ("A", "BC", "A300B200F"):
        run.edit("add_molecules", formula=formula, count=200 if len(formula) < 3 else 2)
    atoms = run.statistics()["atoms"]
    run.step(60).check_invariants()
    assert run.statistics()["atoms"] == atoms > 19 * 13 * 1600
