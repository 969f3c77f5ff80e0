"""The chronicle tells what happened and where, and tells the same however the run got there."""

from dataclasses import replace

import numpy as np
import pytest
from support.lively import edit_in_every_way, lively
from support.worlds import SQUARE, garden, python, sites

import workbench
from workbench import InputError, chronicle, place_of
from workbench.models.registry import BUILT_IN
from workbench.runs.scenario import Scenario


def told(run):
    return [(event.tick, event.kind, event.text) for event in chronicle(run) if event.kind != "edit"]


def only(run, kind):
    (event,) = (event for event in chronicle(run) if event.kind == kind)
    return event


def eventful(model, **options):
    run = workbench.new(lively(model), **options).step(50)
    edit_in_every_way(run)
    return run.step(60)


@pytest.mark.parametrize("model", BUILT_IN)
def test_it_is_the_same_after_a_rewind_a_load_a_replay_and_a_fork(model, tmp_path):
    run = eventful(model)
    whole, digest = chronicle(run), run.digest()
    assert {"start", "edit"} <= {event.kind for event in whole}
    places = [place_of(run, event) for event in whole[-2:]]
    assert run.digest() == digest

    workbench.save_replay(run, tmp_path / "a.replay")
    run.seek(30).save(tmp_path / "a.microcosm")
    loaded = workbench.load(tmp_path / "a.microcosm")
    assert chronicle(run) == chronicle(loaded) == chronicle(workbench.replay(tmp_path / "a.replay")) == whole
    assert [place_of(loaded, event) for event in whole[-2:]] == places

    old = run.fork()
    assert chronicle(run) == [event for event in whole if event.tick <= 30]
    with pytest.raises(InputError, match="has not reached"):
        place_of(run, whole[-1])
    run.switch_branch(old)
    assert chronicle(run) == whole


@pytest.mark.parametrize("sample_every", [0, 10, 1])
def test_it_does_not_depend_on_how_the_run_was_sampled(sample_every):
    assert chronicle(eventful("microcosm", sample_every=sample_every)) == chronicle(eventful("microcosm"))


def test_an_extinction_is_told_at_the_next_sample_with_its_place_and_undone_with_its_edit():
    run = garden().step(10)
    run.edit("kill", sites((15, 20)))
    run.step(40)
    event = only(run, "extinction")
    assert (event.since, event.tick, event.text) == (0, 25, "The extinction of lineage 3 leaves 4 lineages")
    assert place_of(run, event) == place_of(run, only(run, "edit"))
    assert (place_of(run, event).x, place_of(run, event).y) == (15, 20)
    run.undo()
    assert told(run.step(40)) == [(0, "start", "The world begins with 20 cells")]


def test_a_sweep_and_the_end_of_life_are_each_told_once():
    run = garden().step(10)
    run.edit("kill", sites((10, 20), (15, 20), (20, 20), (25, 20)))
    run.step(40).edit("kill")
    assert told(run.step(50))[1:] == [
        (25, "sweep", "A sweep: lineage 1 has nine tenths of the cells"),
        (25, "extinction", "The extinction of lineages 2, 3, 4 and 1 more leaves 1 lineage"),
        (50, "extinction", "Life dies out with lineage 1"),
    ]
    assert place_of(run, only(run, "sweep")).sites.tolist() == SQUARE


def test_growth_a_crash_and_a_recovery_give_the_counts():
    run = garden()
    specimen = {"energy": 10, "genome": {"repro_threshold": 500}, "enzymes": [{"enzyme_type": "defensase"}]}
    block = {"x": 20, "y": 0, "width": 10, "height": 10}
    for kind, arguments in (("place_specimen", {"specimen": specimen}), ("kill", {})):
        run.step(25).edit(kind, block, **arguments)
    run.step(25).edit("place_specimen", block, specimen=specimen)
    low = run.series()["population"][2]
    assert [(tick, text) for tick, kind, text in told(run) if kind in ("growth", "crash", "recovery")] == [
        (25, "The population reaches 100 cells"),
        (50, f"A crash, from {run.series()['population'][1]:.0f} cells to {low:.0f}"),
        (75, f"A recovery, from {low:.0f} cells to {run.statistics()['population']}"),
    ]
    place = place_of(run, only(run, "crash"))
    assert (23 <= place.x <= 26, 3 <= place.y <= 6, place.radius < 7) == (True, True, True)


def test_the_first_predator_is_the_cell_that_ate_and_not_just_any_that_is_armed():
    run = garden().step(5)
    hunter = {"energy": 10, "genome": {"repro_threshold": 500}, "enzymes": [{"enzyme_type": "attackase"}]}
    run.edit("place_specimen", sites((1, 1), (9, 6), (35, 27)), specimen=hunter)
    armed, ate = (event for event in chronicle(run.step(30)) if event.kind == "first")
    assert (armed.text, ate.text) == ("The first cell that can attack", "The first predator eats another cell")
    assert place_of(run, ate).sites.tolist() == sites((9, 6))


def test_a_place_across_the_seam_is_one_place():
    run = garden()
    run.edit("add_enval", sites((39, 0), (0, 0), (1, 0), (0, 29), (0, 1)), amount=0.1)
    place = place_of(run, only(run, "edit"))
    assert (place.x, place.y, place.radius) == (0, 0, 1)


def test_a_repeating_edit_of_the_scenario_is_told_once():
    edits = [{"kind": "add_enval", "amount": 0.1, "tick": 5, "every": 5}, {"kind": "kill", "tick": 500}]
    run = workbench.new(Scenario.from_json(garden().history.scenario.to_json() | {"edits": edits})).step(30)
    event = only(run, "edit")
    assert (event.tick, event.text.partition(":")[0], place_of(run, event)) == (5, "Scheduled every 5 ticks", None)


def test_a_type_is_called_what_the_rule_called_it_then():
    rule = "// type 0: {}\nfunction proportion() {{ return [1, 3]; }}\nfunction algorithm(x) {{ return [1, 1]; }}"
    run = workbench.new(model="pair-rules", width=8, height=8, rule=rule.format("{old}")).step(20)
    run.set(rule=rule.format("new"))
    event = only(run.step(10), "extinction")
    assert event.text == "“{old}” dies out"
    before = run.beside(1, event.since).channel("type")
    assert place_of(run, event).sites.tolist() == np.flatnonzero(before == 0).tolist()


@pytest.mark.parametrize(
    ("model", "preset", "ticks", "text"),
    [
        ("plants", "meadow", 50, "The first leaf"),
        ("atoms", "ingestion", 100, "The first food is eaten"),
        ("morphogenesis", "three-bands", 150, "The first cell of the type"),
    ],
)
def test_each_model_has_events_of_its_own_with_their_places(model, preset, ticks, text):
    run = workbench.new(model=model, preset=preset).step(ticks)
    event = next(event for event in chronicle(run) if event.text.startswith(text))
    place = place_of(run, event)
    assert place.y * run.parameters["width"] + place.x in place.sites


def test_a_model_that_declares_no_turning_points_has_its_milestones():
    scenario = garden().history.scenario
    run = workbench.new(replace(scenario, model=replace(scenario.model, turning_points=None))).step(5)
    run.edit("kill")
    assert told(run.step(20))[1:] == [(25, "milestone", "Life dies out")]


def test_the_manuals_example_runs(request, capsys):
    page = (request.config.rootpath / "docs" / "chronicle.md").read_text("utf-8")
    exec(page.partition("```python")[2].partition("```")[0], {})
    assert "The first predator eats another cell" in capsys.readouterr().out


def test_it_needs_no_qt():
    program = "import sys, workbench; workbench.chronicle(workbench.new(width=16, height=16)); print(*sys.modules)"
    modules = python(program).stdout
    assert ("workbench.analysis.chronicle" in modules, "PySide6" in modules) == (True, False)
