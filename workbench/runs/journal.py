"""What an open run leaves on disk, so that a crash loses next to nothing.

A journal is a folder of its own. `journal.jsonl` gains a line for each edit and for where the run stands,
which is enough to replay it. `checkpoint.microcosm` holds a keyframe, which makes that quick.
"""

from __future__ import annotations

import json
import os
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from workbench.errors import InputError, within
from workbench.files import refusing_damage, writing
from workbench.folders import user_folder
from workbench.runs import outline
from workbench.runs.branch import ticks_due
from workbench.runs.history import History, empty_series
from workbench.runs.keyframes import Keyframe
from workbench.runs.log import parting_tick
from workbench.runs.mending import with_true_end
from workbench.runs.playhead import Progress
from workbench.runs.run import DeviceChoice, Run
from workbench.runs.runfile import Saved, read_run, write_run
from workbench.runs.scenario import Scenario, archive_for
from workbench.runs.tracking import measure_the_past

_LINES, _CHECKPOINT, _LOCK = "journal.jsonl", "checkpoint.microcosm", "lock"


class Journal:
    """Holds its folder's lock, which the system releases if the process dies."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = FileLock(folder / _LOCK, timeout=0, thread_local=False)
        self._lock.acquire()
        self._entries_written: set[int] = set()
        self._attachments_written: Mapping[str, Any] = {}
        self._length = 0

    @staticmethod
    def begin(scenario: Scenario) -> Journal:
        journals = user_folder("journals")
        with writing(journals):
            journals.mkdir(parents=True, exist_ok=True)
            journal = Journal(Path(tempfile.mkdtemp(prefix="run-", dir=journals)))
        journal._append({"scenario": scenario.model.archive().written(scenario.to_json())})
        return journal

    @staticmethod
    def abandoned() -> list[Journal]:
        """The journals that no running copy holds, newest first. Each is now held by the caller."""
        found = []
        for lines in user_folder("journals").glob(f"run-*/{_LINES}"):
            with suppress(Timeout, OSError):
                found.append(Journal(lines.parent))
        return sorted(found, key=lambda journal: journal.written, reverse=True)

    @property
    def written(self) -> datetime:
        return datetime.fromtimestamp((self.folder / _LINES).stat().st_mtime)

    def _append(self, record: dict[str, Any]) -> None:
        line = json.dumps(record).encode() + b"\n"
        with writing(self.folder), (self.folder / _LINES).open("ab") as file:
            file.truncate(self._length)  # drops what a full disk cut short
            file.write(line)
            file.flush()
            os.fsync(file.fileno())
        self._length += len(line)

    def note(self, history: History, tick: int) -> None:
        """Records any new edits, the branches, and the tick."""
        written = set(self._entries_written)
        entries = outline.entries_to_json((branch.log for branch in history.branches), written)
        entries = history.scenario.model.archive().written(entries)
        record = {"entries": entries, "tick": tick, **outline.branches_to_json(history)}
        # Attachments can be large, so only a line after a change has them.
        record["attachments"] = history.attachments
        if history.attachments == self._attachments_written:
            del record["attachments"]
        self._append(record)
        self._entries_written, self._attachments_written = written, history.attachments

    def checkpoint(self, saved: Saved) -> None:
        write_run(self.folder / _CHECKPOINT, saved, keyframe_budget=0)

    def release(self) -> None:
        self._lock.release()

    def discard(self) -> None:
        self.release()
        shutil.rmtree(self.folder, ignore_errors=True)

    def set_aside(self, name: str = "") -> Path:
        """Moves the journal, or one of its files, to where nothing will delete it."""
        kept = user_folder("set-aside") / "-".join(filter(None, (self.folder.name, name)))
        if not name:
            self.release()
        with writing(kept):
            kept.parent.mkdir(parents=True, exist_ok=True)
            return (self.folder / name).replace(kept)

    def _read_checkpoint(self) -> tuple[Saved | None, Path | None]:
        """The checkpoint if there is one that loads, and where one that does not was put."""
        if not (self.folder / _CHECKPOINT).exists():
            return None, None
        try:
            return read_run(self.folder / _CHECKPOINT), None
        except InputError:
            return None, self.set_aside(_CHECKPOINT)

    def recover(self) -> Recovery:
        with within(self.folder), refusing_damage():
            # A last line that a crash cut short has no line end.
            first, *records = map(json.loads, (self.folder / _LINES).read_bytes().split(b"\n")[:-1])
            first, records = archive_for(first["scenario"]).read([first, records])
            scenario = Scenario.from_json(first["scenario"])
            logs = outline.Logs(scenario, (entry for record in records for entry in record["entries"]))
            last = records[-1] if records else {"tick": 0, **outline.branches_to_json(History(scenario))}
            tick = outline.whole(last["tick"])
            branches = [outline.StoredBranch.from_json(one, logs, empty_series(scenario)) for one in last["branches"]]
            checkpoint, kept = self._read_checkpoint()
            # Version 0.2.0 noted no spacing of samples.
            every = outline.whole(last.get("sample_every", scenario.model.sample_every))
            branches = [with_true_end(branch, {last["branch"]: tick}) for branch in branches]
            branches = [_with_samples(branch, every, checkpoint, logs) for branch in branches]
            attached: Any = next((record["attachments"] for record in reversed(records) if "attachments" in record), {})
            history = outline.history_of(scenario, branches, last | {"sample_every": every, "attachments": attached})
        sampled = checkpoint.history.measures if checkpoint else history.measures
        changed = [name for name in {**sampled, **history.measures} if sampled.get(name) != history.measures.get(name)]
        for one in history.branches:
            one.forget_columns(changed)
        for keyframe in [*checkpoint.history.keyframes, checkpoint.present] if checkpoint else []:
            with suppress(KeyError):  # its edit was undone before the journal heard of it
                history.keep(replace(keyframe, log=logs.ending_in(outline.last_number(keyframe.log))))
        start = history.keyframe_before(history.branch, tick)
        if history.branch.rules_version != scenario.model.rules_version:
            if start is None:
                raise InputError(f"{self.folder}: it ran under other rules, and holds no state to go on from")
            start = history.adopt_present_rules(start.state)
            tick = start.state.tick
        elif start is None and history.branch.rules_change:
            raise InputError(f"{self.folder}: its checkpoint is lost, and it cannot be replayed without one")
        return Recovery(history, start, tick, kept, [name for name in changed if name in history.measures])


@dataclass(frozen=True)
class Recovery:
    history: History
    start: Keyframe | None
    tick: int
    """Where the run stood. It is reached by replaying from `start`."""
    set_aside: Path | None
    """Where a checkpoint that would not load was put."""
    unmeasured: Sequence[str]
    """The measures that were defined after the checkpoint, so that its samples lack them."""

    def resume(self, device: DeviceChoice = None, progress: Progress | None = None) -> Run:
        """The run where it stood, with all its samples."""
        run = Run(self.history, self.start, device)
        run.take_owed_samples(progress)
        measure_the_past(self.history, self.history.branches, self.unmeasured, run.device, progress)
        return run.seek(self.tick, progress)


def _with_samples(
    branch: outline.StoredBranch, every: int, checkpoint: Saved | None, logs: outline.Logs
) -> outline.StoredBranch:
    """The branch with the samples of the longest past that it shares with the checkpoint. It is owed the rest."""
    known_until, series, owed = -1, branch.series, list[int]()
    for stored in checkpoint.history.branches if checkpoint else ():
        with suppress(KeyError):
            log = logs.ending_in(outline.last_number(stored.log))
            shared_until = min(branch.end, stored.end, parting_tick(log, branch.log) - 1)
            if shared_until > known_until:
                known_until, series = shared_until, stored.series.until(shared_until)
                owed = [tick for tick in stored.owed if tick <= shared_until]
    return replace(branch, series=series, owed=[*owed, *ticks_due(every, known_until, branch.end)])
