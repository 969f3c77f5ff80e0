"""A rule that runs, but cannot do what it says, is told why."""

import pytest

import workbench
from workbench.models.pair_rules.model import PAIR_RULES
from workbench.models.pair_rules.remarks import idleness, never_true_condition
from workbench.runs.scenario import presets

IDLE = "the rule changes nothing in any meeting"
NEVER = "the condition on line 3 is never true"


def rule(body, before=""):
    """The body starts on line 3."""
    return f"function proportion() {{ return [1, 1] }} {before}\nfunction algorithm(x, place) {{\n{body}\nreturn x }}"


def parameters(source):
    return {"rule": source, "walls": None, "mixing": None}


@pytest.mark.parametrize(
    ("body", "world", "notice"),
    [
        ("", {}, IDLE),
        ("if (place.around[1] > 8) return [0, 0]", {}, f"{IDLE}, and {NEVER}"),
        ("if (x == [1, 0] && Math.random() < 0.5) return [0, 1]", {}, f"{IDLE}, and {NEVER}"),
        ("return place.dy == 'down' ? [0, 0] : x", {}, f"{IDLE}, and {NEVER}"),
        ("if (!place.dx && !place.dy) return [0, 0]", {}, f"{IDLE}, and {NEVER} without mixing"),
        ("if (!place.dx && !place.dy) return [0, 0]", {"mixing": 0.5}, ""),
        ("if (place.around[0] + place.around[1] < 8) return [0, 0]", {}, f"{IDLE}, and {NEVER} without walls"),
        ("if (place.around[0] + place.around[1] < 8) return [0, 0]", {"walls": True}, ""),
    ],
)
def test_a_notice_comes_just_when_the_world_stands_still(body, world, notice):
    run = workbench.new(model="pair-rules", rule=rule(body), width=8, height=8, **world)
    before = run.channel("type")
    assert (run.step(5).channel("type") == before).all() == bool(notice)
    assert [told.endswith(notice) for told in run.take_notices()] == ([True] if notice else [])


def test_a_condition_that_is_never_true_is_named_in_a_rule_that_does_other_things():
    world = parameters(rule("if (place.dy == 2) return [0, 0]\nif (x[0]) return [1, 1]"))
    assert (idleness(world), never_true_condition(world)) == ("", NEVER)


def test_a_chance_of_zero_and_the_conditions_at_the_top_of_the_file_draw_no_remark():
    helper = "\nif (typeof window != 'undefined') draw()\nconst half = n => n > 5 ? 1 : 0.5; half(9)"
    source = rule("if (Math.random() < half(x[0]) * 0) return [0, 0]", helper)
    assert never_true_condition(parameters(source)) == ""


def test_no_preset_draws_a_remark():
    for name, preset in presets(PAIR_RULES).items():
        assert (name, idleness(preset.parameters), never_true_condition(preset.parameters)) == (name, "", "")


def test_the_blank_rule_offers_only_its_growth_as_a_parameter():
    source = presets(PAIR_RULES)["blank"].parameters["rule"]
    assert PAIR_RULES.parameters["rule"].numbers(source) == {"growth": 0.5}
