"""Plans, their measures, and the folders that sweeps leave."""

import json
import re
import shutil
import tempfile
from functools import cache
from pathlib import Path

import tomli_w

import workbench
from support.fuzzing.spoiling import spoiled, spoiled_bytes, spoiled_words, write_spoiled
from support.samples import LANDSCAPE, MEASURES, PLAN, PLAN_WITH_A_START, story, write_maps
from workbench.analysis.plans import read_plan
from workbench.analysis.sweep_folder import Sweep
from workbench.files import parse_toml

ODD_TOKENS = [*"()[],.=<-/0", "**", "1e999", "9" * 400, "''", "cells", "tiles.x", "per=tiles", "where=1", "true", "1j"]
ODD_TOKENS += ["enzymes.specificity", "molecules.wait", "mean(cells.id)", "lambda: 0", "None", "cells.id ** 99"]
ODD_COLUMNS = ["{}", "{}", "({} * 1e308)", "({} / 0)", "(0 * {})", "(-{}) ** 0.5", "exp({})", "({} > 1)"]
MOST_TICKS_TO_RUN = 100


def measure(folder, random):
    run, expression = story(LANDSCAPE), random.choice(list(MEASURES.values()))
    if random.random() < 0.5:
        expression = spoiled_words(expression, ODD_TOKENS, random)
    else:
        table, column = random.choice(re.findall(r"([a-z]+)\.(\w+)", expression))
        other = f"{table}.{random.choice(list(run.table(table)))}"
        expression = expression.replace(f"{table}.{column}", random.choice(ODD_COLUMNS).format(other))
    value = run.measure(expression)
    assert value is None or abs(value) < float("inf")


def _write_what_plans_name(folder):
    write_maps(folder)
    story(LANDSCAPE).save(folder / "start.microcosm")


def _read_as_the_panel_does(sweep, random):
    sweep.write_table()
    sweep.summaries(sweep.plan.watch, sweep.plan.factors[:1])
    if sweep.rows:
        view = random.choice([None, "means", "contrasts" if sweep.plan.control else None])
        figure = workbench.sweep_figure(sweep, random.choice(sweep.plottable()).name, view=view)
        if random.random() < 0.1:  # Drawing takes long.
            figure.save(sweep.folder / "figure.svg")


def plan(folder, random):
    _write_what_plans_name(folder)
    data = random.choice([PLAN, PLAN_WITH_A_START])
    read = read_plan(write_spoiled(folder / "a.toml", data, tomli_w.dumps, random))
    if read.runs * read.steps <= MOST_TICKS_TO_RUN:
        list(Sweep.begin(read, folder / "sweep").running())
        try:
            stored = Sweep.load(folder / "sweep")
        except workbench.InputError as error:
            raise AssertionError("the sweep's folder does not open again") from error
        _read_as_the_panel_does(stored, random)


@cache
def _finished_sweeps():
    """The folder goes when the program ends."""
    home = tempfile.TemporaryDirectory()
    _write_what_plans_name(folder := Path(home.name))
    for number, data in enumerate([PLAN, PLAN_WITH_A_START]):
        (folder / "a.toml").write_text(tomli_w.dumps(data))
        workbench.sweep(folder / "a.toml", folder / f"sweep-{number}")
    return home


def _spoil_a_line(path, random):
    """Of the lines of JSON, which in the file of looks have doubles between them."""
    lines = path.read_bytes().split(b"\n")
    place = random.choice([place for place, line in enumerate(lines) if b'{"run"' in line])
    doubles, start, rest = lines[place].rpartition(b'{"run"')
    lines[place] = doubles + json.dumps(spoiled(json.loads(start + rest), random)).encode()
    path.write_bytes(b"\n".join(lines))


def _spoil_a_row(path, random):
    """In one of the facts that stand before its many measures."""
    rows = [json.loads(line) for line in path.read_bytes().splitlines()]
    row = random.choice(rows)
    name = random.choice(["run", "status", "tick", "digest", "notice", "error", "rules_version", "format_version"])
    row[name] = spoiled(row.get(name, ""), random, rows)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def sweep_folder(folder, random):
    own = shutil.copytree(Path(_finished_sweeps().name) / f"sweep-{random.randrange(2)}", folder / "sweep")
    way = random.random()
    if way < 0.3:
        _spoil_a_row(own / "rows.jsonl", random)
    elif way < 0.65:
        _spoil_a_line(own / random.choice(["rows.jsonl", "looks.bin"]), random)
    elif way < 0.75:
        (own / "rows.jsonl").unlink()  # Otherwise its rows would refuse any other plan.
        write_spoiled(own / "plan.toml", parse_toml((own / "plan.toml").read_text()), tomli_w.dumps, random)
    else:
        path = random.choice(sorted(path for path in own.iterdir() if path.stat().st_size))
        if way < 0.82:
            path.unlink()
        else:
            path.write_bytes(spoiled_bytes(path.read_bytes(), random))
    sweep = Sweep.load(own)
    _read_as_the_panel_does(sweep, random)
    if sweep.plan.runs * sweep.plan.steps <= MOST_TICKS_TO_RUN:
        list(sweep.running())
        assert not Sweep.load(own).unfinished or any(row["status"] == "failed" for row in sweep.rows.values())
        sweep.repeat(max(sweep.rows, key=lambda run: sweep.rows[run]["tick"] or 0), progress=_give_up_on_a_long_one)


def _give_up_on_a_long_one(done, total):
    assert total <= MOST_TICKS_TO_RUN, "a row's tick lies beyond its plan"


READERS = (measure, plan, sweep_folder)
