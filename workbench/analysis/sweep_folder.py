"""A sweep's folder: its plan, a journal of rows that only grows, and the table that is made from them."""

from __future__ import annotations

import hashlib
import json
import os
import shlex
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import tomli_w
from filelock import FileLock, Timeout

from workbench.analysis.cluster import run_on_cluster
from workbench.analysis.old_sweeps import (
    ROW_FORMAT,
    change_of_meaning,
    is_old,
    is_old_journal,
    may_have_ended_early,
    old_scenario_of,
    read_old_scenario,
    refusal_to_go_on,
)
from workbench.analysis.plans import Plan, read_plan, read_stored_plan
from workbench.analysis.summaries import Summary, summarise
from workbench.analysis.sweep_runs import STATUSES, Row, Rows, batches, row_from_json, row_to_json, run_batch
from workbench.device.device import Device
from workbench.device.discovery import open_device
from workbench.errors import InputError, quoted, within
from workbench.files import PathLike, read_text, refusing_damage, user_path, write_text, writing
from workbench.runs.scenario import Scenario, read_scenario
from workbench.runs.statistic_names import statistic_names
from workbench.sdk.state import Table
from workbench.seeds import entered_seed, replicate_seed
from workbench.tabular import write_csv

PLAN, SCENARIO, JOURNAL, RESULTS = "plan.toml", "scenario.toml", "rows.jsonl", "results.csv"
SUMMARIES = ("tick", "peak", "booms")

Bins = Callable[[str, Any], Any]
"""From a parameter's name and value, what stands for all the values that are summarised together."""

_HEADING = "# A sweep's own copy of its plan. To change it, edit another copy, and run that into a new folder.\n"


def _is_own_plan(path: Path) -> bool:
    with suppress(InputError):
        return read_text(path).startswith(_HEADING.rstrip())
    return False


def _stored_plan(folder: Path) -> Plan:
    if is_old_journal(folder / JOURNAL):
        return read_stored_plan(folder / PLAN, read_old_scenario(folder / SCENARIO))
    return read_stored_plan(folder / PLAN, read_scenario(folder / SCENARIO, exact_seed=True))


def _definition(plan: Plan) -> object:
    """Equal for two readings of one plan, however its seed's accents are spelled."""
    return plan.to_json(), plan.scenario.to_json() | {"seed": entered_seed(plan.scenario.seed)}


def check_where(device: Device | str | int | None, scheduler: str | None) -> None:
    """Refuses a device or a scheduler that could not be used, before the folder is touched."""
    if scheduler is None:
        open_device(device)
    elif not isinstance(scheduler, str) or not scheduler.strip():
        raise InputError(f"scheduler must be an address, such as tcp://host:8786, not {quoted(scheduler)}")
    elif isinstance(device, Device):
        raise InputError("with a scheduler, device must be a name or a number, since each worker opens its own")


class Sweep:
    def __init__(self, plan: Plan, folder: Path) -> None:
        self.plan, self.folder = plan, folder
        self.rows: dict[int, Row] = {}
        self._length = 0
        """Of the journal's whole lines."""
        self._seal = ""
        """A hash of the folder's plan and scenario. Each row has it, so that no other plan can relabel the row."""

    @staticmethod
    def load(folder: PathLike) -> Sweep:
        folder = user_path(folder)
        if not all((folder / name).is_file() for name in (PLAN, SCENARIO)):
            raise InputError(f"{folder} is not a sweep's folder, which has a {PLAN} and a {SCENARIO}")
        sweep = Sweep(_stored_plan(folder), folder)
        sweep._seal = sweep._read_seal()
        sweep._read_journal()
        return sweep

    @staticmethod
    def begin(plan: Plan, folder: PathLike, *, force: bool = False) -> Sweep:
        """Goes on with the folder's sweep if it has this plan. With `force`, it starts again in any case."""
        sweep = Sweep(plan, user_path(folder))
        own = [sweep.folder / name for name in (PLAN, SCENARIO, JOURNAL, RESULTS)]
        if any(path.exists() for path in own) and not _is_own_plan(own[0]):
            raise InputError(f"{folder} has files of its own with the names of a sweep's; choose another folder")
        with sweep._locked():
            if not force and own[0].exists():
                with suppress(InputError):
                    if _definition(_stored_plan(sweep.folder)) == _definition(plan):
                        return Sweep.load(folder)
                raise InputError(f"{folder} holds another sweep; choose another folder or give --force")
            with writing(folder):
                for path in own[2:]:
                    path.unlink(missing_ok=True)
            write_text(own[0], _HEADING + tomli_w.dumps({"scenario": SCENARIO, **plan.to_json()}))
            plan.scenario.save(own[1])
        sweep._seal = sweep._read_seal()
        return sweep

    @contextmanager
    def _locked(self) -> Iterator[None]:
        lock = FileLock(self.folder / ".lock", timeout=0, thread_local=False)
        with writing(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire()
            except Timeout as error:
                raise InputError(f"another sweep is running in {self.folder}") from error
        try:
            yield
        finally:
            lock.release()

    def _read_seal(self) -> str:
        with within(self.folder):
            words = [read_text(self.folder / name).split() for name in (PLAN, SCENARIO)]
        return hashlib.sha256(json.dumps(words).encode()).hexdigest()[:16]

    def _read_journal(self) -> None:
        journal, rows = self.folder / JOURNAL, {}
        with within(journal), refusing_damage():
            # A last line that a crash cut short has no line end.
            whole, _, _ = (journal.read_bytes() if journal.exists() else b"").rpartition(b"\n")
            for row in map(json.loads, whole.splitlines()):
                if row["seal"] != self._seal:
                    raise InputError(f"{PLAN} or {SCENARIO} has been changed since these runs were made")
                numbers = all(isinstance(row.get(name), int | float | None) for name in self.measures)
                if row["run"] not in range(self.plan.runs) or row["status"] not in STATUSES or not numbers:
                    raise InputError("a row does not belong to this plan")
                rows[int(row["run"])] = row_from_json(row, self.measures)
        self.rows, self._length = rows, len(whole) + bool(whole)

    def _keep(self, row: Row) -> None:
        row["rules_version"], row["format_version"] = self.plan.scenario.model.rules_version, ROW_FORMAT
        line = json.dumps(row_to_json(row) | {"seal": self._seal})
        with writing(self.folder / JOURNAL), (self.folder / JOURNAL).open("ab") as file:
            file.truncate(self._length)
            self._length += file.write(line.encode() + b"\n")
            file.flush()
            os.fsync(file.fileno())
        self.rows[row["run"]] = row

    @property
    def unfinished(self) -> list[int]:
        """Failed runs are tried again, and so are those of other rules."""
        version = self.plan.scenario.model.rules_version
        return [
            run
            for run in range(self.plan.runs)
            if (row := self.rows.get(run)) is None
            or row["status"] == "failed"
            or row["rules_version"] != version
            or may_have_ended_early(self.plan, row)
        ]

    @cached_property
    def _change_of_meaning(self) -> str:
        return change_of_meaning(self.plan)

    @property
    def why_closed(self) -> str:
        """Why no run may join its rows, if those mean something else than a new one would."""
        if not any(map(is_old, list(self.rows.values()))) or not self._change_of_meaning:
            return ""
        return refusal_to_go_on(self._change_of_meaning)

    def scenario_of(self, run: int) -> Scenario:
        """The world that this run's row came from."""
        return old_scenario_of(self.plan, run) if is_old(self.rows[run]) else self.plan.scenario_of(run)

    def _rows_of(self, runs: list[int], device: Device | str | int | None, scheduler: str | None) -> Rows:
        if scheduler and runs:
            yield from run_on_cluster(self.plan, runs, scheduler, None if device is None else str(device))
        elif runs:
            opened = open_device(device)
            for batch in batches(self.plan, runs, opened.batch_tiles):
                yield from run_batch(self.plan, batch, opened)

    def _confirm_old_rows(self, device: Device | str | int | None, scheduler: str | None) -> Rows:
        """Repeats an old run before any joins it, since a plan can look the same and still be read otherwise."""
        unfinished = set(self.unfinished)
        standing = [row for run, row in self.rows.items() if run not in unfinished]
        if not unfinished or not standing or not all(map(is_old, standing)):
            return
        old = max(standing, key=lambda row: row["tick"] or 0)
        with closing(self._rows_of([old["run"]], device, scheduler)) as rows:
            for row in rows:
                if row and row["digest"] != old["digest"]:
                    ending = f"fails ({row['error']})" if row["status"] == "failed" else "ends with another digest"
                    refusal = refusal_to_go_on(f"its run {old['run']} now {ending}")
                    raise InputError(f"{self.folder}: {refusal}")
                yield None

    def running(self, device: Device | str | int | None = None, scheduler: str | None = None) -> Rows:
        """Runs what is unfinished. However it ends, each row so far is kept and the table is written."""
        check_where(device, scheduler)
        with self._locked():
            self._read_journal()
            if self.why_closed:
                raise InputError(f"{self.folder}: {self.why_closed}")
            yield from self._confirm_old_rows(device, scheduler)
            try:
                with closing(self._rows_of(self.unfinished, device, scheduler)) as rows:
                    for row in rows:
                        if row:
                            self._keep(row)
                        yield row
            finally:
                self.write_table()

    def write_table(self) -> None:
        write_csv(self.folder / RESULTS, self.table())

    @cached_property
    def measures(self) -> list[str]:
        return [*statistic_names(self.plan.scenario), *SUMMARIES]

    def described(self, row: Row) -> dict[str, object]:
        """Its line of the table, with all that is needed to repeat it. Its command is for the sweep's folder."""
        plan, (point, replicate) = self.plan, divmod(row["run"], self.plan.replicates)
        seed, values = replicate_seed(plan.scenario.seed, replicate), plan.points[point]
        options = [
            f"--scenario={SCENARIO}",
            f"--seed={seed}",
            *(f"--set={name}={value}" for name, value in values.items()),
        ]
        steps = plan.steps if row["tick"] is None else row["tick"]
        command = shlex.join(["microcosm", "run", *options, f"--steps={steps}"])
        return {
            **row_to_json(row),
            **values,
            "point": point,
            "replicate": replicate,
            "seed": seed,
            "model": plan.scenario.model.name,
            "command": command,
        }

    def table(self) -> Table:
        names = ["run", "point", "replicate", "seed", *self.plan.varied, "status", *SUMMARIES, *self.measures]
        rows = [self.described(row) for _, row in sorted(dict(self.rows).items())]
        return {
            name: np.array([row.get(name) for row in rows], object)
            for name in [*names, "model", "rules_version", "digest", "error", "notice", "command"]
        }

    def summaries(self, measure: str, by: list[str], bin_of: Bins = lambda _, value: value) -> list[Summary]:
        """For each combination of these varied parameters, over whatever else varies."""
        groups: dict[tuple[Any, ...], list[Row]] = {}
        for run, row in sorted(dict(self.rows).items()):
            point = self.plan.points[run // self.plan.replicates]
            groups.setdefault(tuple(bin_of(name, point[name]) for name in by), []).append(row)
        return [
            summarise(dict(zip(by, key, strict=True)), rows, measure, self.plan.replicates)
            for key, rows in groups.items()
        ]


def sweep(
    plan: PathLike, folder: PathLike, *, device: Device | str | int | None = None, scheduler: str | None = None
) -> Table:
    """Runs a plan, or what is left of it, and gives the table that it wrote."""
    for name, path in (("plan", plan), ("folder", folder)):
        if not isinstance(path, str | os.PathLike) or not os.fspath(path):
            raise InputError(f"{name} must be a path, not {quoted(path)}")
    planned = read_plan(plan)
    check_where(device, scheduler)
    begun = Sweep.begin(planned, folder)
    for _ in begun.running(device, scheduler):
        pass
    return begun.table()
