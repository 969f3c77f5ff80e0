"""What every model promises."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from support.lively import edit_in_every_way, lively
from support.worlds import microcosm, python, read_csv
from workbench.ui.cli.main import main

import workbench
from workbench.device.device import Device, Schedule
from workbench.device.discovery import open_device
from workbench.models.registry import MODELS
from workbench.runs.batch import Batch
from workbench.runs.history import History
from workbench.runs.scenario import read_scenario

pytestmark = pytest.mark.parametrize("model", MODELS)

GOLDEN = {
    ("microcosm", 1): "cdf68565fd64e37a",
    ("plants", 1): "bab16217a9c12ea9",
    ("pair-rules", 1): "9d3544d7c4b1d919",
    ("morphogenesis", 1): "9bb61d467710f002",
    ("atoms", 1): "bcdbb6339940d53f",
}
"""How the story's digest begins under each version of the rules. A change of behaviour needs a new version."""


def story(model, ticks=20, **options):
    return edit_in_every_way(workbench.new(lively(model), **options).step(ticks)).step(ticks)


def test_the_golden_story_uses_every_edit_and_keeps_the_laws(model):
    (run := story(model)).check_invariants()
    assert {entry.edit.kind for entry in run.log} == {*run.model.edits, "set_parameters"}
    assert run.digest()[:16] == GOLDEN[model, run.model.rules_version]


@pytest.mark.parametrize("schedule", [Schedule(1, (32, 2)), Schedule(5, (3, 4))], ids=["tiles", "odd spans"])
def test_work_group_sizes(model, schedule):
    ours, other = story(model), story(model, device=Device(open_device().handle, schedule))
    assert (other.digest(), other.statistics()) == (ours.digest(), ours.statistics())


def test_rusticl_gives_the_same_digests_and_csv(model, tmp_path):
    # Many seeds: a miscompilation may show in only one event of thousands.
    lively(model).save(tmp_path / "a.toml")
    job = [
        "run",
        f"--scenario={tmp_path}/a.toml",
        "--steps=60",
        "--replicates=40",
        "--stats-every=20",
        "--check-invariants",
    ]
    other = microcosm(*job, "--device=rusticl", f"--csv={tmp_path}/rusticl.csv", RUSTICL_ENABLE="llvmpipe")
    ours = microcosm(*job, f"--csv={tmp_path}/pocl.csv", POCL_MAX_PTHREAD_COUNT="7")
    assert (other.returncode, other.stdout.count("digest"), other.stdout) == (0, 40, ours.stdout)
    assert (tmp_path / "rusticl.csv").read_bytes() == (tmp_path / "pocl.csv").read_bytes()


EXERCISE = """
import workbench
from support.lively import edit_in_every_way, lively
from workbench.device.device import Device, Schedule
from workbench.device.discovery import open_device
from workbench.models.microcosm import layout
layout.origin_room = lambda tiles: 8  # So that ticks halt and resume too.
for schedule in Schedule(1, (4, 2)), Schedule(512, (1, 1)):
    run = workbench.new(lively(MODEL), device=Device(open_device().handle, schedule), sample_every=0)
    if run.model.events:
        run.listen(lives=True, watched=run.cells()["id"][:8])
    edit_in_every_way(run.step(9)).step(4).check_invariants()
    print(run.digest(), run.statistics(), [run.channel(one.name).sum() for one in run.channels], run.take_events())
"""


def test_oclgrind_finds_no_race_or_stray_access(model, request):
    program, path = EXERCISE.replace("MODEL", repr(model)), str(request.config.rootpath / "tests")
    # Oclgrind cannot run what its own optimiser emits, and must not be given a cached binary.
    oclgrind = [shutil.which("oclgrind"), "--data-races", "--uniform-writes", "--build-options", "-cl-opt-disable"]
    checked = python(program, prefix=oclgrind, MICROCOSM_DEVICE="oclgrind", PYOPENCL_NO_CACHE="1", PYTHONPATH=path)
    assert (checked.returncode, checked.stderr) == (0, "")
    assert checked.stdout == python(program, PYTHONPATH=path).stdout


def test_a_batched_world_equals_the_same_world_alone(model):
    # The last differs in a live parameter too.
    changes = dict(story(model, 1).log[-1].edit.arguments)
    scenarios = [lively(model).changed("a"), lively(model).changed("b"), lively(model).changed("a", changes)]
    (batch := Batch(open_device(), list(map(History, scenarios)))).step(40)
    alone = [workbench.new(scenario).step(40) for scenario in scenarios]
    assert [batch.state(world).digest() for world in range(3)] == [run.digest() for run in alone]
    assert batch.statistics() == [run.statistics() for run in alone]
    assert alone[0].statistics() != alone[1].statistics()


def test_saving_and_resuming_on_the_way(model, tmp_path):
    run = workbench.new(lively(model))
    for ticks in (0, 1, 19, 0, 20):
        run.step(ticks).save(tmp_path / "run.microcosm")
        run = workbench.load(tmp_path / "run.microcosm")
        if run.tick == 20 and not run.log:
            edit_in_every_way(run)
    assert run.digest() == story(model).digest()


def test_replay_rewind_and_undo(model, tmp_path):
    run, untouched = story(model), workbench.new(lively(model)).step(20)
    digest = run.digest()
    workbench.save_replay(run, tmp_path / "a.replay")
    assert workbench.replay(tmp_path / "a.replay").digest() == run.seek(7).seek(40).digest() == digest
    while run.log:
        run.undo()
    assert run.digest() == untouched.digest()


def test_reading_changes_nothing_and_agrees_with_the_declarations(model):
    run = story(model)
    digest, cells, shape = run.digest(), run.cells(), (run.parameters["height"], run.parameters["width"])
    assert list(run.statistics()) == [statistic.name for statistic in run.model.statistics]
    assert run.statistics().get("population", 0) == len(cells["id"])
    assert all(run.channel(channel.name).shape == shape for channel in run.channels)
    for trait in run.traits:
        assert set(np.flatnonzero(np.isfinite(run.trait_map(trait.name)))) == set(cells["tile"])
        assert cells[trait.name].dtype.kind in ("iufU" if trait.categories else "iuf")
    assert run.locate(np.append(cells["id"][::-1], 2**55)).tolist() == [*cells["tile"][::-1], -1]
    for tile, cell in zip(cells["tile"].tolist(), cells["id"].tolist(), strict=True):
        assert run.describe(tile, cell).cell == cell
    assert all(json.dumps([node.to_json() for node in run.describe(tile).nodes]) for tile in range(40))
    assert run.digest() == digest


def test_cells_and_the_states_tables_share_one_vocabulary(model):
    run = story(model)
    cells = run.cells()
    for table in (run.table(name) for name in ("cells", "atoms") if name in run.model.tables):
        assert {"id", "birth_tick"} <= table.keys() & cells.keys()
        for name in table.keys() & cells.keys():
            np.testing.assert_array_equal(cells[name], table[name], name)


def test_a_state_that_breaks_a_law_is_refused(model):
    state = story(model).saved().present.state
    name, table = next(iter(state.tables.items()))
    with pytest.raises(workbench.InputError):
        MODELS[model].check_state(
            replace(state, tables=state.tables | {name: {key: column[1:] for key, column in table.items()}})
        )


def test_the_commands(model, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lively(model).save("a.toml")
    assert read_scenario("a.toml") == lively(model)
    assert main(["run", "--scenario=a.toml", "--steps=9", "--csv=a.csv", "--snapshot-out=a.microcosm", "--json"]) == 0
    assert main(["inspect", "a.microcosm", "--json"]) == main(["bench", f"--model={model}", "--steps=1", "--json"]) == 0
    ran, inspected, timed = map(json.loads, capsys.readouterr().out.splitlines())
    assert ran["digest"] == inspected["digest"] == workbench.new(lively(model)).step(9).digest()
    assert (timed["cell_steps"] > 0, [row["tick"] for row in read_csv(tmp_path / "a.csv")]) == (True, ["0", "9"])
    assert main(["export", "a.microcosm", "--fields=a.npz"]) == main(["inspect", "a.microcosm"]) == 0
    assert main(["export", "a.microcosm", "--cells=cells.csv"]) == (0 if MODELS[model].cells else 2)
