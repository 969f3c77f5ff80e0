"""Making and evolving a molecule of your own, in the atoms model. See docs/atoms.md."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from workbench.errors import InputError
from workbench.models.atoms import composing, specimens
from workbench.models.atoms.experiment import Experiment, Member
from workbench.models.atoms.model import ATOMS
from workbench.models.atoms.parameters import PHYSICS, rules_of
from workbench.models.atoms.reactions import RULE_FIELDS, Rule
from workbench.models.atoms.scene import Scene
from workbench.models.atoms.scoring import PLACING, placing_arguments, trial_world
from workbench.models.atoms.specimens import Specimen, check_specimen, rules_for
from workbench.models.atoms.subjects import Subject
from workbench.models.atoms.verdicts import Verdict, verdict_on
from workbench.runs.run import DeviceChoice, Run
from workbench.runs.scenario import Scenario, Scheduled
from workbench.runs.verification.choosing import device_for
from workbench.sdk.columns import ID
from workbench.sdk.fields import Whole
from workbench.seeds import check_seed

__all__ = [
    "Experiment",
    "Subject",
    "Verdict",
    "eating_rules",
    "evolve",
    "molecule_in",
    "new_rule",
    "scenario_of",
    "specimen_of",
    "subject_in",
    "verdicts",
]

GENERATIONS = Whole("generations", 500, "The generations to run, in all.", 1, 1_000_000)


def scene_of(run: Run) -> Scene:
    if run.model is not ATOMS:
        raise InputError(f"that is a run of {run.model.name}, not of atoms")
    state = run.state()
    return Scene(state.tables, state.parameters)


def _row_of(scene: Scene, atom: int | None) -> int | None:
    if atom is None:
        return None
    rows = np.flatnonzero(scene.atoms["id"] == ID.parse(atom))
    if not len(rows):
        raise InputError(f"no atom has the id {atom} now")
    return int(rows[0])


def verdicts(run: Run) -> list[Verdict]:
    """For each of the run's rules, what it does as the world stands, and if nothing, why not."""
    scene = scene_of(run)
    return [verdict_on(scene, rule) for rule in rules_of(scene.parameters)]


def new_rule(run: Run, action: str, atom: int | None = None) -> Rule:
    """A rule with this action that suits the molecule of the atom with this id, or else the largest molecule."""
    scene = scene_of(run)
    return composing.new_rule(RULE_FIELDS["action"].parse(action), scene, _row_of(scene, atom))


def eating_rules(run: Run, atom: int | None = None) -> list[Rule]:
    """The rules to add for such a molecule to eat the food that it meets."""
    scene = scene_of(run)
    return composing.eating_rules(scene, rules_of(scene.parameters), _row_of(scene, atom))


def molecule_in(run: Run, atom: int | None = None) -> Specimen:
    """That of the atom with this id, or else the largest. It has all the run's rules, so they keep their numbers."""
    scene = scene_of(run)
    row = scene.main_atom() if atom is None else _row_of(scene, atom)
    if row is None:
        raise InputError("the world holds no molecule but food; draw one first")
    return check_specimen({**run.specimen(int(scene.atoms["id"][row])), "rules": run.parameters["rules"]})


def physics_in(run: Run) -> dict[str, Any]:
    return {name: value for name, value in run.parameters.items() if name in PHYSICS}


def subject_in(
    run: Run,
    atom: int | None = None,
    *,
    name: str = "molecule",
    rules: Iterable[int | str] | None = None,
    goal: str | None = None,
) -> Subject:
    """The molecule of the atom with this id, or else the largest, to be evolved with the run's rules and physics."""
    return Subject.of(molecule_in(run, atom), name=name, rules=rules, goal=goal, physics=physics_in(run))


def evolve(experiment: Experiment, generations: int, device: DeviceChoice = None) -> Experiment:
    """The experiment once it has run this many generations in all."""
    last = GENERATIONS.parse(generations)
    if last < experiment.generation:
        raise InputError(f"generations counts them all, and the experiment has had {experiment.generation} already")
    opened = device_for(ATOMS, device)
    while experiment.generation < last:
        experiment = experiment.advanced(opened)
    return experiment


def scenario_of(experiment: Experiment, member: Member | None = None, seed: str | None = None) -> Scenario:
    """The last trial of a member, which is by default the fittest. With a `seed`, it is a fresh trial."""
    subject = experiment.subject
    parameters = subject.parameters((member or experiment.members[0]).genome)
    seed = check_seed(experiment.trial_seed(experiment.generation) if seed is None else seed)
    scenario = Scenario(ATOMS, seed, parameters)
    if subject.body is None:
        return scenario
    return replace(scenario, schedule=(Scheduled({"kind": PLACING, **placing_arguments(subject, parameters)}),))


def specimen_of(experiment: Experiment, member: Member | None = None) -> Specimen:
    """A member, which is by default the fittest, as a specimen with its evolved rules."""
    subject = experiment.subject
    genome = (member or experiment.members[0]).genome
    body: Mapping[str, Any] | None = subject.body
    if body is None:
        start = trial_world(subject, experiment.seed)
        body = specimens.specimen_of(start, start.tables["atoms"]["id"][:1].tolist())
    rules = subject.rules_with(genome)
    own = [*rules_for({atom["type"] for atom in body["atoms"]}, rules), *genome]
    return check_specimen({**body, "rules": [rule for rule in rules if rule in own]})
