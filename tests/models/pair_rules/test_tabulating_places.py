"""Rules that read `place`, as tables; and the slips and idle variables of any rule."""

import pytest

import workbench
from workbench.analysis.plans import Plan
from workbench.models.pair_rules.calling import RuleFile
from workbench.models.pair_rules.describing import effects_of
from workbench.models.pair_rules.places import DX, DY, FIRST_COUNT
from workbench.models.pair_rules.table import CERTAIN, cases_in
from workbench.models.pair_rules.tabulating import MOST_CASES, check_written_rule, tabulate

MAJORITY = """let best = 0;
for (let t = 1; t < place.around.length; t++) if (place.around[t] > place.around[best]) best = t;
return [best, x[1]]"""


def rule(body, types=3, parameters="x, place", before=""):
    """The body starts on line 3."""
    return f"function proportion() {{ return {[1] * types} }} {before}\nfunction algorithm({parameters}) {{\n{body}\n}}"


def world(source, **parameters):
    return workbench.new(model="pair-rules", rule=source, width=8, height=8, **parameters)


def test_chances_that_depend_on_the_place_are_exact():
    source = rule("return Math.random() < place.around[1] / 16 + place.dy / 4 + 0.25 ? [2, 2] : [0, 0]")
    cases = list(cases_in(tabulate(source).questions[0, 1], {}))
    assert len(cases) == 1 + 8 * 3  # A partner that is not among the counts is distant, so its dy is 0.
    for facts, chances in cases:
        assert chances.get((2, 2), 0) == CERTAIN * (facts[FIRST_COUNT + 1] + 4 * facts.get(DY, 0) + 4) // 16


def test_the_table_asks_only_what_makes_a_difference_to_each_pair():
    table = tabulate(rule("const { dx, dy } = place; return x[0] == 1 && x[1] == 0 && dx == 1 ? [0, 1] : x", 7))
    assert list(table.questions) == [(1, 0)]
    assert [facts for facts, _ in cases_in(table.questions[1, 0], {})] == [{DX: -1}, {DX: 0}, {DX: 1}]


@pytest.mark.parametrize("parameters", ["x, place", "x, { around }", "x, rate = 0.5"])
def test_a_rule_that_takes_a_place_and_ignores_it_has_the_table_of_one_that_takes_none(parameters):
    body = "return Math.random() < 0.3 ? [x[1], x[0]] : x"
    assert tabulate(rule(body, parameters=parameters)) == tabulate(rule(body, parameters="x"))


def test_a_second_parameter_keeps_its_default():
    table = tabulate(rule("return [type, type]", parameters="x, type = 2"))
    assert (table.outcomes[0, 0], table.slip) == ({(2, 2): CERTAIN}, "")


def test_too_many_cases_are_refused_after_a_small_part_of_them(monkeypatch):
    calls, chances = [], RuleFile.chances
    monkeypatch.setattr(RuleFile, "chances", lambda *arguments: calls.append(1) or chances(*arguments))
    with pytest.raises(workbench.InputError, match=r"line 4: reading place.around\[\d\] here makes more than 10,000"):
        tabulate(rule(MAJORITY, 7))
    assert len(calls) < MOST_CASES / 2


@pytest.mark.slow
def test_four_types_may_read_every_count():
    assert len(tabulate(rule(MAJORITY, 4)).questions) == 16


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("\nreturn place.x ? x : [0, 0]", "line 4: place.x does not exist: place has only dx, dy and around"),
        ("const { dz } = place; return x", "line 3: place.dz does not exist"),
        ("return place.around[3] ? x : [0, 0]", r"line 3: place.around\[3\] does not exist: .* 0 to 2"),
        ("return place.around[-1] ? x : [0, 0]", r"line 3: place.around\[-1\] does not exist"),
        ("const [a, b, c, d] = place.around; return x", r"line 3: place.around\[3\] does not exist"),
        ("return place === 1 ? x : [0, 0]", "line 3: algorithm's second parameter is the place, not a number"),
        ("switch (place) { case 1: x[0] = 0 } return x", "line 3: algorithm's second parameter is the place"),
        ("return 3 < place.around ? x : [0, 0]", "line 3: place.around is not a number"),
        ("return x[2] ? x : [0, 0]", r"line 3: x\[2\] does not exist"),
        ("return [place.around[0], 0]", r"line 3: .* can return 3, .* \(with place.around\[0\] = 3\)"),
        ("if (place.dy == 1) return x", r"returns nothing; to change nothing, it must return x \(with place.dy = -1\)"),
        ("if (place.dy) last = place; return last ? x : [0, 0]", "line 3: a rule has no memory"),
    ],
)
def test_a_fault_is_refused_with_its_line_and_its_place(body, message):
    with pytest.raises(workbench.InputError, match=message):
        tabulate(rule(body, before="var last;"))


def test_a_rule_that_needs_eight_neighbours_is_refused_only_with_walls():
    source = rule(
        "let r = Math.random() * 8;\nfor (let t = 0; t < 3; t++) if ((r -= place.around[t]) < 0) return [t, t]"
    )
    assert world(source, mixing=0.5).step(2).tick == 2
    with pytest.raises(workbench.InputError, match=r"line 4: .*returns nothing.* this happens with walls"):
        world(source, walls=True)


def test_a_rule_that_needs_a_direction_is_refused_only_with_mixing_and_the_run_goes_on():
    run = world(rule("if (place.dx || place.dy) return [x[1], x[0]]"), walls=True).step(2)
    with pytest.raises(workbench.InputError, match=r"place.dx = 0, place.dy = 0\); this happens with mixing"):
        run.set(mixing=0.1)
    assert (run.log, run.step(2).tick) == ((), 4)


@pytest.mark.parametrize(
    ("body", "parameters", "slip"),
    [
        ("\nreturn x[2] ? [0, 0] : x", "x", r"line 4: x\[2\] does not exist"),
        ("const [a, b, c] = x; return c ? [0, 0] : x", "x", r"line 3: x\[2\] does not exist"),
        ("const y = x; return y.dx ? [0, 0] : x", "x", "line 3: x.dx does not exist"),
        ("return place.dx ? [0, 0] : x", "x, place = {}", "line 2: a parameter with a default is not given the place"),
    ],
)
def test_a_slip_is_refused_in_a_rule_being_written_and_told_of_in_a_stored_one(body, parameters, slip, tmp_path):
    source = rule(body, parameters=parameters)
    with pytest.raises(workbench.InputError, match=slip):
        check_written_rule(source)
    world(source).step(1).save(tmp_path / "a.microcosm")
    [notice] = workbench.load(tmp_path / "a.microcosm").step(1).take_notices()
    assert notice.startswith("the rule has a mistake at line")


@pytest.mark.parametrize(
    ("before", "body", "reason"),
    [
        ("", "var p = 0.5; return Math.random() < p ? [0, 0] : x", "on line 1: line 3 gives it another value"),
        ("p = 0.5;", "return Math.random() < p ? [0, 0] : x", "on line 1: line 1 gives it another value"),
        ("", "return (p => Math.random() < p)(0.5) ? [0, 0] : x", "that p is given on line 1"),
        ("p *= 2;", "return Math.random() < p ? [0, 0] : x", None),
        ("", "{ let p = 1 } return x[0] == 2 && place.around[1] == 8 && Math.random() < p ? [0, 0] : x", None),
    ],
)
def test_a_variable_that_is_shadowed_or_overwritten_is_named_when_set_and_refused_in_a_sweep(before, body, reason):
    source = rule(body, before=f"var p = 0.25; {before}")
    started, running = world(source, **{"rule.p": 0.3}), world(source)
    running.set(**{"rule.p": 0.3})
    for run in (started, running):
        notices = [*run.history.scenario.notices, *run.take_notices()]
        assert [notice.endswith(reason) for notice in set(notices)] == ([True] if reason else [])
    plan = {"steps": 1, "parameters": {"rule.p": 0.3}}
    if reason:
        with pytest.raises(workbench.InputError, match=reason):
            Plan.from_json(running.history.scenario, plan).check_points()


def test_the_outcomes_in_words_join_like_places_and_leave_out_those_that_the_world_lacks():
    source = rule("return x[0] == 1 && x[1] == 0 && place.dy <= 0 && place.around[0] < 4 ? [0, 1] : x")
    conditions = [[one.conditions for one in effects_of(world(source, mixing=mixing).parameters)] for mixing in (0, 1)]
    assert conditions[0] == [["dy is −1 or 0", "1 to 3 type 0 around"]]
    assert conditions[1] == [["dy is −1", "1 to 3 type 0 around"], ["dy is 0", "0 to 3 type 0 around"]]
