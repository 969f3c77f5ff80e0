"""A sweep's folder: its plan, journals of rows and of looks that only grow, and the tables that are made from them."""

from __future__ import annotations

import json
import os
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from workbench.analysis.cluster import run_on_cluster
from workbench.analysis.contrasts import contrasts
from workbench.analysis.curves import Curves, curves_of
from workbench.analysis.edit_factors import parameters_among
from workbench.analysis.looks import LookFile
from workbench.analysis.old_sweeps import (
    ROW_FORMAT,
    change_of_meaning,
    is_old,
    may_have_ended_early,
    old_scenario_of,
    refusal_to_go_on,
    should_have_looks,
)
from workbench.analysis.plans import SUMMARIES, Plan, read_plan
from workbench.analysis.stored_plans import (
    JOURNAL,
    PLAN,
    definition_of,
    has_own_plan,
    read_stored_plan,
    seal_of,
    store_plan,
    text_of,
)
from workbench.analysis.summaries import Summary, summarise
from workbench.analysis.sweep_runs import STATUSES, Row, Rows, batches, row_from_json, row_to_json, run_batch
from workbench.analysis.treatments import SCENARIO, START
from workbench.device.device import Device
from workbench.errors import InputError, quoted, unknown, within
from workbench.files import PathLike, refusing_damage, user_path, writing
from workbench.runs.history import History
from workbench.runs.playhead import Progress
from workbench.runs.run import DeviceChoice, Run
from workbench.runs.scenario import Scenario
from workbench.runs.verification.choosing import device_for
from workbench.sdk.declarations import Statistic
from workbench.sdk.fields import Whole
from workbench.sdk.model import Model
from workbench.sdk.state import Table
from workbench.tabular import write_csv, write_csv_in_parts

LOOKS, RESULTS, SERIES, CONTRASTS = "looks.bin", "results.csv", "series.csv", "contrasts.csv"

Bins = Callable[[str, Any], Any]
"""From a factor's name and value, what stands for all the values that are summarised together."""


def _as_it_is(_: str, value: Any) -> Any:
    return value


def files_of(plan: Plan) -> list[str]:
    """The names of all that its sweep writes."""
    return [PLAN, *plan.worlds.files(), JOURNAL, LOOKS, RESULTS, SERIES, *([CONTRASTS] if plan.control else [])]


def check_where(model: Model, device: Device | str | int | None, scheduler: str | None) -> None:
    """Refuses a device or a scheduler that could not be used, before the folder is touched."""
    if scheduler is None:
        device_for(model, device)
    elif not isinstance(scheduler, str) or not scheduler.strip():
        raise InputError(f"scheduler must be an address, such as tcp://host:8786, not {quoted(scheduler)}")
    elif isinstance(device, Device):
        raise InputError("with a scheduler, device must be a name or a number, since each worker opens its own")


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    lock = FileLock(folder / ".lock", timeout=0, thread_local=False)
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout as error:
            raise InputError(f"another sweep is running in {folder}") from error
    try:
        yield
    finally:
        lock.release()


class Sweep:
    """Get one with `load` or `begin`."""

    def __init__(self, plan: Plan, folder: Path) -> None:
        self.plan, self.folder = plan, folder
        self.rows: dict[int, Row] = {}
        self._length = 0
        """Of the journal's whole lines."""
        self._seal = seal_of(plan, folder)
        self._read_journal()

    @staticmethod
    def load(folder: PathLike) -> Sweep:
        folder = user_path(folder)
        if not (folder / PLAN).is_file() or not any((folder / name).is_file() for name in (SCENARIO, START)):
            raise InputError(f"{folder} is not a sweep's folder, which has a {PLAN} and a {SCENARIO}")
        return Sweep(read_stored_plan(folder), folder)

    @staticmethod
    def begin(plan: Plan, folder: PathLike, *, force: bool = False) -> Sweep:
        """Goes on with the folder's sweep if it has this plan. With `force`, it starts again in any case."""
        folder, names = user_path(folder), files_of(plan)
        text_of(plan)
        if any((folder / name).exists() for name in names) and not has_own_plan(folder):
            raise InputError(f"{folder} has files of its own with the names of a sweep's; choose another folder")
        with _locked(folder):
            stored = None
            with suppress(InputError):
                stored = read_stored_plan(folder)
            if not force and (folder / PLAN).exists():
                if stored and definition_of(stored) == definition_of(plan):
                    return Sweep(stored, folder)
                raise InputError(f"{folder} holds another sweep; choose another folder or give --force")
            with writing(folder):
                has_contrasts = plan.control or (stored and stored.control)
                for name in (JOURNAL, LOOKS, RESULTS, SERIES, *([CONTRASTS] if has_contrasts else [])):
                    (folder / name).unlink(missing_ok=True)
                store_plan(plan, folder)
                (folder / LOOKS).touch()
        return Sweep(plan, folder)

    def _read_journal(self) -> None:
        journal, rows = self.folder / JOURNAL, {}
        with within(journal), refusing_damage():
            # A last line that a crash cut short has no line end.
            whole, _, _ = (journal.read_bytes() if journal.exists() else b"").rpartition(b"\n")
            for row in map(json.loads, whole.splitlines()):
                if row["seal"] != self._seal:
                    raise InputError(f"{PLAN} or its world has been changed since these runs were made")
                if not self._could_be_a_row(row):
                    raise InputError("a row does not belong to this plan")
                rows[int(row["run"])] = row_from_json(row, self.measures)
        self._looks = LookFile(self.folder / LOOKS)
        self.rows, self._length = rows, len(whole) + bool(whole)

    def _could_be_a_row(self, line: Mapping[str, Any]) -> bool:
        plan, tick = self.plan, line.get("tick")
        return (
            line["run"] in range(plan.runs)
            and line["status"] in STATUSES
            and (tick is None or (isinstance(tick, int) and plan.first_tick <= tick <= plan.last_tick))
            and all(isinstance(line.get(name), int | float | None) for name in self.measures)
            and all(isinstance(line.get(name), str | None) for name in ("digest", "notice", "error"))
            and all(isinstance(line.get(name), int | None) for name in ("rules_version", "format_version"))
        )

    def _keep(self, row: Row) -> None:
        row["rules_version"], row["format_version"] = self.plan.scenario.model.rules_version, ROW_FORMAT
        if row["looks"] and row["digest"]:
            self._looks.add(row["run"], row["digest"], row["looks"])
        row["looks"] = None
        line = json.dumps(row_to_json(row) | {"seal": self._seal})
        with writing(self.folder / JOURNAL), (self.folder / JOURNAL).open("ab") as file:
            file.truncate(self._length)
            self._length += file.write(line.encode() + b"\n")
            file.flush()
            os.fsync(file.fileno())
        self.rows[row["run"]] = row

    @property
    def unfinished(self) -> list[int]:
        """Failed runs are tried again, and so are those of other rules and those whose looks have been lost."""
        version = self.plan.scenario.model.rules_version
        return [
            run
            for run in range(self.plan.runs)
            if (row := self.rows.get(run)) is None
            or row["status"] == "failed"
            or row["rules_version"] != version
            or may_have_ended_early(self.plan, row)
            or (should_have_looks(row) and not self._looks.has(run, row["digest"]))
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
        return old_scenario_of(self.plan, run) if is_old(self.rows[run]) else self.plan.history_of(run).scenario

    def repeat(self, run: int, device: DeviceChoice = None, progress: Progress | None = None) -> Run:
        """One of its runs as it ended, with its whole history and the plan's measures."""
        plan, start = self.plan, self.plan.worlds.start
        if (row := self.rows.get(Whole("run", None, "", 0, plan.runs - 1).parse(run))) is None:
            raise InputError(f"run {run} has not been made yet")
        history = plan.history_of(row["run"]) if start else History(self.scenario_of(row["run"]))
        history.branch.forget_columns(plan.expressions)  # the start may have sampled others under these names
        history.measures = plan.expressions
        repeated = Run(history, start.keyframe if start else None, device)
        repeated.step((row["tick"] or plan.first_tick) - plan.first_tick, progress)
        if row["digest"] not in (None, repeated.digest()):
            raise InputError(
                "that run was made under other rules, or its folder has been changed, so it cannot be repeated"
            )
        return repeated

    def _rows_of(self, runs: list[int], device: Device | str | int | None, scheduler: str | None) -> Rows:
        if scheduler and runs:
            yield from run_on_cluster(self.plan, runs, scheduler, None if device is None else str(device))
        elif runs:
            opened = device_for(self.plan.scenario.model, device)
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
        """Runs what is unfinished. However it ends, each row so far is kept and the tables are written."""
        check_where(self.plan.scenario.model, device, scheduler)
        with _locked(self.folder):
            self._read_journal()
            if self.why_closed:
                raise InputError(f"{self.folder}: {self.why_closed}")
            if (self.folder / SERIES).exists() and not self.has_looks:
                raise InputError(f"{self.folder} has a {SERIES} of its own, which the sweep would replace; rename it")
            yield from self._confirm_old_rows(device, scheduler)
            try:
                with closing(self._rows_of(self.unfinished, device, scheduler)) as rows:
                    for row in rows:
                        if row:
                            self._keep(row)
                        yield row
            finally:
                self.write_table()

    @property
    def has_looks(self) -> bool:
        """Earlier versions kept none."""
        return self._looks.path.exists() or any(map(should_have_looks, list(self.rows.values())))

    def write_table(self) -> None:
        """And the series and the contrasts."""
        write_csv(self.folder / RESULTS, self.table())
        if self.plan.control:
            write_csv(self.folder / CONTRASTS, self.contrasts())
        if self.has_looks:
            names, runs = ["tick", *self.plan.sampled], [row["run"] for row in self._with_looks(self._sorted_rows())]
            tables = zip(runs, self._looks.read(runs, names), strict=True)
            parts = ({"run": np.full(len(table["tick"]), run), **table} for run, table in tables)
            write_csv_in_parts(self.folder / SERIES, ["run", *names], parts)

    def _sorted_rows(self) -> list[Row]:
        """Another thread may be adding to them."""
        return [row for _, row in sorted(dict(self.rows).items())]

    def _with_looks(self, rows: Sequence[Row]) -> list[Row]:
        return [row for row in rows if self._looks.has(row["run"], row["digest"])]

    @cached_property
    def measures(self) -> list[str]:
        """All that a row has a number for."""
        return [*self.plan.sampled, *SUMMARIES]

    def plottable(self) -> list[Statistic]:
        """Its measures, its worlds' statistics, and then what sums up each run."""
        found, rows = dict(self.plan.statistics), list(self.rows.values())
        # A factor may give some runs a statistic that the first point's worlds lack, and give as blank or 0.
        for other in self.plan.model.statistics:
            if other.name not in found and any(row["measures"].get(other.name) for row in rows):
                found[other.name] = other
        watched = found[self.plan.watch].label if self.plan.watch in found else self.plan.watch
        return [
            *found.values(),
            Statistic("tick", "The tick at which a run ended.", label="Last tick"),
            Statistic("peak", "The greatest value of the watched statistic.", label=f"Peak of {watched}"),
            Statistic("booms", "How often the watched statistic boomed.", label=f"Booms of {watched}"),
        ]

    def _command(self, row: Row) -> str:
        plan, worlds = self.plan, self.plan.worlds
        values = plan.values_of(row["run"])
        if worlds.start or worlds.edits or worlds.treatments or parameters_among(values) != values:
            return f"microcosm replay . --run={row['run']}"
        options = [
            f"--scenario={SCENARIO}",
            f"--seed={plan.seed_of(row['run'])}",
            *(f"--set={name}={value}" for name, value in values.items()),
        ]
        steps = plan.steps if row["tick"] is None else row["tick"]
        return shlex.join(["microcosm", "run", *options, f"--steps={steps}"])

    def described(self, row: Row) -> dict[str, object]:
        """Its line of the table, with all that is needed to repeat it. Its command is for the sweep's folder."""
        plan, place = self.plan, self.plan.place_of(row["run"])
        return {
            **row_to_json(row),
            **plan.values_of(row["run"]),
            "point": place.point,
            "replicate": place.replicate,
            "seed": plan.seed_of(row["run"]),
            "model": plan.model.name,
            "command": self._command(row),
        }

    def table(self) -> Table:
        names = ["run", "point", "replicate", "seed", *self.plan.factors, "status", *SUMMARIES, *self.measures]
        rows = [self.described(row) for row in self._sorted_rows()]
        return {
            name: np.array([row.get(name) for row in rows], object)
            for name in [*names, "model", "rules_version", "digest", "error", "notice", "command"]
        }

    def contrasts(self, measures: Sequence[str] | None = None) -> Table:
        """Of these, or of all that is `plottable`. Without treatments it has no rows."""
        names = [one.name for one in self.plottable()] if measures is None else measures
        return contrasts(self.plan, self._sorted_rows(), names)

    def _groups(self, measure: str, by: Sequence[str], bin_of: Bins) -> list[tuple[dict[str, Any], list[Row]]]:
        if measure not in self.measures:
            raise unknown("measure", measure, self.measures)
        for name in by:
            if name not in self.plan.factors:
                raise unknown("factor", name, self.plan.factors)
        groups: dict[tuple[Any, ...], list[Row]] = {}
        for row in self._sorted_rows():
            values = self.plan.values_of(row["run"])
            groups.setdefault(tuple(bin_of(name, values[name]) for name in by), []).append(row)
        return [(dict(zip(by, key, strict=True)), rows) for key, rows in groups.items()]

    def summaries(self, measure: str, by: Sequence[str], bin_of: Bins = _as_it_is) -> list[Summary]:
        """For each combination of these factors, over whatever else varies."""
        groups = self._groups(measure, by, bin_of)
        return [summarise(point, rows, measure, self.plan.replicates) for point, rows in groups]

    def curves(self, measure: str, by: Sequence[str]) -> list[Curves]:
        """Grouped as `summaries` are, of the runs that have looks. What sums up a whole run has no curves."""
        found = []
        for point, members in self._groups(measure, by, _as_it_is):
            if measure in self.plan.sampled and (rows := self._with_looks(members)):
                (longest,) = self._looks.read([max(rows, key=lambda row: row["tick"] or 0)["run"]], ["tick"])
                columns = [table[measure] for table in self._looks.read((row["run"] for row in rows), [measure])]
                found.append(curves_of(point, rows, longest["tick"], columns, self.plan.replicates))
        return found


def sweep(
    plan: PathLike | Mapping[str, Any],
    folder: PathLike,
    *,
    device: Device | str | int | None = None,
    scheduler: str | None = None,
) -> Table:
    """Runs a plan from a file or a dict, or what is left of it, and gives the table of results that it wrote."""
    if not isinstance(plan, Mapping) and (not isinstance(plan, str | os.PathLike) or not os.fspath(plan)):
        raise InputError(f"plan must be a path or a dict, not {quoted(plan)}")
    if not isinstance(folder, str | os.PathLike) or not os.fspath(folder):
        raise InputError(f"folder must be a path, not {quoted(folder)}")
    planned = read_plan(plan)
    check_where(planned.scenario.model, device, scheduler)
    begun = Sweep.begin(planned, folder)
    for _ in begun.running(device, scheduler):
        pass
    return begun.table()
