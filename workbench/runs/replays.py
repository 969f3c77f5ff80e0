"""A replay file: a scenario and its edits, with digests to show that a rebuilt run is the same run."""

import json
from typing import Any

from workbench.errors import InputError, WorkbenchError, within
from workbench.files import (
    LARGEST_TEXT_FILE,
    PathLike,
    check_format,
    parse_json,
    read_text,
    refusing_damage,
    write_text,
)
from workbench.runs import outline
from workbench.runs.edits import edit_from_json
from workbench.runs.history import Entry, History, log_until
from workbench.runs.run import DeviceChoice, Progress, Run
from workbench.runs.runfile import Saved
from workbench.runs.scenario import Scenario

REPLAY_SUFFIX = ".replay"
FORMAT = "microcosm-workbench replay"
FORMAT_VERSION = 1

_MOST_DIGESTS = 12


def write_replay(path: PathLike, saved: Saved) -> None:
    """Of the present branch, up to the present tick."""
    history, branch, end = saved.history, saved.history.branch, saved.present.state.tick
    if branch.rules_change:
        raise InputError("this run began under other rules, so it cannot be replayed from its scenario")
    # Only a keyframe that has had all its tick's edits is a state that a replay passes through.
    states = {
        keyframe.state.tick: keyframe.state
        for keyframe in (*history.keyframes, saved.present)
        if keyframe.state.tick <= end and keyframe.log == log_until(branch.log, keyframe.state.tick)
    }
    ticks = sorted(states, reverse=True)[:: -(-len(states) // _MOST_DIGESTS)]
    data = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "rules_version": branch.rules_version,
        "scenario": history.scenario.to_json(),
        "edits": [{"tick": entry.tick, **entry.edit.to_json()} for entry in saved.present.log],
        "bookmarks": sorted(pair for pair in branch.bookmarks.items() if pair[0] <= end),
        "digests": [[tick, states[tick].digest()] for tick in reversed(ticks)],
    }
    text = json.dumps(data, separators=(",", ":")) + "\n"
    if len(text) > LARGEST_TEXT_FILE:
        raise InputError(f"its edits make a replay larger than {LARGEST_TEXT_FILE >> 20} MiB; save the run instead")
    write_text(path, text)


def _read(data: Any) -> tuple[History, dict[int, str]]:
    check_format(data, FORMAT, FORMAT_VERSION, "this is not a Microcosm Workbench replay")
    history = History(scenario := Scenario.from_json(data["scenario"]))
    if (version := outline.whole(data["rules_version"])) != scenario.model.rules_version:
        versions = f"version {version} of the rules, and this program has version {scenario.model.rules_version}"
        raise InputError(f"it was made under {versions}, so a replay would not be the same run")
    digests = {outline.whole(tick): str(digest) for tick, digest in data["digests"]}
    entries = []
    for number, edit in enumerate(data["edits"], 1):
        with within(f"edit {number}"):
            entries.append(
                Entry(
                    number, outline.whole(edit.pop("tick")), edit_from_json(scenario.model, scenario.parameters, edit)
                )
            )
    if (ticks := [*(entry.tick for entry in entries), max(digests)]) != sorted(ticks):
        raise InputError("its edits are out of order")
    history.branch.log, history.entries_made = tuple(entries), len(entries)
    history.branch.bookmarks = {outline.whole(tick): str(name) for tick, name in data["bookmarks"]}
    return history, digests


def replay(path: PathLike, *, device: DeviceChoice = None, progress: Progress | None = None) -> Run:
    """Rebuilds a run. Raises WorkbenchError as soon as it differs from the one that was recorded."""
    with within(path), refusing_damage():
        history, digests = _read(parse_json(read_text(path)))
    run, last = Run(history, None, device), max(digests)
    for tick, digest in sorted(digests.items()):
        run.step(tick - run.tick, (lambda *_: progress(run.tick, last)) if progress else None)
        if run.digest() != digest:
            raise WorkbenchError(
                f"{path}: by tick {tick} the replay on {run.device.name} differs from the recorded run"
            )
    return run


def save_replay(run: Run, path: PathLike) -> None:
    write_replay(path, run.saved())
