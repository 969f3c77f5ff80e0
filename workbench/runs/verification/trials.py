"""A model's trials: short runs that reach all its rules, and whose results are known.

A trial is a scenario, NAME.toml, in the model's folder `trials`. Beside it, NAME.json holds what it must give.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from workbench.device.device import Device, device_errors
from workbench.errors import InputError, within
from workbench.files import parse_json, parse_toml, read_text
from workbench.runs.batch import Batch
from workbench.runs.history import History
from workbench.runs.scenario import Scenario
from workbench.runs.tally import Capacity, Tally
from workbench.sdk.engine import HasCells, ReportsEvents
from workbench.sdk.flows import FLOW, Chosen, CountsFlows
from workbench.sdk.model import Model
from workbench.sdk.state import row_count
from workbench.seeds import replicate_seed

_DIGEST_DIGITS = 16
_WATCHED_CELLS = 8
_ROOM_FOR_FLOWS = Capacity(most_bytes=2**24, room=2**16)
_TOLERANCE = 1e-5
"""Readings are finished in floating point, whose last digits differ between machines."""


@dataclass(frozen=True)
class Outcome:
    """What a trial gave."""

    rules_version: int
    ticks: int
    digests: list[str]
    """How the digest of each replicate begins."""
    readings: Mapping[str, float]
    """Sums of what the kernels work out beside the state: the statistics, channels, events, taxa and flows."""


@dataclass(frozen=True)
class Trial:
    name: str
    scenario: Scenario
    known: Outcome

    def run(self, device: Device) -> Outcome:
        return outcome_of(self.scenario, self.known.ticks, len(self.known.digests), device)

    def fault_in(self, outcome: Outcome) -> str:
        """How the outcome differs from the known one, or "". A reading that only one of them has is left aside."""
        wrong = sum(ours != theirs for ours, theirs in zip(self.known.digests, outcome.digests, strict=True))
        if wrong:
            return f"a wrong digest for {wrong} of the {len(outcome.digests)} worlds of the trial {self.name}"
        for name, value in self.known.readings.items():
            if not math.isclose(outcome.readings.get(name, value), value, rel_tol=_TOLERANCE):
                return f"a wrong value of {name} in the trial {self.name}"
        return ""


def read_trial_scenario(model: Model, path: Path) -> Scenario:
    with within(path):
        return Scenario.of_model(model, parse_toml(read_text(path)))


def read_outcome(path: Path) -> Outcome:
    with within(path):
        match parse_json(read_text(path)):
            case {"rules_version": int(version), "ticks": int(ticks), "digests": [_, *_] as digests, "readings": sums}:
                return Outcome(version, ticks, list(digests), sums)
        raise InputError("this is not the record of a trial")


def trials_of(model: Model) -> list[Trial]:
    """Those that were recorded under its present rules."""
    recorded = {path: read_outcome(path) for path in sorted(model.home.trials.glob("*.json"))}
    return [
        Trial(path.stem, read_trial_scenario(model, path.with_suffix(".toml")), known)
        for path, known in recorded.items()
        if known.rules_version == model.rules_version
    ]


@device_errors()
def outcome_of(scenario: Scenario, ticks: int, replicates: int, device: Device) -> Outcome:
    """Runs the replicates as one batch, with their family trees and events, so that those kernels run too.

    A trial of one world also counts its chemistry, which a batch cannot.
    """
    histories = [History(scenario.changed(replicate_seed(scenario.seed, number))) for number in range(replicates)]
    batch = Batch(device, histories, traces=True)
    if isinstance(batch.engine, ReportsEvents):
        cells = batch.engine.cells(0, ["id"])["id"].tolist() if isinstance(batch.engine, HasCells) else []
        batch.engine.listen(lives=True, watched=cells[:_WATCHED_CELLS])
    if replicates == 1 and isinstance(batch.engine, CountsFlows):
        batch.tally = Tally(batch.engine, Chosen(), None, _ROOM_FOR_FLOWS)
    batch.step(ticks)
    # The worlds go back to the device and are read again, as after a rewind.
    states = [batch.state(world) for world in range(replicates)]
    reloaded = scenario.model.open_engine(device, states)
    digests = [replace(state, tables=reloaded.tables(world)).digest() for world, state in enumerate(states)]
    beginnings = [digest[:_DIGEST_DIGITS] for digest in digests]
    return Outcome(scenario.model.rules_version, ticks, beginnings, _readings(batch))


def _readings(batch: Batch) -> dict[str, float]:
    """Magnitudes are summed, so that no sum is a small difference of large numbers."""
    sums: dict[str, float] = {}
    for statistics in batch.statistics():
        for name, value in statistics.items():
            sums[name] = sums.get(name, 0) + abs(value or 0)
    for channel in batch.model.channels(batch.headers[0].parameters):
        values = batch.engine.channel(0, channel.name)
        sums[f"the channel {channel.name}"] = float(np.nansum(np.abs(values), dtype=np.float64))
    if isinstance(batch.engine, ReportsEvents):
        for name, events in batch.engine.take_events().items():
            sums[f"the count of {name}"] = row_count(events)
    if batch.tracers:
        sums["the count of taxa"] = row_count(batch.tracer(0).counted()[0])
    if batch.tally:
        counted = batch.tally.counted()
        flows = np.concatenate([counted.during, counted.after]) if counted else np.zeros(0, FLOW)
        sums |= {f"the flows' {name}": int(np.abs(flows[name]).sum()) for name in ("count", "energy")}
    return sums
