"""The assays that test one change: an edit made on some cells, or a contest of two specimens."""

from __future__ import annotations

import copy
from collections.abc import Generator, Mapping
from typing import Any

import numpy as np

from workbench.analysis.assays.changes import changed_tiles
from workbench.analysis.assays.forks import CONTROL, PAIRS, TICKS, TREATED, Forks, SetUp
from workbench.analysis.assays.groups import Group, genealogy_of
from workbench.analysis.assays.outcomes import Outcome
from workbench.device.device import Device
from workbench.errors import InputError, quoted, within
from workbench.runs.edit_parsing import make_edit
from workbench.runs.run import Run
from workbench.runs.specimens import SPECIMEN, placing_edit
from workbench.sdk.draws import Draws
from workbench.sdk.fields import Whole
from workbench.sdk.inspection import Change
from workbench.sdk.state import State

FOUNDERS = Whole("founders", 20, "The cells of each specimen that are placed.", 1, 1_000_000)


class Assay:
    """It copies what it needs of the run, which can then go its own way. Make one with `knockout` or `contest`."""

    def __init__(self, forks: Forks, changed: int) -> None:
        self.forks = forks
        self.changed = changed
        """The cells in which each fork differs from its control at the start."""

    def outcomes(self, ticks: int, pairs: int, device: Device) -> Generator[tuple[float, Outcome | None], None, None]:
        """Often gives the share that is done, and the outcome of the pairs that have finished."""
        for share, outcomes in self.forks.outcomes(ticks, pairs, [self.changed], device):
            yield share, outcomes[0] if outcomes else None

    def run(self, ticks: int = TICKS.default, pairs: int = PAIRS.default) -> Outcome:
        outcome = None
        for _, latest in self.outcomes(ticks, pairs, self.forks.device):
            outcome = latest
        assert outcome is not None
        return outcome

    def fork(self, pair: int, *, control: bool = False) -> Run:
        """A run at the start of the fork, or of its control, whose counts are in this row of an outcome."""
        return self.forks.fork(pair, CONTROL if control else TREATED)


def _checked_arguments(run: Run, kind: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The edit's arguments in full, and no longer the caller's to alter."""
    edit = make_edit(run.model, run.parameters, kind, arguments, [])
    run.model.edits.check_arguments_are_used(edit)
    return copy.deepcopy(dict(edit.arguments))


def knockout(run: Run, kin: object, kind: str, **arguments: object) -> Assay:
    """Makes one of the model's edits on some cells, and counts them with their descendants. The controls lack it.

    `kin` is the number of a lineage or clan, or a truth value for each row of `run.cells()`, such as
    `run.in_clade(12)`. Refuses an edit that changes neither one of those cells nor the tile under one.
    """
    genealogy = genealogy_of(run.model)
    group = Group.of(run, kin)
    change = Change("", kind, _checked_arguments(run, kind, arguments))
    heredity = genealogy.heredity
    sham = heredity.sham if heredity else None
    shams = [(sham, group.sites)] if sham and (run.model.edits[kind].genetic or not group.is_lineage) else []

    def design(_start: State, _seed: str, number: int) -> SetUp:
        sites = group.sites[:0] if number == CONTROL else group.sites
        return SetUp([*shams, (change, sites)], group.sites, group.is_lineage)

    forks = Forks(run, design)
    if heredity and not group.is_lineage and not np.isin(group.sites, heredity.carriers(forks.start)).any():
        raise InputError(f"no cell of {group.name} carries a genome, so it can have no descendants to count")
    tiles = run.parameters["width"] * run.parameters["height"]
    differs = changed_tiles(genealogy.contents(forks.start), genealogy.contents(forks.tried(TREATED)), tiles)
    if not (changed := int(differs[group.sites].sum())):
        given = ", ".join(f"{name} = {quoted(value)}" for name, value in change.arguments.items())
        raise InputError(
            f"{kind}{' with ' if given else ''}{given} changes no cell of the {len(group.sites):,} in {group.name}, "
            "so there is nothing to assay"
        )
    return Assay(forks, changed)


def contest(
    run: Run, resident: Mapping[str, Any], challenger: Mapping[str, Any], founders: int = FOUNDERS.default
) -> Assay:
    """Scatters both specimens over empty tiles, and counts the descendants of each. In the controls, a second
    lineage of the resident takes the challenger's places."""
    genealogy = genealogy_of(run.model)

    def placing(role: str, specimen: Mapping[str, Any]) -> Change:
        kind = placing_edit(run.model).name
        with within(role):
            return Change(role, kind, _checked_arguments(run, kind, {SPECIMEN: specimen}))

    first, second = placing("the resident", resident), placing("the challenger", challenger)
    founders = FOUNDERS.parse(founders)

    def design(_start: State, seed: str, number: int) -> SetUp:
        order = np.argsort(Draws(seed, 0, vacant).bits("contest"))
        residents, challengers = np.split(vacant[order[: 2 * founders]], 2)
        edits = [(first, residents), (first if number == CONTROL else second, challengers)]
        return SetUp(edits, challengers, by_lineage=True, rivals=residents)

    forks = Forks(run, design)
    is_vacant = np.ones(run.parameters["width"] * run.parameters["height"], bool)
    is_vacant[forks.start.tables["cells"]["tile"]] = False
    is_vacant[genealogy.barred(forks.start)] = False
    vacant = np.flatnonzero(is_vacant).astype(np.int32)
    if len(vacant) < 2 * founders:
        raise InputError(
            f"the world has {len(vacant):,} empty tiles, too few for {founders:,} founders of each specimen"
        )
    return Assay(forks, founders)
