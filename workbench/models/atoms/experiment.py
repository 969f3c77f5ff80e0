"""Portegys's experiment: a genetic algorithm over some rules of a molecule, which in his paper is Maxwell."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from workbench.device.device import Device
from workbench.errors import InputError, quoted, within
from workbench.files import PathLike, check_format, parse_json, read_text, refusing_damage, write_text
from workbench.models.atoms.breeding import MODES, Genome, Mode, crossed, first_genome, mutated, one_of
from workbench.models.atoms.reactions import check_rule
from workbench.models.atoms.scoring import scores_in_trial, trial_world
from workbench.models.atoms.subjects import PAPERS_MAXWELL, Subject
from workbench.sdk.draws import hash_text
from workbench.sdk.fields import Choice, Switch, Whole
from workbench.sdk.state import Table
from workbench.seeds import check_seed, entered_seed

FORMAT = "microcosm-workbench experiment"
FORMAT_VERSION = 2
TRIAL_STEPS = 1000
SURVIVORS = 10
MUTANTS = 8
CHILDREN = 2
POPULATION = SURVIVORS + MUTANTS + CHILDREN

MODE = Choice("mode", "hill-climb", "How genomes mutate.", MODES)
_COUNT = Whole("a count", None, "", 0, 2**53)
_STARTER = Switch("starter", None, "", optional=True)


class Outcome(NamedTuple):
    """How one generation did."""

    survivors_fitness: float
    """The mean over its survivors."""
    best_fitness: float
    mean_score: float
    """Over all its members, in this generation's trial alone."""


CURVES = Outcome._fields


@dataclass(frozen=True)
class Member:
    """A genome, with the points that it has scored in all its trials."""

    genome: Genome
    points: int = 0
    trials: int = 0

    @property
    def fitness(self) -> float:
        """Its mean score."""
        return self.points / max(1, self.trials)


def _stored_subject(data: Mapping[str, Any]) -> Subject:
    """Format 1 names none, as it could hold only the paper's experiment."""
    if data["format_version"] == 1 or data["subject"] is None:
        return PAPERS_MAXWELL
    return Subject.from_json(data["subject"])


@dataclass(frozen=True)
class Experiment:
    """Between two generations. Its subject, mode and seed decide all of it, however often it is stopped."""

    mode: Mode
    seed: str
    members: Sequence[Member]
    """The survivors come first, the fittest at the top."""
    curves: Sequence[Outcome] = field(default_factory=list)
    """One for each generation so far."""
    starter: bool | None = None
    """What `begin` was given, if its file says."""
    subject: Subject = PAPERS_MAXWELL

    @staticmethod
    def begin(mode: str, seed: str, *, starter: bool = True, subject: Subject = PAPERS_MAXWELL) -> Experiment:
        """An experiment before its first generation, in one of the MODES.

        The paper's Maxwell begins with rules that depend on the mode, and without the starter the random mode gives it
        none that moves it. Any other subject begins with its rules as they are.
        """
        known: Mode = MODE.parse(mode)
        seed = entered_seed(seed)
        if not isinstance(subject, Subject):
            raise InputError(f"subject must be made with Subject.of(specimen), and not be {quoted(subject)}")
        if not starter and known != "random":
            raise InputError(f"only the random mode has a starter to leave out, and the mode is {known}")
        if subject == PAPERS_MAXWELL:
            return Experiment(known, seed, [Member(first_genome(known, starter=starter))] * POPULATION, starter=starter)
        if not starter:
            raise InputError("only the paper's Maxwell has a starter to leave out")
        subject.check_can_evolve(known)
        trial_world(subject, seed)  # It refuses a molecule that does not fit.
        return Experiment(known, seed, [Member(subject.genome)] * POPULATION, subject=subject)

    @property
    def generation(self) -> int:
        """How many generations it has run."""
        return len(self.curves)

    def trial_seed(self, generation: int) -> str:
        """The seed of the world in which that generation is tried. The first is generation 1."""
        return f"{self.seed}-g{generation}"

    def advanced(self, device: Device) -> Experiment:
        """The experiment one generation later: all are tried, and the fittest survive and breed."""
        genomes = [member.genome for member in self.members]
        scores = scores_in_trial(device, self.subject, self.trial_seed(self.generation + 1), genomes, TRIAL_STEPS)
        tried = [
            Member(member.genome, member.points + score, member.trials + 1)
            for member, score in zip(self.members, scores, strict=True)
        ]
        survivors = sorted(tried, key=lambda member: -member.fitness)[:SURVIVORS]
        random = Random(hash_text(self.seed, self.generation))
        young = [mutated(self.mode, one_of(random, survivors).genome, random) for _ in range(MUTANTS)]
        young += [crossed([member.genome for member in survivors], random) for _ in range(CHILDREN)]
        outcome = Outcome(fmean(member.fitness for member in survivors), survivors[0].fitness, fmean(scores))
        return replace(self, members=[*survivors, *map(Member, young)], curves=[*self.curves, outcome])

    def table(self) -> Table:
        """A row for each generation, with a column for each of CURVES."""
        columns = np.reshape(self.curves, (-1, len(CURVES))).T
        return {"generation": np.arange(1, self.generation + 1), **dict(zip(CURVES, columns, strict=True))}

    def save(self, path: PathLike) -> None:
        """Writes it as JSON, for `load`."""
        data = {"format": FORMAT, "format_version": FORMAT_VERSION, **asdict(self), "subject": self.subject.to_json()}
        write_text(path, json.dumps(data) + "\n")

    @staticmethod
    def load(path: PathLike) -> Experiment:
        """Reads what `save` wrote. Raises InputError for any other file, or a damaged one."""
        with within(path), refusing_damage():
            data = parse_json(read_text(path))
            check_format(data, FORMAT, FORMAT_VERSION, "this is not a Microcosm Workbench experiment")
            subject = _stored_subject(data)
            members = [
                Member(
                    genome=[check_rule(stored["genome"][place]) for place in range(len(subject.evolving))],
                    points=_COUNT.parse(stored["points"]),
                    trials=_COUNT.parse(stored["trials"]),
                )
                for stored in data["members"]
            ]
            if len(members) != POPULATION:
                raise InputError("the file is damaged: members are missing")
            curves = [Outcome._make(float(stored[place]) for place in range(len(CURVES))) for stored in data["curves"]]
            starter = _STARTER.parse(data.get("starter"))
            return Experiment(MODE.parse(data["mode"]), check_seed(data["seed"]), members, curves, starter, subject)
