"""One seed gives one digest."""

import json

import pytest
from support.worlds import BUSY_FLAGS, busy, microcosm, read_csv
from workbench.ui.cli.main import main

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
