"""The genetic algorithm."""

import json
from random import Random

import pytest
from support.worlds import read_csv
from workbench.ui.cli.main import main

import workbench
from workbench.device.discovery import open_device
from workbench.models.atoms.breeding import crossed, first_genome, mutated
from workbench.models.atoms.experiment import Experiment
from workbench.models.atoms.maxwell import FORAGING, INGESTING
from workbench.models.atoms.reactions import check_rule


def test_a_member_scores_what_its_trial_eats_alone():
    experiment = Experiment.begin("random", "a")
    while not (newcomers := [one for one in experiment.members if one.trials == 1 < experiment.generation]):
        experiment = experiment.advanced(open_device())
    newcomer = newcomers[0]
    seed, rules = experiment.trial_seed(experiment.generation), [*INGESTING, *newcomer.genome]
    run = workbench.new(model="atoms", seed=seed, rules=rules).step(1000)
    assert newcomer.points == 10 * run.statistics()["food_eaten"] > 0
    fitnesses = [member.fitness for member in experiment.members[:10]]
    assert (fitnesses, [member.trials for member in experiment.members[10:]]) == (sorted(fitnesses)[::-1], [0] * 10)


def test_hill_climbing_moves_each_rule_by_at_most_one_notch():
    start = first_genome("hill-climb", starter=True)
    changes = {
        tuple((name, value) for name, value in new.items() if value != old[name])
        for seed in range(60)
        for old, new in zip(start, mutated("hill-climb", start, Random(seed)), strict=True)
    }
    assert changes == {
        (),
        *(
            ((name, value),)
            for name, value in [("direction", 1), ("direction", 7), ("strength", 0.1), ("delay", 1), ("duration", 2)]
        ),
    }
    assert mutated("programmed", FORAGING, Random(0)) == list(FORAGING)


def test_random_mutation_makes_valid_rules_of_every_action():
    genome, random, actions = first_genome("random", starter=False), Random(1), set()
    for _ in range(400):
        genome = mutated("random", genome, random)
        actions |= {rule["action"] for rule in genome}
        assert list(map(check_rule, genome)) == genome
    assert len(actions) == 9


def test_a_child_has_two_different_parents():
    children = {"".join(crossed(["aaa", "bbb", "ccc"], Random(seed))) for seed in range(300)}
    assert (max(len(set(child)) for child in children), len(children)) == (2, 21)


def test_stopping_and_resuming_changes_nothing(tmp_path, capsys):
    job = ["evolve", "--mode=random", "--seed=b", "--json"]
    assert main([*job, "--generations=4", f"--csv={tmp_path}/whole.csv"]) == 0
    assert main([*job, "--generations=2", f"--out={tmp_path}/e.json"]) == 0
    assert main([*job, "--generations=4", f"--out={tmp_path}/e.json"]) == 2
    outputs = [f"--out={tmp_path}/e.json", f"--csv={tmp_path}/parts.csv", f"--best={tmp_path}/best.toml"]
    assert main(["evolve", "--generations=4", "--resume", "--json", *outputs]) == 0
    whole, _, resumed = map(json.loads, capsys.readouterr().out.splitlines())
    assert (whole, read_csv(tmp_path / "whole.csv")) == (resumed, read_csv(tmp_path / "parts.csv"))
    best = Experiment.load(tmp_path / "e.json").members[0]
    assert workbench.new(tmp_path / "best.toml").parameters["rules"] == [*INGESTING, *best.genome]


@pytest.mark.slow
def test_hill_climbing_passes_the_programmed_maxwell():
    experiment = Experiment.begin("hill-climb", "42")
    while experiment.generation < 250:
        experiment = experiment.advanced(open_device())
    assert experiment.curves[-1][0] > 700
