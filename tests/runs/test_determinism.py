"""One seed gives one digest."""

import json
import shutil

import pytest
from support.worlds import BUSY, BUSY_FLAGS, busy, microcosm, python, read_csv
from workbench.ui.cli.main import main

import workbench
from workbench.device.device import Device, Schedule
from workbench.device.discovery import open_device

TICKS = 150
GOLDEN = {1: "d84f46b34f0881295ccbb75a19c11e7d4774c4892331583bae55317b0a16108a"}
"""The digest under each version of the rules. A change of behaviour needs a new version."""


@pytest.fixture(scope="module")
def digest():
    return busy().step(TICKS).digest()


def run_elsewhere(*flags, **environment):
    result = microcosm("run", *BUSY_FLAGS, f"--steps={TICKS}", "--json", *flags, **environment)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_the_world_that_these_tests_use_exercises_every_rule():
    statistics = busy().step(TICKS).statistics()
    events = ["predations", "enzyme_transfers", "molecule_moves", "population"]
    events += [name for name in statistics if name.endswith("_reactions")]
    assert min(statistics["deaths"] - statistics["predations"], *(statistics[name] for name in events)) > 10


def test_the_golden_run(digest):
    assert digest == GOLDEN[busy().model.rules_version]


def test_another_seed_gives_another_world():
    assert busy(seed="43").step(TICKS).cells()["id"].tolist() != busy().step(TICKS).cells()["id"].tolist()


@pytest.mark.parametrize("threads", ["1", "7"])
def test_thread_counts(digest, threads):
    assert run_elsewhere(POCL_MAX_PTHREAD_COUNT=threads, POCL_CPU_MAX_CU_COUNT=threads)["digest"] == digest


@pytest.mark.parametrize("schedule", [Schedule(1, (32, 2)), Schedule(5, (3, 4))])
def test_work_group_sizes(digest, schedule):
    run = busy(device=Device(open_device().handle, schedule)).step(TICKS)
    assert (run.digest(), run.statistics()) == (digest, busy().step(TICKS).statistics())


def test_rusticl_gives_the_same_digests_and_csv(tmp_path):
    # Many seeds: a miscompilation may show in only one reaction of thousands.
    job = ["run", *BUSY_FLAGS, "--steps=60", "--replicates=40", "--stats-every=10", "--check-invariants"]
    other = microcosm(*job, "--device=rusticl", f"--csv={tmp_path}/rusticl.csv", RUSTICL_ENABLE="llvmpipe")
    ours = microcosm(*job, f"--csv={tmp_path}/pocl.csv")
    assert (other.returncode, other.stdout.count("digest"), other.stdout) == (0, 40, ours.stdout)
    assert (tmp_path / "rusticl.csv").read_bytes() == (tmp_path / "pocl.csv").read_bytes()


def test_a_batched_world_equals_the_same_world_alone(tmp_path, capsys):
    assert main(["run", *BUSY_FLAGS, f"--steps={TICKS}", "--replicates=5", "--json", f"--csv={tmp_path}/runs.csv"]) == 0
    digests = {line["seed"]: line["digest"] for line in map(json.loads, capsys.readouterr().out.splitlines())}
    assert {row["seed"] for row in read_csv(tmp_path / "runs.csv")} == digests.keys()
    assert len(set(digests.values())) == 5
    assert digests == {seed: busy(seed=seed).step(TICKS).digest() for seed in digests}


@pytest.mark.parametrize("every", [0, 1, 7, 1000])
def test_how_often_statistics_are_taken(digest, every, tmp_path, capsys):
    assert (
        main(["run", *BUSY_FLAGS, f"--steps={TICKS}", f"--stats-every={every}", "--json", f"--csv={tmp_path}/a.csv"])
        == 0
    )
    assert json.loads(capsys.readouterr().out)["digest"] == digest


def test_saving_and_resuming_on_the_way(digest, tmp_path):
    run = busy()
    for ticks in (0, 1, 36, 50, TICKS - 87):
        run.step(ticks).save(tmp_path / "run.microcosm")
        run = workbench.load(tmp_path / "run.microcosm")
    assert run.digest() == digest


EXERCISE = f"""
import workbench
from workbench.device.device import Device, Schedule
from workbench.device.discovery import open_device
device = Device(open_device().handle, SCHEDULE)
run = workbench.new(**{BUSY!r} | dict(width=11, height=9, initial_cells=25), device=device, sample_every=0)
run.listen(lives=True, watched=run.cells()["id"][:8])
run.step(15)
run.edit("add_molecules", [3, 4], formula="AB", count=20, bond_multiplier=1.5)
run.edit("kill", [4, 5, 6])
run.edit("clear_molecules", [7])
run.edit("place_founders", [5, 6])
run.step(15).check_invariants()
print(run.digest(), run.statistics(), [run.channel(c.name).sum() for c in run.channels], run.take_events())
"""


@pytest.mark.parametrize("schedule", [Schedule(1, (4, 2)), Schedule(512, (1, 1))], ids=["tiles", "rows"])
def test_oclgrind_finds_no_race_or_stray_access(schedule):
    program = EXERCISE.replace("SCHEDULE", repr(schedule))
    # Oclgrind cannot run what its own optimiser emits, and must not be given a cached binary.
    oclgrind = [shutil.which("oclgrind"), "--data-races", "--uniform-writes", "--build-options", "-cl-opt-disable"]
    checked = python(program, prefix=oclgrind, MICROCOSM_DEVICE="oclgrind", PYOPENCL_NO_CACHE="1")
    assert (checked.returncode, checked.stderr) == (0, "")
    assert checked.stdout == python(program).stdout
