import numpy as np
import pytest

import workbench
from workbench import InputError
from workbench.models.registry import MODELS
from workbench.runs.scenario import presets, read_scenario

SEASONS = """
seed = "é"
[parameters]
width = 8
height = 8
initial_cells = 0
base_enval = 0
enval_smoothing = 0

[[edits]]
kind = "place_specimen"
where = { x = 2, y = 3 }
specimen = { energy = 9, genome = { repro_threshold = 50 }, enzymes = [{ enzyme_type = "attackase" }] }

[[edits]]
tick = 5
every = 10
until = 25
kind = "add_enval"
amount = 0.25
"""


def written(tmp_path, text, encoding="utf-8"):
    (path := tmp_path / "scenario.toml").write_bytes(text.encode(encoding))
    return path


@pytest.mark.parametrize(
    ("model", "preset"), [(name, preset) for name, model in MODELS.items() for preset in presets(model)]
)
def test_every_preset_runs(model, preset):
    run = workbench.new(model=model, preset=preset).step(20)
    run.check_invariants()
    assert run.history.scenario.title
    assert run.history.scenario.description
    assert run.statistics()["population" if run.traits else "types"] > 0


def test_a_scenario_holds_founder_genomes_and_repeating_edits(tmp_path):
    run = workbench.new(written(tmp_path, SEASONS), sample_every=1)
    cells = run.cells()
    assert [cells[name].tolist() for name in ("x", "y", "energy", "repro_threshold", "attack")] == [
        [2],
        [3],
        [9],
        [50],
        [100],
    ]
    means = run.step(50).series()["enval_mean"]
    assert (np.flatnonzero(np.diff(means)) + 1).tolist() == [5, 15, 25]
    assert means[-1] == 0.75


@pytest.mark.parametrize("stop", [0, 5, 14, 15])
def test_scheduled_edits_happen_once_across_saving_and_rewinding(tmp_path, stop):
    path = written(tmp_path, SEASONS)
    workbench.new(path).step(stop).save(tmp_path / "run.microcosm")
    resumed = workbench.load(tmp_path / "run.microcosm").seek(30).seek(stop).seek(40)
    assert resumed.digest() == workbench.new(path).step(40).digest()


def test_a_scheduled_edit_that_does_not_fit_is_left_out_with_a_notice(tmp_path):
    removal = '[[edits]]\ntick = 2\nkind = "patch_genome"\npatch = { enzymes = [{ op = "remove", index = 0 }] }'
    run = workbench.new(written(tmp_path, SEASONS + removal)).step(3)
    (notice,) = run.take_notices()
    assert "edit 3 was left out at tick 2" in notice
    assert run.cells()["enzyme_count"] == [1]


def test_a_saved_scenario_is_short_and_gives_the_same_run(tmp_path):
    read_scenario(written(tmp_path, SEASONS)).save(again := tmp_path / "again.toml")
    assert "mutation_rate" not in again.read_text("utf-8")
    assert workbench.new(again).step(30).digest() == workbench.new(written(tmp_path, SEASONS)).step(30).digest()


def test_a_file_as_windows_saves_it(tmp_path):
    clean = workbench.new(written(tmp_path, SEASONS)).digest()
    assert workbench.new(written(tmp_path, SEASONS.replace("\n", "\r\n"), "utf-8-sig")).digest() == clean
    assert workbench.new(written(tmp_path, SEASONS, "utf-16")).digest() == clean
    with pytest.raises(InputError, match="save it with the encoding UTF-8"):
        read_scenario(written(tmp_path, SEASONS, "cp1252"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[parameters]\nwidht = 9", "did you mean width"),
        ("width = 9", r"below a \[parameters\] line"),
        ("[parameters]\nbase_enval = nan", "base_enval must be a number"),
        ("[parameters]\nbase_enval = 0,5", "not valid TOML.*line 2"),
        ("[parameters]\nwidth = true", "whole number"),
        ("# nothing", "is empty"),
        ('[[edits]]\nkind = "kill"\nwhere = [5, 7]', "where is a region"),
        ('[[edits]]\nkind = "reseed"\nseed = "x"', "cannot reseed"),
        ("parameters = 3", "expected parameter names"),
        ('model = "lenia"', "choose from microcosm"),
        ("[edits]\ntick = 1", r"\[\[edits\]\]"),
        ('[[edits]]\nkind = "kil"', "edit 1: .*did you mean kill"),
        ('[[edits]]\nkind = "kill"\nwhere = { x = 500, y = 1 }', "outside the 320 × 240 world"),
        ('[[edits]]\nkind = "kill"\nwhere = { x = 5 }', "a region is"),
        ('[[edits]]\nkind = "kill"\nevery = 0', "every must be"),
        ('[[edits]]\nkind = "set_parameters"\nwidth = 9', "cannot change during a run"),
    ],
)
def test_a_faulty_scenario_is_refused_with_the_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=f"scenario.toml: .*{message}"):
        read_scenario(written(tmp_path, text))


def test_one_number_of_a_genome_is_set_by_its_path(tmp_path):
    run = workbench.new(model="morphogenesis", preset="spots")
    lines = ["[[edits]]", 'kind = "set_parameters"', "tick = {0}", "genome.morphogens.{0}.decay = 0.{0}"]
    run.history.scenario.save(tmp_path / "a.toml")
    with (tmp_path / "a.toml").open("a") as file:
        file.writelines(line.format(place) + "\n" for place in (1, 2) for line in lines)
    morphogens = workbench.new(tmp_path / "a.toml").step(2).parameters["genome"]["morphogens"]
    assert [one["decay"] for one in morphogens[1:3]] == [0.1, 0.2]
