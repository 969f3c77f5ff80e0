"""Evolving a molecule of one's own."""

import json
from random import Random

import pytest
from workbench.ui.cli.main import main

import workbench
from workbench import InputError
from workbench.making import atoms
from workbench.models.atoms import experiment as experiment_module
from workbench.models.atoms.breeding import mutated
from workbench.models.atoms.reactions import check_rule


@pytest.fixture
def run(monkeypatch):
    """Three atoms that swim, turn and eat. Trials are short."""
    monkeypatch.setattr(experiment_module, "TRIAL_STEPS", 300)
    run = workbench.new(model="atoms", preset="blank", viscosity=0.05)
    run.edit("draw_molecule", [405, 406, 407])
    run.set(rules=[atoms.new_rule(run, "propel"), atoms.new_rule(run, "orient"), *atoms.eating_rules(run)])
    return run


def squares_visited(trial, ids):
    squares = set()
    while trial.tick < 300:
        cells = trial.step(10).cells()
        if own := [row for row, id in enumerate(cells["id"]) if id in ids]:
            squares.add((cells["x"][own].mean() // 5, cells["y"][own].mean() // 5))
    return len(squares)


@pytest.mark.parametrize(("goal", "mode"), [("food", "hill-climb"), ("ground", "random")])
def test_a_member_scores_what_it_does_in_the_trial_that_is_watched(run, goal, mode):
    experiment = atoms.Experiment.begin(mode, "a", subject=atoms.subject_in(run, goal=goal))
    while not (newcomers := [one for one in experiment.members if one.trials == 1 < experiment.generation]):
        experiment = atoms.evolve(experiment, experiment.generation + 1)
    trial = workbench.new(atoms.scenario_of(experiment, newcomers[0]))
    cells = trial.cells()
    ids = cells["id"][cells["type"] == "c"].tolist()
    assert (len(ids), trial.parameters["viscosity"]) == (3, 0.05)
    points = squares_visited(trial, ids) if goal == "ground" else 10 * trial.step(300).statistics()["food_eaten"]
    assert newcomers[0].points == points > 1


def test_only_the_chosen_rules_change(run):
    assert atoms.subject_in(run).evolving == [1, 2]
    subject = atoms.subject_in(run, rules=["turn when stuck"])
    experiment = atoms.evolve(atoms.Experiment.begin("hill-climb", "a", subject=subject), 1)
    changed = {
        place
        for member in experiment.members
        for place, rule in enumerate(atoms.specimen_of(experiment, member)["rules"])
        if rule != run.parameters["rules"][place]
    }
    assert changed == {1}


def test_hill_climbing_moves_only_numbers_that_are_used_and_from_where_they_stand():
    def steps_from(**rule):
        start = check_rule(rule)
        mutants = (mutated("hill-climb", [start], Random(seed))[0] for seed in range(80))
        return {(name, value) for mutant in mutants for name, value in mutant.items() if value != start[name]}

    assert steps_from(action="bond", delay=100) == {("delay", 99), ("delay", 101), ("duration", 2)}
    assert {("strength", 12.15), ("strength", 12.35)} < steps_from(action="propel", strength=12.25)
    assert steps_from(action="none") == set()


def test_it_is_the_molecule_as_it_stands_at_this_tick_of_this_branch(run):
    run.step(5).edit("draw_molecule", [0, 1, 2, 3, 4], type="s")
    side = run.cells()["id"][-1]
    assert len(atoms.subject_in(run, run.cells()["id"][run.cells()["type"] == "c"][0]).body["atoms"]) == 3
    with pytest.raises(InputError, match="choose at least one rule"):
        atoms.subject_in(run, side)
    with pytest.raises(InputError, match="no atom has the id"):
        atoms.subject_in(run.seek(2), side)


@pytest.mark.parametrize(
    ("kept", "mode", "choices", "words"),
    [
        (4, "hill-climb", {"rules": ["swam"]}, "did you mean swim"),
        (4, "hill-climb", {"rules": [5]}, "from 1 to 4"),
        (4, "hill-climb", {"rules": "swim"}, "must be a list"),
        (4, "hill-climb", {"goal": "fame"}, "goal must be one of"),
        (4, "hill-climb", {"physics": {"width": 9}}, "unknown parameter of the physics"),
        (4, "hill-climb", {"physics": {"speed_cap": 0}}, "speed_cap is 0"),
        (4, "random", {"rules": ["eat"]}, "score without eating"),
        (2, "hill-climb", {"goal": "food"}, "no rule scores"),
        (0, "random", {}, "no rules to evolve"),
    ],
)
def test_an_experiment_that_could_show_nothing_is_refused(run, kept, mode, choices, words):
    specimen = atoms.molecule_in(run) | {"rules": run.parameters["rules"][:kept]}
    with pytest.raises(InputError, match=words):
        atoms.Experiment.begin(mode, "a", subject=atoms.Subject.of(specimen, **choices))


def test_a_bare_specimen_is_refused_as_a_subject(run):
    with pytest.raises(InputError, match=r"Subject\.of"):
        atoms.Experiment.begin("random", "a", subject=atoms.molecule_in(run))


def test_the_command_gives_what_python_does_however_often_it_is_resumed(run, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.json").write_text(json.dumps(atoms.molecule_in(run)))
    job = ["evolve", "--molecule=mine.json", "--rule=swim", "--rule=2", "--set=viscosity=0.05", "--out=e.json"]
    assert main([*job, "--generations=1"]) == main([*job, "--generations=2", "--resume"]) == 0
    assert main([*job, "--goal=ground", "--resume"]) == 2
    assert "cannot change" in capsys.readouterr().err
    assert main(["evolve", "--out=e.json", "--resume", "--generations=3", "--best=b.toml", "--specimen=s.json"]) == 0
    whole = atoms.evolve(atoms.Experiment.begin("hill-climb", "42", subject=atoms.subject_in(run, name="mine")), 3)
    assert atoms.Experiment.load("e.json") == whole
    assert json.loads((tmp_path / "s.json").read_text()) == atoms.specimen_of(whole)
    assert workbench.new("b.toml").digest() == workbench.new(atoms.scenario_of(whole), seed="42").digest()


def test_the_papers_maxwell_is_kept_as_a_specimen_too():
    specimen = atoms.specimen_of(atoms.Experiment.begin("programmed", "a"))
    assert [len(specimen[part]) for part in ("atoms", "bonds", "rules")] == [8, 8, 24]
