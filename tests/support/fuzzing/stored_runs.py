"""Runs' files, replays and crash journals."""

import json
from dataclasses import replace

import h5py
import numpy as np
from workbench.ui.film.reading import parse_film
from workbench.ui.film.writing import film_data

import workbench
from support.fuzzing.presentations import follow_lesson, shoot
from support.fuzzing.spoiling import ODD_NUMBERS, spoiled, spoiled_bytes, spoiled_tables, write_spoiled
from support.fuzzing.using import check_that_it_reopens, exercise
from support.samples import FILM, STORIES, forked_run, story, write_maps
from workbench.runs.journal import Journal
from workbench.runs.lessons import lesson_among
from workbench.runs.runfile import image_of


def _give_up_on_a_long_one(done, total):
    if total > 1000:
        raise workbench.InputError("too long to wait for")


def _write_run(folder, saved):
    (path := folder / "a.microcosm").write_bytes(image_of(saved, 0).getbuffer())
    return path


def _load(path):
    return workbench.load(path, progress=_give_up_on_a_long_one)


def _change_json(path, name, change):
    with h5py.File(path, "r+") as file:
        text = json.dumps(change(json.loads(file[name][:].tobytes())))
        del file[name]
        file[name] = np.frombuffer(text.encode(), np.uint8)


def replay(folder, random):
    workbench.save_replay(story(random.choice(STORIES)), path := folder / "a.replay")
    write_spoiled(path, json.loads(path.read_bytes()), json.dumps, random)
    workbench.replay(path, progress=_give_up_on_a_long_one)


def run_outline(folder, random):
    """A run file with one of its JSON parts spoiled."""
    path = _write_run(folder, random.choice([*map(story, STORIES), forked_run()]).saved())
    name = random.choice(["scenario", "history", "history", "statistics", "state/header"])
    _change_json(path, name, lambda data: spoiled(data, random))
    exercise(_load(path))


def run_state(folder, random, model=None):
    """A crafted run file: its state is spoiled, and its digest made to match."""
    saved = story(model or random.choice(STORIES)).saved()
    present, way = saved.present, random.random()
    if present.ancestry and way < 0.2:
        present = replace(present, ancestry=spoiled_tables(present.ancestry, random))
    elif present.recent and way < 0.3:
        present = replace(present, **spoiled_tables({"recent": present.recent}, random))
    else:
        present = replace(present, state=replace(present.state, tables=spoiled_tables(present.state.tables, random)))
    exercise(_load(_write_run(folder, replace(saved, present=present))))


def run_attachments(folder, random):
    """A run file with its film, its lesson or its measures spoiled."""
    write_maps(folder)
    part = random.choice(["attachments", "attachments", "attachments", "measures"])

    def change(history):
        history["attachments"]["film"] = film_data(parse_film(FILM, folder))
        return history | {part: spoiled(json.loads(json.dumps(history[part])), random)}

    _change_json(path := _write_run(folder, forked_run().saved()), "history", change)
    run = _load(path)
    check_that_it_reopens(exercise(run))
    scenario = run.history.scenario
    follow_lesson(lesson_among(run.history.attachments, scenario.lesson), scenario, random)
    shoot(run, run, random)


def run_series(folder, random):
    """A run file with one of its samples spoiled, or one of their columns."""
    path = _write_run(folder, forked_run().saved())
    with h5py.File(path, "r+") as file:
        series = file[f"series/{random.choice([1, 2])}"]
        name = random.choice(["tick", "population", "breadth", random.choice(list(series))])
        values = series[name][:]
        del series[name]
        if random.random() < 0.7:
            values[random.choice([0, 2, -1])] = random.choice(ODD_NUMBERS)
            series[name] = values
        elif random.random() < 0.8:
            series[name] = random.choice([values[1:], values[::-1], np.zeros(len(values), "u1"), values[None]])
    run = exercise(_load(path))
    run.seek(3).series()
    workbench.chronicle(run)


def journal(folder, random):
    """What a crash left, with its last line spoiled."""
    run, kept = forked_run(), Journal(folder)
    try:
        kept._append({"scenario": run.history.scenario.to_json()})
        kept.note(run.history, run.tick)
        if random.random() < 0.5:
            kept.checkpoint(run.saved())
        lines = folder / "journal.jsonl"
        if random.random() < 0.1:
            lines.write_bytes(spoiled_bytes(lines.read_bytes(), random))
        else:
            first, last = lines.read_text().splitlines()
            lines.write_text(f"{first}\n{json.dumps(spoiled(json.loads(last), random))}\n")
        check_that_it_reopens(exercise(kept.recover().resume(progress=_give_up_on_a_long_one)))
    finally:
        kept.release()


READERS = (replay, run_outline, run_state, run_attachments, run_series, journal)
