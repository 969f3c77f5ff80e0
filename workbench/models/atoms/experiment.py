"""Portegys's experiment: a genetic algorithm over Maxwell's three foraging rules."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from random import Random
from statistics import fmean
from typing import NamedTuple

import numpy as np

from workbench.device.device import Device, device_errors
from workbench.errors import InputError, within
from workbench.files import PathLike, check_format, parse_json, read_text, refusing_damage, write_text
from workbench.models.atoms.breeding import MODES, Genome, Mode, crossed, first_genome, mutated, one_of
from workbench.models.atoms.maxwell import FORAGING, INGESTING
from workbench.models.atoms.model import ATOMS
from workbench.models.atoms.reactions import check_rule
from workbench.sdk.draws import hash_text
from workbench.sdk.field_values import defaults
from workbench.sdk.fields import Choice, Switch, Values, Whole
from workbench.sdk.state import Table
from workbench.seeds import entered_seed

FORMAT = "microcosm-workbench experiment"
FORMAT_VERSION = 1
TRIAL_STEPS = 1000
POINTS_PER_FOOD = 10
SURVIVORS = 10
MUTANTS = 8
CHILDREN = 2
POPULATION = SURVIVORS + MUTANTS + CHILDREN

MODE = Choice("mode", "hill-climb", "How genomes mutate.", MODES)
_COUNT = Whole("a count", None, "", 0, 2**53)
_STARTER = Switch("starter", None, "", optional=True)
_STEPS_AT_ONCE = 250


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

    @property
    def parameters(self) -> Values:
        """Those that give a world's Maxwell this genome."""
        return {"rules": [*INGESTING, *self.genome]}


@device_errors()
def food_eaten(device: Device, seed: str, members: Sequence[Member]) -> list[int]:
    """Gives each member the same trial, all in one batch. Equal genomes share a world."""
    distinct = {json.dumps(member.genome): member for member in members}
    start = ATOMS.create(seed, defaults(ATOMS.parameters.values()))
    states = [replace(start, parameters={**start.parameters, **member.parameters}) for member in distinct.values()]
    engine = ATOMS.open_engine(device, states)
    while engine.tick < TRIAL_STEPS:
        engine.step(_STEPS_AT_ONCE)
    eaten = {key: int(values["food_eaten"] or 0) for key, values in zip(distinct, engine.statistics(), strict=True)}
    return [eaten[json.dumps(member.genome)] for member in members]


@dataclass(frozen=True)
class Experiment:
    """Between two generations. Its mode and seed decide all of it, however often it is stopped and resumed."""

    mode: Mode
    seed: str
    members: Sequence[Member]
    """The survivors come first, the fittest at the top."""
    curves: Sequence[Outcome] = field(default_factory=list)
    """One for each generation so far."""
    starter: bool | None = None
    """What `begin` was given, if its file says."""

    @staticmethod
    def begin(mode: str, seed: str, *, starter: bool = True) -> Experiment:
        """An experiment before its first generation, in one of the MODES.

        Without the starter, the random mode begins with no rule that moves Maxwell.
        """
        known: Mode = MODE.parse(mode)
        if not starter and known != "random":
            raise InputError(f"only the random mode has a starter to leave out, and the mode is {known}")
        members = [Member(first_genome(known, starter=starter))] * POPULATION
        return Experiment(known, entered_seed(seed), members, starter=starter)

    @property
    def generation(self) -> int:
        """How many generations it has run."""
        return len(self.curves)

    def trial_seed(self, generation: int) -> str:
        """The seed of the world in which that generation is tried. The first is generation 1."""
        return f"{self.seed}-g{generation}"

    def advanced(self, device: Device) -> Experiment:
        """The experiment one generation later: all are tried, and the fittest survive and breed."""
        eaten = food_eaten(device, self.trial_seed(self.generation + 1), self.members)
        scores = [POINTS_PER_FOOD * food for food in eaten]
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
        write_text(path, json.dumps({"format": FORMAT, "format_version": FORMAT_VERSION, **asdict(self)}) + "\n")

    @staticmethod
    def load(path: PathLike) -> Experiment:
        """Reads what `save` wrote. Raises InputError for any other file, or a damaged one."""
        with within(path), refusing_damage():
            data = parse_json(read_text(path))
            check_format(data, FORMAT, FORMAT_VERSION, "this is not a Microcosm Workbench experiment")
            members = [
                Member(
                    genome=[check_rule(stored["genome"][place]) for place in range(len(FORAGING))],
                    points=_COUNT.parse(stored["points"]),
                    trials=_COUNT.parse(stored["trials"]),
                )
                for stored in data["members"]
            ]
            if len(members) != POPULATION:
                raise InputError("the file is damaged: members are missing")
            curves = [Outcome._make(float(stored[place]) for place in range(len(CURVES))) for stored in data["curves"]]
            starter = _STARTER.parse(data.get("starter"))
            return Experiment(MODE.parse(data["mode"]), str(data["seed"]), members, curves, starter)
