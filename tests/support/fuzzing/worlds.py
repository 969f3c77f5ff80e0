"""The files that make a world or its creatures."""

import json
from dataclasses import replace

import tomli_w

import workbench
from support.fuzzing.spoiling import spoiled, spoiled_words, write_spoiled
from support.fuzzing.using import check_that_it_reopens, exercise, run_if_small
from support.lively import lively
from support.samples import STORIES, contract_for, story
from workbench.files import parse_json, read_text
from workbench.making import atoms, plants
from workbench.models.atoms.breeding import MODES
from workbench.models.atoms.experiment import Experiment
from workbench.models.atoms.subjects import PAPERS_MAXWELL, Subject
from workbench.models.registry import MODELS
from workbench.runs.exports import write_own_file
from workbench.runs.scenario import presets, read_scenario
from workbench.runs.specimen_files import shipped
from workbench.runs.specimens import Library, has_specimens, placing_edit, read_specimen

ODD_TOKENS = [*"()[]{},;=?:%!xy07", "=>", "**", "...", "1e999", "''", "null", "while(1)", "for(;;)", "return", "new"]
ODD_TOKENS += ["Math.random()", "algorithm(x)", "x[x]", "x.length", "function", "break", "Array(1e4)", "`${x}`"]
ODD_TOKENS += ["place", "place.dx", "place.dz", "place.around", "place.around[9]", "place.around[place.dy]"]


def scenario(folder, random):
    run = story(random.choice(STORIES))
    edits = [{"tick": 1, "every": 1, **entry.edit.to_json()} for entry in random.sample(run.log, 2)]
    data = run.history.scenario.to_json() | {"edits": edits}
    data["parameters"] = {name: value for name, value in data["parameters"].items() if value is not None}
    run_if_small(read_scenario(write_spoiled(folder / "a.toml", data, tomli_w.dumps, random)))


def patch(folder, random):
    run = workbench.new(lively(random.choice(["microcosm", "plants"])))
    described = run.engine.describe(0, int(run.cells()["tile"][0]))
    path = write_spoiled(folder / "a.json", described.patch, json.dumps, random)
    run.edit("patch_genome", patch=parse_json(read_text(path)))
    exercise(run)


def _shipped_specimen(model, random):
    return read_specimen(model, random.choice(list(shipped(model).values())))


def specimen(folder, random):
    model = random.choice([model for model in MODELS.values() if has_specimens(model)])
    run = workbench.new(lively(model.name))
    examples = [json.loads(path.read_bytes()) for path in shipped(model).values()]
    data = random.choice([*examples, run.specimen(int(run.cells()["id"][0]))])
    path, placing = write_spoiled(folder / "a.json", data, json.dumps, random), placing_edit(model)
    library = Library(model)
    library.folder = folder / "library"
    library.add_file("Spoiled", path)
    assert library.read("Spoiled") == read_specimen(model, path), "it is stored as another specimen"
    if random.random() < 0.1:  # Drawing takes long.
        library.picture("Spoiled", 64)
    if placing.tool == "brush":
        run.edit(placing.name, {"x": 5, "y": 5}, specimen=path)
    else:
        run.edit(placing.name, x=5, y=5, rules="overwrite", specimen=path)
    check_that_it_reopens(exercise(run))


def rule(folder, random):
    worlds = [*presets(MODELS["pair-rules"]).values(), contract_for("places")]
    source = random.choice(worlds).parameters["rule"]
    (folder / "a.js").write_text(spoiled_words(source, ODD_TOKENS, random), "utf-8")
    options = {"walls": random.random() < 0.5, "mixing": random.choice([0, 0, 0.5, 1])}
    check_that_it_reopens(exercise(workbench.new(folder / "a.js", width=8, height=8, **options)))


def csim(folder, random):
    write_own_file(story("morphogenesis"), path := folder / "a.csim")
    run_if_small(read_scenario(write_spoiled(path, json.loads(path.read_bytes()), json.dumps, random)))


def experiment(folder, random):
    subject = random.choice([PAPERS_MAXWELL, Subject.of(_shipped_specimen(MODELS["atoms"], random))])
    begun = Experiment.begin(random.choice(MODES), "1", subject=subject)
    replace(begun, curves=[(1, 2, 3)]).save(path := folder / "a.json")
    read = Experiment.load(write_spoiled(path, json.loads(path.read_bytes()), json.dumps, random))
    advanced = read.advanced(story("atoms").device)
    advanced.table()
    exercise(workbench.new(atoms.scenario_of(advanced, random.choice(advanced.members))))
    advanced.save(path)
    try:
        Experiment.load(path)
    except workbench.InputError as error:
        raise AssertionError("the experiment does not open again") from error


def plant_draft(folder, random):
    """What the plant editor keeps among the settings."""
    genome = plants.Genome.of(spoiled(_shipped_specimen(MODELS["plants"], random), random))
    assert plants.Genome.of(genome.specimen()).specimen() == genome.specimen(), "it is stored as another genome"
    if random.random() < 0.2:  # Growing takes long.
        assert plants.preview(genome).fate


READERS = (scenario, patch, specimen, rule, csim, experiment, plant_draft)
