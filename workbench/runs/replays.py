"""A replay file: a scenario and its edits, with digests to show that a rebuilt run is the same run."""

import json
from collections import deque
from dataclasses import dataclass

from workbench.errors import InputError, OutputError, WorkbenchError, within
from workbench.files import (
    LARGEST_TEXT_FILE,
    PathLike,
    check_format,
    parse_json,
    read_text,
    refusing_damage,
    write_text,
)
from workbench.outputs import refuse_if_claimed_elsewhere
from workbench.runs import outline
from workbench.runs.branch import NO_RULES
from workbench.runs.edit_parsing import edit_from_json
from workbench.runs.history import History
from workbench.runs.log import Entry, count_until
from workbench.runs.playhead import Progress
from workbench.runs.run import DeviceChoice, Run
from workbench.runs.runfile import Saved
from workbench.runs.scenario import Scenario, archive_for

REPLAY_SUFFIX = ".replay"
FORMAT = "microcosm-workbench replay"
FORMAT_VERSION = 1

_MOST_DIGESTS = 12


def save_replay(run: Run, path: PathLike, progress: Progress | None = None) -> None:
    """Writes all of the present branch, wherever on it the run stands."""
    refuse_if_claimed_elsewhere(path)
    branch = run.history.branch
    at_the_end = run if run.tick == branch.end else run.beside(branch.number, branch.end, progress)
    write_replay(path, at_the_end.saved())


def write_replay(path: PathLike, saved: Saved) -> None:
    """Of a run that stands at the end of its branch. It needs no device."""
    history, branch = saved.history, saved.history.branch
    assert saved.is_at_the_end
    if branch.rules_change or branch.rules_version == NO_RULES:
        raise InputError("this run began under other rules, so it cannot be replayed from its scenario")
    # Only a keyframe that has had all its tick's edits is a state that a replay passes through.
    states = {
        keyframe.state.tick: keyframe.state
        for keyframe in (*history.keyframes, saved.present)
        if keyframe.lies_on(branch) and len(keyframe.log) == count_until(branch.log, keyframe.state.tick)
    }
    ticks = sorted(states, reverse=True)[:: -(-len(states) // _MOST_DIGESTS)]
    data = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "rules_version": branch.rules_version,
        "scenario": history.scenario.to_json(),
        "sample_every": history.sample_every,
        "edits": [{"tick": entry.tick, **entry.edit.to_json()} for entry in branch.log],
        "bookmarks": sorted(branch.bookmarks.items()),
        "digests": [[tick, states[tick].digest()] for tick in reversed(ticks)],
    }
    text = json.dumps(history.scenario.model.archive().written(data), separators=(",", ":")) + "\n"
    if len(text) > LARGEST_TEXT_FILE:
        raise InputError(f"its edits make a replay larger than {LARGEST_TEXT_FILE >> 20} MiB; save the run instead")
    try:
        _read(text)
    except InputError as error:
        raise OutputError(f"{path} was not written, because it would not open again: {error}") from error
    write_text(path, text)


@dataclass(frozen=True)
class _Replay:
    scenario: Scenario
    sample_every: int
    log: list[Entry]
    bookmarks: dict[int, str]
    digests: dict[int, str]


@refusing_damage()
def _read(text: str) -> _Replay:
    data = parse_json(text)
    check_format(data, FORMAT, FORMAT_VERSION, "this is not a Microcosm Workbench replay")
    data = archive_for(data["scenario"]).read(data)
    scenario = Scenario.from_json(data["scenario"])
    model = scenario.model
    if (version := outline.whole(data["rules_version"])) != model.rules_version:
        versions = f"version {version} of the rules, and this program has version {model.rules_version}"
        raise InputError(f"it was made under {versions}, so a replay would not be the same run")
    digests = {outline.whole(tick): str(digest) for tick, digest in data["digests"]}
    log = []
    for number, edit in enumerate(data["edits"], 1):
        with within(f"edit {number}"):
            log.append(Entry(number, outline.whole(edit.pop("tick")), edit_from_json(model, scenario.parameters, edit)))
    if (ticks := [*(entry.tick for entry in log), max(digests)]) != sorted(ticks):
        raise InputError("its edits are out of order")
    bookmarks = {outline.whole(tick): str(name) for tick, name in data["bookmarks"]}
    if max(bookmarks, default=0) > max(digests):
        raise InputError("a bookmark lies beyond its end")
    return _Replay(scenario, outline.whole(data.get("sample_every", 0)), log, bookmarks, digests)


def replay(path: PathLike, *, device: DeviceChoice = None, progress: Progress | None = None) -> Run:
    """Rebuilds a run. Raises WorkbenchError as soon as it differs from the one that was recorded."""
    with within(path):
        recorded = _read(read_text(path))
    run = Run(History(recorded.scenario, sample_every=recorded.sample_every), None, device)
    waiting, last = deque(recorded.log), max(recorded.digests)

    def step_to(tick: int) -> None:
        run.step(tick - run.tick, (lambda *_: progress(run.tick, last)) if progress else None)

    for tick, digest in sorted(recorded.digests.items()):
        while waiting and waiting[0].tick <= tick:
            entry = waiting.popleft()
            step_to(entry.tick)
            with within(f"{path}: edit {entry.number}"):
                run.apply(entry.edit)
        step_to(tick)
        if run.digest() != digest:
            raise WorkbenchError(
                f"{path}: by tick {tick} the replay on {run.device.name} differs from the recorded run"
            )
    for tick, name in recorded.bookmarks.items():
        run.history.branch.set_bookmark(tick, name)
    return run
