import re
from dataclasses import replace
from pathlib import Path

import pytest

import workbench
from workbench import InputError
from workbench.analysis.plans import read_plan
from workbench.analysis.stored_plans import definition_of
from workbench.models.registry import BUILT_IN
from workbench.runs.lessons import Lesson, Link, View
from workbench.runs.scenario import Scenario, choose_scenario, presets, read_scenario

LESSONS = {path.stem: path for model in BUILT_IN.values() for path in model.home.lessons.glob("*.toml")}


def check_links_and_names(scenario):
    assert list(scenario.lesson.problems(scenario.model, scenario.parameters)) == []
    for address in re.findall(r"\]\((.*?)\)", scenario.lesson.notes):
        Link.parse(address).view.check(scenario.model, scenario.parameters)


@pytest.mark.parametrize("model", BUILT_IN.values(), ids=BUILT_IN)
def test_every_preset_has_three_sentences_and_three_things_to_try(model):
    for name, scenario in presets(model).items():
        assert len(re.findall(r"\.( |$)", scenario.description)) == 3, name
        assert re.findall(r"(?m)^(\d)\. ", scenario.lesson.notes) == ["1", "2", "3"], name
        check_links_and_names(scenario)


@pytest.mark.parametrize("name", ["drift", "epidemic", "pattern"])
def test_a_lesson_waits_and_survives_being_saved(name, tmp_path):
    scenario = read_scenario(LESSONS[name])
    check_links_and_names(scenario)
    assert scenario.lesson.paused
    scenario.save(tmp_path / "a.toml")
    assert read_scenario(tmp_path / "a.toml") == scenario


def test_the_manuals_handout_runs_as_it_would_without_its_lesson_and_stays_with_its_run(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text("utf-8")
    (tmp_path / "a.toml").write_text(re.search("```toml\n(.*?)```", page, re.DOTALL)[1])
    scenario = read_scenario(tmp_path / "a.toml")
    check_links_and_names(scenario)
    run = workbench.new(scenario).step(5)
    assert run.digest() == workbench.new(replace(scenario, lesson=Lesson())).step(5).digest()
    run.save(tmp_path / "a.microcosm")
    assert workbench.load(tmp_path / "a.microcosm").history.scenario.lesson == scenario.lesson != Lesson()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"notes": 3}, "notes must be text"),
        ({"opening": {"pause": True}}, "opening: unknown key 'pause'; did you mean paused"),
        ({"opening": {"x": 3}}, "needs both x and y"),
        ({"opening": {"plots": ["population"]}}, "plot 1: a plot must be a list"),
        ({"sliders": [{"parameter": "width", "from": 1}]}, "slider 1: it needs `to`"),
        ({"sliders": [{"parameter": "width", "from": 2, "to": 1}]}, "`from` must be below `to`"),
        ({"sliders": [{"parameter": "width", "from": 1, "to": 2, "step": 0}]}, "`step` must part"),
    ],
)
def test_a_faulty_lesson_is_refused_by_name(data, message):
    with pytest.raises(InputError, match=message):
        Scenario.from_json(data)


def test_what_the_world_lacks_is_named(tmp_path):
    sliders = '{parameter = "predation", from = 0, to = 1}, {parameter = "dispersal", from = 0, to = 2}'
    (tmp_path / "a.toml").write_text(f'opening = {{cells = "enrgy", plots = [["nobody"]]}}\nsliders = [{sliders}]')
    notices = read_scenario(tmp_path / "a.toml").notices
    for notice, words in zip(notices, ["mean energy", "'nobody'", "not a number", "from 0 to 1"], strict=True):
        assert words in notice


def test_a_link_is_read_as_it_is_written_and_leads_nowhere_else():
    link = Link(30, View(1.5, 2, 20, "enval", "hidden"))
    assert Link.parse(link.address) == link
    for address in ("notes.txt", "#heading", "#tick=-1", "#tick=1&tick=2", "#open=a"):
        with pytest.raises(InputError):
            Link.parse(address)


def test_a_sweep_is_the_same_sweep_when_its_scenario_is_reworded(tmp_path):
    (tmp_path / "plan.toml").write_text('scenario = "a.toml"\nsteps = 5')
    pond, definitions = choose_scenario(preset="pond"), []
    for scenario in (pond, replace(pond, description="Old.", lesson=Lesson()), pond.changed(parameters={"width": 8})):
        scenario.save(tmp_path / "a.toml")
        definitions.append(definition_of(read_plan(tmp_path / "plan.toml")))
    assert definitions[0] == definitions[1] != definitions[2]


def played(lesson, ticks, seed=None, sample_every=0, **numbers):
    """Numbers are named as their sliders' parameters end, and must be values that the sliders can be moved to."""
    scenario, settings = read_scenario(LESSONS[lesson]), {}
    for ending, value in numbers.items():
        (slider,) = (one for one in scenario.lesson.sliders if one.parameter.endswith(ending))
        assert value in slider.stops(slider.field_in(scenario.model, scenario.parameters))
        settings[slider.parameter] = value
    return workbench.new(scenario, seed=seed, sample_every=sample_every, **settings).step(ticks)


def blue_shares(seeds, **numbers):
    return [played("drift", 900, seed, **numbers).statistics()["share_1"] for seed in range(seeds)]


@pytest.mark.slow
def test_the_results_that_the_lesson_on_drift_gives():
    even = blue_shares(40)
    assert even.count(0) + even.count(1) >= 36
    assert 12 <= even.count(1) <= 28
    assert 1 <= blue_shares(40, blue_at_first=0.1).count(1) <= 9
    assert 32 <= blue_shares(40, blue_at_first=0.1, advantage=0.1).count(1) <= 40
    assert 8 <= blue_shares(40, blue_at_first=0.02, advantage=0.1).count(1) < 20
    assert blue_shares(3, blue_at_first=0.02, advantage=0.1, width=96, height=96) == [1, 1, 1]
    assert all(0.1 < share < 0.9 for share in blue_shares(3, width=96, height=96))


def test_the_results_that_the_lesson_on_epidemics_gives():
    def risk(**numbers):
        shares = played("epidemic", 500, **numbers).statistics()
        return shares["share_2"] / (1 - shares["share_3"])

    series = played("epidemic", 500, sample_every=5).series()
    assert series["share_2"][-1] > 0.9
    assert 0.07 < series["share_1"].max() < 0.13
    assert risk(transmission=0.15) < 0.05 < risk(transmission=0.3) < 0.5
    assert 0.1 < risk(vaccinated=0.2) < 0.5
    assert risk(vaccinated=0.4) < 0.1
    assert risk(transmission=1, vaccinated=0.6) < 0.05 < 0.15 < risk(transmission=1, vaccinated=0.4) < 0.55
    assert 0.07 < played("epidemic", 500, waning=0.02).statistics()["share_1"] < 0.13


@pytest.mark.slow
def test_the_results_that_the_lesson_on_patterns_gives():
    def grown(seed=None, **numbers):
        return played("pattern", 400, seed, **numbers).statistics()

    usual, larger, unspread = grown(), grown(**{"1.diffusion": 0.1}), grown(**{"0.diffusion": 0})
    centres = [world["type_2"] for world in (grown(decay=0.05), usual, grown(decay=0.5), grown(seed=2))]
    assert centres == pytest.approx([30, 80, 200, 80], rel=0.15)
    assert unspread["type_2"] > 0.9 * unspread["population"]
    assert larger["type_2"] == usual["type_2"]
    assert larger["type_1"] > 1.5 * usual["type_1"]
