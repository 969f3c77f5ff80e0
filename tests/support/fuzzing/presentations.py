"""The files that say how a run is shown."""

import tomli_w
from workbench.ui.film.reading import parse_film
from workbench.ui.film.sources import Source
from workbench.ui.film.writing import film_data

import workbench
from support.fuzzing.spoiling import spoiled_words, write_spoiled
from support.samples import FILM, LESSON, LINKS, forked_run, write_maps
from workbench.files import parse_toml, read_text
from workbench.models.registry import MODELS
from workbench.runs.lessons import Lesson, Link
from workbench.runs.scenario import read_scenario

ODD_PARTS = [*"#&=%+.-", "%00", "%ff", "1e999", "nan", "9" * 30, "٣", "tick", "hidden"]


def shoot(film, run, random):
    """One frame, at a key or on the way to one."""
    keys = Source.of(film, None if film is run else run).film_of(run).keys
    at = max(0, random.choice(keys).at - random.choice([0, 0.3])) if keys else 0
    workbench.film_still(film, at, run=None if film is run else run, size="96x54")


def film(folder, random):
    write_maps(folder)
    path = write_spoiled(folder / "a.toml", FILM, tomli_w.dumps, random)
    read = Source.of(path).film
    assert parse_film(film_data(read)).keys == read.keys, "it is stored as another film"
    shoot(path, forked_run(), random)


def follow_lesson(lesson, scenario, random):
    """Moves a slider, as a student would."""
    assert Lesson.from_json(lesson.to_json()) == lesson, "it is stored as another lesson"
    list(lesson.problems(scenario.model, scenario.parameters))
    if lesson.sliders:
        slider = random.choice(lesson.sliders)
        stops = slider.stops(slider.field_in(scenario.model, scenario.parameters))
        scenario.changed(None, {slider.parameter: random.choice([stops[0], stops[-1]])})


def lesson(folder, random):
    shipped = [path for model in MODELS.values() for path in sorted(model.home.lessons.glob("*.toml"))]
    if random.random() < 0.5:
        world, data = {"parameters": {"width": 19, "height": 13}}, LESSON
    else:
        world = read_scenario(random.choice(shipped)).to_json()
        world["parameters"] = {name: value for name, value in world["parameters"].items() if value is not None}
        data = {key: world.pop(key) for key in LESSON if key in world}
    scenario = read_scenario(write_spoiled(folder / "a.toml", data, lambda own: tomli_w.dumps(world | own), random))
    scenario.save(folder / "b.toml")
    assert parse_toml(read_text(folder / "b.toml")).get("notes", "") == scenario.lesson.notes
    follow_lesson(scenario.lesson, scenario, random)


def link(folder, random):
    read = Link.parse(spoiled_words(random.choice(LINKS), ODD_PARTS, random))
    read.view.check(forked_run().model, forked_run().parameters)
    assert Link.parse(read.address) == read


READERS = (film, lesson, link)
