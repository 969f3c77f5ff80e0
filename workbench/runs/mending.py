"""Brings a history that version 0.2.0 or earlier stored within the laws of a Branch.

Those versions could go beyond a branch's end without moving it, skip the samples on the way, and keep a sample that
an edit had outdated. Their files do not say where. So each sample in doubt is marked as owed, and a replay takes it.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.runs.branch import NO_RULES, ticks_due
from workbench.runs.edit_parsing import SET_PARAMETERS
from workbench.runs.history import History
from workbench.runs.outline import StoredBranch

Ticks = NDArray[np.int64]


def with_logs_in_order(outline: Mapping[str, Any]) -> dict[str, Any]:
    """An edit in the past could be logged after a later one. No replay gives what the world then did.

    Such a branch is marked as one under other rules, so that its state and samples open, and it goes on from there.
    """
    entries: dict[int, dict[str, Any]] = {}
    spoiled: set[int] = set()
    for entry in outline["entries"]:
        earliest = entries[entry["after"]]["tick"] if entry["after"] else 0
        if entry["tick"] < earliest or entry["after"] in spoiled:
            spoiled.add(entry["number"])
        entries[entry["number"]] = entry | {"tick": max(entry["tick"], earliest)}
    branches = [
        branch | {"rules_version": NO_RULES} if branch["last_entry"] in spoiled else branch
        for branch in outline["branches"]
    ]
    return {**outline, "entries": list(entries.values()), "branches": branches}


def may_have_been_altered(history: History) -> bool:
    """A caller could change a genome or a list of rules within the scenario or an earlier edit, and then set it.

    That leaves an edit which sets such a value to what it already was. Only a replay can tell whether it did harm.
    """
    for branch in history.branches:
        parameters = dict(history.scenario.parameters)
        for changes in (entry.edit.arguments for entry in branch.log if entry.edit.kind == SET_PARAMETERS):
            if any(isinstance(value, dict | list) and value == parameters[name] for name, value in changes.items()):
                return True
            parameters |= changes
    return False


def _steady_spacings(ticks: Ticks) -> set[int]:
    """The distances at which samples were taken on purpose: twice running, and on multiples of that distance."""
    gaps = np.diff(ticks)
    return set(gaps[1:][(gaps[1:] == gaps[:-1]) & (ticks[2:] % gaps[1:] == 0)].tolist())


def _skipped(branch: StoredBranch, every: int, steady: set[int], sampled: Ticks) -> set[int]:
    """The ticks in and just after each gap, but for a stretch that every branch sampled sparsely on purpose."""
    ticks = branch.series.ticks
    starts, ends = np.append(-1, ticks), np.append(ticks, branch.end + every)
    skipped: set[int] = set()
    for start, end in zip(starts[ends - starts > every].tolist(), ends[ends - starts > every].tolist(), strict=True):
        others_sampled_within = np.searchsorted(sampled, start, "right") < np.searchsorted(sampled, end)
        if others_sampled_within or end - start not in steady:
            skipped.update(ticks_due(every, start, min(end, branch.end)))
    return skipped


def _outdated(branch: StoredBranch, *, has_had_others: bool) -> set[int]:
    """A change of parameters or seed left its own tick's sample, and one that had come from another branch's future."""
    ticks = branch.series.ticks
    changes = [entry.tick for entry in branch.log if entry.edit.sites is None]
    following = np.searchsorted(ticks, changes, "right")
    borrowed = ticks[following[following < len(ticks)]].tolist() if has_had_others else []
    return {*np.intersect1d(ticks, changes).tolist(), *borrowed}


def with_true_end(branch: StoredBranch, reached: Mapping[int, int]) -> StoredBranch:
    """Its end could lag behind its edits, and behind a tick at which it stood. `reached` gives such ticks by number."""
    end = max(branch.end, reached.get(branch.number, 0), *(entry.tick for entry in branch.log))
    return replace(branch, end=end, series=branch.series.until(end))


def mended(branches: list[StoredBranch], reached: Mapping[int, int], usual_spacing: int) -> list[StoredBranch]:
    """The branches with their true ends, and with the samples that are in doubt marked as owed."""
    # Samples were skipped only by way of a second branch. A lone branch's gaps are as the user asked for them.
    has_had_others = [branch.number for branch in branches] != [1]
    sampled = np.unique(np.concatenate([branch.series.ticks for branch in branches]))
    steady = set().union(*(_steady_spacings(branch.series.ticks) for branch in branches))
    every = min(steady, default=usual_spacing)

    def mend(branch: StoredBranch) -> StoredBranch:
        branch = with_true_end(branch, reached)
        owed = _outdated(branch, has_had_others=has_had_others)
        if has_had_others and len(sampled):
            owed |= _skipped(branch, every, steady, sampled)
        return replace(branch, series=branch.series.without(owed), owed=owed)

    return list(map(mend, branches))
