"""Portegys's experiment: a genetic algorithm over Maxwell's three foraging rules."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from random import Random
from statistics import fmean
from typing import Any

import numpy as np

from workbench.device.device import Device, device_errors
from workbench.errors import InputError, within
from workbench.files import PathLike, check_format, parse_json, read_text, refusing_damage, write_text
from workbench.models.atoms.breeding import MODES, crossed, first_genome, mutated, one_of
from workbench.models.atoms.model import ATOMS
from workbench.models.atoms.reactions import INGESTING, Rule, check_rule
from workbench.sdk.draws import hash_text
from workbench.sdk.fields import Choice, Switch, Values, Whole, defaults
from workbench.sdk.state import Table
from workbench.seeds import entered_seed

FORMAT = "microcosm-workbench experiment"
FORMAT_VERSION = 1
TRIAL_STEPS, POINTS_PER_FOOD = 1000, 10
SURVIVORS, MUTANTS, CHILDREN = 10, 8, 2
CURVES = ("survivors_fitness", "best_fitness", "mean_score")

MODE = Choice("mode", "hill-climb", "How genomes mutate.", MODES)
_COUNT = Whole("a count", None, "", 0, 2**53)
_STARTER = Switch("starter", None, "", optional=True)
_STEPS_AT_ONCE = 250


@dataclass(frozen=True)
class Member:
    genome: Sequence[Rule]
    points: int = 0
    trials: int = 0

    @property
    def fitness(self) -> float:
        return self.points / max(1, self.trials)

    @property
    def parameters(self) -> Values:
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

    mode: str
    seed: str
    members: Sequence[Member]
    """The survivors come first, the fittest at the top."""
    curves: Sequence[Sequence[float]] = field(default_factory=list)
    """For each generation so far, a value for each of CURVES."""
    starter: bool | None = None
    """What `begin` was given, if its file says."""

    @staticmethod
    def begin(mode: str, seed: str, *, starter: bool = True) -> Experiment:
        """Without the starter, the random mode begins with no rule that moves Maxwell."""
        mode = MODE.parse(mode)
        if not starter and mode != "random":
            raise InputError(f"only the random mode has a starter to leave out, and the mode is {mode}")
        members = [Member(first_genome(mode, starter=starter))] * (SURVIVORS + MUTANTS + CHILDREN)
        return Experiment(mode, entered_seed(seed), members, starter=starter)

    @property
    def generation(self) -> int:
        return len(self.curves)

    def trial_seed(self, generation: int) -> str:
        return f"{self.seed}-g{generation}"

    def advanced(self, device: Device) -> Experiment:
        scores = [
            POINTS_PER_FOOD * food for food in food_eaten(device, self.trial_seed(self.generation + 1), self.members)
        ]
        tried = [
            Member(one.genome, one.points + score, one.trials + 1)
            for one, score in zip(self.members, scores, strict=True)
        ]
        survivors = sorted(tried, key=lambda member: -member.fitness)[:SURVIVORS]
        random = Random(hash_text(self.seed, self.generation))
        young = [mutated(self.mode, one_of(random, survivors).genome, random) for _ in range(MUTANTS)]
        young += [crossed([member.genome for member in survivors], random) for _ in range(CHILDREN)]
        point = fmean(member.fitness for member in survivors), survivors[0].fitness, fmean(scores)
        return replace(self, members=[*survivors, *map(Member, young)], curves=[*self.curves, point])

    def table(self) -> Table:
        columns = np.reshape(self.curves, (-1, len(CURVES))).T
        return {"generation": np.arange(1, self.generation + 1), **dict(zip(CURVES, columns, strict=True))}

    def save(self, path: PathLike) -> None:
        write_text(path, json.dumps({"format": FORMAT, "format_version": FORMAT_VERSION, **asdict(self)}) + "\n")

    @staticmethod
    def load(path: PathLike) -> Experiment:
        with within(path), refusing_damage():
            data: Any = parse_json(read_text(path))
            check_format(data, FORMAT, FORMAT_VERSION, "this is not a Microcosm Workbench experiment")
            members = [
                Member(
                    [check_rule(one["genome"][place]) for place in range(3)],
                    _COUNT.parse(one["points"]),
                    _COUNT.parse(one["trials"]),
                )
                for one in data["members"]
            ]
            if len(members) != SURVIVORS + MUTANTS + CHILDREN:
                raise InputError("the file is damaged: members are missing")
            curves = [tuple(float(point[place]) for place in range(len(CURVES))) for point in data["curves"]]
            return Experiment(
                MODE.parse(data["mode"]), str(data["seed"]), members, curves, _STARTER.parse(data.get("starter"))
            )
