"""Spoils good files at random, and tries each reader on them. A file that is accepted must also run."""

import json
import re
from dataclasses import replace
from functools import cache
from random import Random

import h5py
import numpy as np
import tomli_w

import workbench
from support.lively import edit_in_every_way, lively
from workbench.analysis.plans import read_plan
from workbench.analysis.sweep_folder import Sweep
from workbench.files import parse_json, read_text
from workbench.models.atoms.experiment import Experiment
from workbench.models.registry import MODELS
from workbench.runs.exports import write_own_file
from workbench.runs.runfile import image_of
from workbench.runs.scenario import presets, read_scenario

ODD_NUMBERS = [0, 1, -1, 2, 7, 64, 255, 0.5, 1e-9, 1e9, 2**31, 2**63, 10**30, 1e308, float("inf"), float("nan")]
ODD_VALUES = [*ODD_NUMBERS, None, True, "", " ", "1", "A", "../a", "\0", "é" * 2000, [], [[]], [0, 0], {}, {"": 1}]
ODD_TOKENS = [*"()[]{},;=?:%!xy07", "=>", "**", "...", "1e999", "''", "null", "while(1)", "for(;;)", "return", "new"]
ODD_TOKENS += ["Math.random()", "algorithm(x)", "x[x]", "x.length", "function", "break", "Array(1e4)", "`${x}`"]
MOST_TILES_TO_RUN = 300_000


def spoiled(data, random):
    """With one part of it changed, dropped or doubled."""
    if not (isinstance(data, dict | list) and data and random.random() < 0.95):
        return random.choice(ODD_NUMBERS if isinstance(data, int | float) and random.random() < 0.7 else ODD_VALUES)
    data, key, way = (
        data.copy(),
        random.choice(list(data) if isinstance(data, dict) else range(len(data))),
        random.random(),
    )
    if way < 0.08:
        del data[key]
    elif way < 0.12 and isinstance(data, list):
        data += data[key:]
    else:
        data[key] = spoiled(data[key], random)
    return data


def _write(path, data, dump, random):
    """Mostly with its structure spoiled, and sometimes its bytes."""
    if random.random() < 0.85:
        try:
            path.write_bytes(dump(spoiled(data, random)).encode())
            return path
        except (TypeError, AttributeError):  # TOML cannot say that
            pass
    text = dump(data).encode()
    place = random.randrange(len(text))
    path.write_bytes(text[:place] + random.randbytes(random.randrange(3)) + text[place + random.choice([0, 1, 9999]) :])
    return path


def _exercise(run):
    run.step(3).check_invariants()
    for layer in run.channels:
        run.channel(layer.name)
    for tile, cell in list(zip(*(run.cells().get(name, ()) for name in ("tile", "id")), strict=True))[:3]:
        run.engine.describe(0, int(tile), int(cell))
    if run.model.genealogy:
        tree = run.phylogeny()
        tree.table(), tree.newick(), tree.muller(9, 9, as_shares=False)


def _run_if_small(scenario):
    if scenario.parameters["width"] * scenario.parameters["height"] <= MOST_TILES_TO_RUN:
        _exercise(workbench.new(scenario))


@cache
def _story(model):
    return edit_in_every_way(workbench.new(lively(model)).step(6)).step(4)


def scenario(folder, random):
    run = _story(random.choice(list(MODELS)))
    edits = [{"tick": 1, "every": 1, **entry.edit.to_json()} for entry in random.sample(run.log, 2)]
    data = run.history.scenario.to_json() | {"edits": edits}
    data["parameters"] = {name: value for name, value in data["parameters"].items() if value is not None}
    _run_if_small(read_scenario(_write(folder / "a.toml", data, tomli_w.dumps, random)))


def patch(folder, random):
    model = random.choice(["microcosm", "plants"])
    run = workbench.new(lively(model))
    described = run.engine.describe(0, int(run.cells()["tile"][0]))
    kind, name = random.choice([("patch_genome", "patch"), ("place_specimen", "specimen")])
    path = _write(folder / "a.json", getattr(described, name), json.dumps, random)
    run.edit(kind, **{name: parse_json(read_text(path))})
    _exercise(run)


def rule(folder, random):
    source = random.choice(list(presets(MODELS["pair-rules"]).values())).parameters["rule"]
    tokens = re.findall(r"//.*\n|\w+\s*|\W\s*", source)
    words, way = [place for place, token in enumerate(tokens) if token[0].isalnum()], random.random()
    if way < 0.6:
        tokens[random.choice(words)] = random.choice([tokens[random.choice(words)], random.choice(ODD_TOKENS)]) + " "
    elif way < 0.8:
        tokens[random.choice(words)] += f" {random.choice('+*%<')} {random.choice(ODD_TOKENS)} "
    else:
        tokens[random.randrange(len(tokens))] = random.choice(["", *ODD_TOKENS])
    (folder / "a.js").write_text("".join(tokens), "utf-8")
    _exercise(workbench.new(folder / "a.js", width=8, height=8))


def csim(folder, random):
    write_own_file(_story("morphogenesis"), path := folder / "a.csim")
    _run_if_small(read_scenario(_write(path, json.loads(path.read_bytes()), json.dumps, random)))


PLAN = {
    "preset": "pond",
    "seed": 3,
    "steps": 2,
    "every": 1,
    "replicates": 1,
    "samples": 1,
    "watch": "lineages",
    "parameters": {"width": 8, "height": 8},
    "grid": {"predation": [True, False], "edits.add_enval.amount": [0.1]},
    "random": {"max_enzymes": [3, 9]},
    "log_random": {"dt": [0.01, 0.1]},
    "stop": {"statistic": "population", "at_most": 1},
    "control": "a",
    "treatments": {"a": {}, "b": {"parameters": {"enval_pump": 0.2}, "edits": [{"kind": "add_enval", "tick": 1}]}},
    "measures": {"breadth": "mean(enzymes.enval_sigma)"},
}


def plan(folder, random):
    read = read_plan(_write(folder / "a.toml", PLAN, tomli_w.dumps, random))
    if read.runs * read.steps < 1000:
        list(Sweep.begin(read, folder / "sweep", force=True).running())
        Sweep.load(folder / "sweep").summaries(read.watch, read.varied[:1])


def replay(folder, random):
    workbench.save_replay(_story(random.choice(list(MODELS))), path := folder / "a.replay")

    def give_up_on_a_long_one(done, total):
        if total > 1000:
            raise workbench.InputError("too long to wait for")

    workbench.replay(_write(path, json.loads(path.read_bytes()), json.dumps, random), progress=give_up_on_a_long_one)


def experiment(folder, random):
    replace(Experiment.begin("random", "1"), curves=[(1, 2, 3)]).save(path := folder / "a.json")
    Experiment.load(_write(path, json.loads(path.read_bytes()), json.dumps, random)).table()


def run_outline(folder, random):
    """A run file with one of its JSON parts spoiled."""
    _story(random.choice(list(MODELS))).save(path := folder / "a.microcosm")
    with h5py.File(path, "r+") as file:
        name = random.choice(["scenario", "history", "history", "statistics", "state/header"])
        text = json.dumps(spoiled(json.loads(file[name][:].tobytes()), random))
        del file[name]
        file[name] = np.frombuffer(text.encode(), np.uint8)
    _exercise(workbench.load(path))


def _spoiled_tables(tables, random):
    name = random.choice([name for name, table in tables.items() if len(next(iter(table.values())))])
    table, column = dict(tables[name]), random.choice(list(tables[name]))
    values, limits = table[column].copy(), np.iinfo(table[column].dtype)
    row, way = random.choice([0, len(values) - 1, random.randrange(len(values))]), random.random()
    if way < 0.15:
        table = {
            key: np.repeat(own, 1 + (np.arange(len(own)) == row) * (-1, 1)[way < 0.07]) for key, own in table.items()
        }
    else:
        near = [int(values[row]) + 1, int(values[row]) - 1, int(values.max()) + 1, int(random.choice(values))]
        far = [0, -1, limits.min, limits.max, 1 << random.randrange(limits.bits)]
        values[row] = min(max(random.choice(near + far), limits.min), limits.max)
        table[column] = values
    return {**tables, name: table}


def run_state(folder, random, model=None):
    """A crafted run file: its state is spoiled, and its digest made to match."""
    saved = _story(model or random.choice(list(MODELS))).saved()
    present = saved.present
    if present.ancestry and random.random() < 0.25:
        present = replace(present, ancestry=_spoiled_tables(present.ancestry, random))
    else:
        present = replace(present, state=replace(present.state, tables=_spoiled_tables(present.state.tables, random)))
    (folder / "a.microcosm").write_bytes(image_of(replace(saved, present=present), 0).getbuffer())
    _exercise(workbench.load(folder / "a.microcosm"))


READERS = {one.__name__: one for one in (scenario, patch, rule, csim, plan, replay, experiment, run_outline, run_state)}


def is_accepted(reader, folder, case, **options):
    """Anything but a result or a refusal with a short cause is raised."""
    try:
        READERS[reader](folder, Random(f"{reader} {case}"), **options)
    except (workbench.InvariantError, workbench.OutputError):
        raise
    except workbench.WorkbenchError as error:
        assert 10 < len(str(error)) < 1500, str(error)[:300]  # noqa: PT017
        return False
    return True
