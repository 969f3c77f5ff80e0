"""The .microcosm file: one HDF5 file with a run's state, statistics and history."""

import io
import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, BinaryIO

import h5py
import numpy as np
import psutil
from numpy.typing import NDArray

from workbench.errors import InputError, OutputError, within
from workbench.files import PathLike, check_format, reason, refusing_damage, replacing, user_path
from workbench.lineage.ancestry import Ancestry, ancestry_tables, check_ancestry, read_ancestry
from workbench.runs import outline
from workbench.runs.history import History
from workbench.runs.keyframes import Keyframe, thinned, worth_storing
from workbench.runs.mending import may_have_been_altered, mended, with_logs_in_order
from workbench.runs.scenario import Scenario, archive_for
from workbench.runs.series import Series
from workbench.sdk.archive import Archive
from workbench.sdk.declarations import Statistics
from workbench.sdk.field_values import parse_values
from workbench.sdk.genealogy import Genealogy
from workbench.sdk.model import Model
from workbench.sdk.state import Columns, State, Table, check_tables, row_count
from workbench.seeds import check_seed

SUFFIX = ".microcosm"
FORMAT = "microcosm-workbench run"
FORMAT_VERSION = 2
STORED_KEYFRAME_BUDGET = 128 * 2**20

_HDF5_SIGNATURE = b"\x89HDF\r\n\x1a\n"
_CHUNK_ITEMS = 2**18


@dataclass(frozen=True)
class Saved:
    history: History
    present: Keyframe
    statistics: Statistics
    """Of the present state, so that a file can be inspected without a device."""
    is_in_doubt: bool = False
    """Whether an earlier version may have stored a past that does not lead to the present."""

    @property
    def is_at_the_end(self) -> bool:
        branch = self.history.branch
        return self.present.place == (branch.end, len(branch.log))


def _write_array(group: h5py.Group, name: str, values: NDArray[Any]) -> h5py.Dataset:
    if len(values) < 2:
        return group.create_dataset(name, data=values)
    packing = {"compression": "gzip", "compression_opts": 1, "shuffle": True, "fletcher32": True}
    return group.create_dataset(name, data=values, chunks=(min(len(values), _CHUNK_ITEMS),), **packing)


def _write_json(group: h5py.Group, name: str, data: object) -> None:
    _write_array(group, name, np.frombuffer(json.dumps(data).encode(), np.uint8))


def _write_tables(group: h5py.Group, declared: Mapping[str, Columns], tables: Mapping[str, Table]) -> None:
    for table, columns in declared.items():
        for name, quantity in columns.items():
            dataset = _write_array(group, f"{table}/{name}", tables[table][name])
            dataset.attrs.update(scale=quantity.scale, unit=quantity.unit, help=quantity.help)


def _write_keyframe(group: h5py.Group, model: Model, keyframe: Keyframe) -> None:
    state = keyframe.state
    header = {"seed": state.seed, "tick": state.tick, "edits": state.edits, "parameters": dict(state.parameters)}
    header |= {"last_entry": outline.last_number(keyframe.log), "digest": state.digest(), "seconds": keyframe.seconds}
    _write_json(group, "header", model.archive().written(header))
    _write_tables(group, model.tables_of(state.tables), state.tables)
    if model.genealogy and keyframe.ancestry:
        _write_tables(group.create_group("ancestry"), ancestry_tables(model.genealogy), keyframe.ancestry)
    if keyframe.recent:
        _write_tables(group, {"recent": model.looks.recent}, {"recent": keyframe.recent})


def image_of(saved: Saved, keyframe_budget: int) -> io.BytesIO:
    """The bytes of the file, unchecked."""
    history, present, model = saved.history, saved.present, saved.history.scenario.model
    useful = worth_storing(
        keyframe
        for keyframe in history.keyframes
        if any(map(keyframe.lies_on, history.branches))
        and (keyframe.place, keyframe.log) != (present.place, present.log)
    )
    kept = thinned([*useful, present], keyframe_budget, present.state.tick)
    keyframes = [keyframe for keyframe in kept if keyframe is not present]
    entries = outline.entries_to_json((branch.log for branch in history.branches), set())
    archive = model.archive()
    # Built in memory, because HDF5 cannot close a file cleanly once the disk is full.
    image = io.BytesIO()
    with h5py.File(image, "w", libver=("v110", "v110")) as file:
        file.attrs.update(format=FORMAT, format_version=FORMAT_VERSION, model=model.name, tick=present.state.tick)
        _write_json(file, "scenario", archive.written(history.scenario.to_json()))
        _write_json(file, "history", {"entries": archive.written(entries), **outline.branches_to_json(history)})
        _write_json(file, "statistics", saved.statistics)
        _write_keyframe(file.create_group("state"), model, present)
        for number, keyframe in enumerate(keyframes):
            _write_keyframe(file.create_group(f"keyframes/{number}"), model, keyframe)
        for branch in history.branches:
            group = file.create_group(f"series/{branch.number}", track_order=True)
            for name, column in branch.series.columns().items():
                _write_array(group, name, column)
    return image


def write_run(path: PathLike, saved: Saved, keyframe_budget: int = STORED_KEYFRAME_BUDGET) -> None:
    """Replaces a file only with one that has been read back."""
    image = image_of(saved, keyframe_budget)
    try:
        read_stream(image, with_keyframes=True)
    except InputError as error:
        raise OutputError(f"{path} was not written, because it would not open again: {error}") from error
    with replacing(path) as temporary:
        temporary.write_bytes(image.getbuffer())


class _Reader:
    """Reads only plain arrays that lie in the file itself, and no more than memory can hold."""

    def __init__(self, file: h5py.File) -> None:
        self.file = file
        self._groups: dict[str, Any] = {"": file}
        self._room = psutil.virtual_memory().total // 2

    def node(self, path: str) -> Any:
        folder, _, name = path.rpartition("/")
        if folder not in self._groups:
            self._groups[folder] = self.node(folder)
        group = self._groups[folder]
        if not isinstance(group.get(name, getlink=True), h5py.HardLink):
            raise InputError(f"the file is damaged: {path} is missing")
        return group[name]

    def array(self, path: str) -> NDArray[Any]:
        dataset = self.node(path)
        if dataset.is_virtual or dataset.external or dataset.ndim != 1 or dataset.dtype.kind not in "iuf":
            raise InputError(f"the file is damaged: {path} is not a plain array")
        self._room -= dataset.nbytes
        if self._room < 0:
            raise InputError("it holds more than half this machine's memory")
        return np.asarray(dataset[()])

    def json(self, path: str) -> Any:
        return json.loads(self.array(path).tobytes())

    def tables(self, path: str, declared: Mapping[str, Columns]) -> dict[str, Table]:
        return {
            table: {name: self.array(f"{path}/{table}/{name}") for name in columns}
            for table, columns in declared.items()
        }

    def ancestry(self, path: str, genealogy: Genealogy) -> Ancestry:
        return read_ancestry(genealogy, list(self.node(f"{path}/taxa")), lambda declared: self.tables(path, declared))

    def keyframe(
        self, path: str, scenario: Scenario, logs: outline.Logs, archive: Archive, rules_version: int
    ) -> Keyframe:
        model, header = scenario.model, archive.read(self.json(f"{path}/header"))
        tables = self.tables(path, model.tables_of(list(self.node(path))))
        is_traced = "ancestry" in list(self.node(path))
        ancestry = self.ancestry(f"{path}/ancestry", model.genealogy) if model.genealogy and is_traced else None
        unset = {name: None for name, field in model.parameters.items() if field.optional}
        parameters = unset | parse_values("parameter", model.parameters, header["parameters"])
        tick, edits = outline.whole(header["tick"]), outline.whole(header["edits"])
        state = State(check_seed(header["seed"]), parameters, tick, edits, tables)
        with within("the file is damaged"):
            if state.digest() != header["digest"]:
                raise InputError("a state does not match its digest")
            if any(parameters[side] != scenario.parameters[side] for side in ("width", "height")):
                raise InputError("a state does not match the scenario")
        if gained := [name for name in model.parameters if name not in parameters]:
            if rules_version == model.rules_version:
                raise InputError(f"it lacks {gained[0]}, which {model.title} has gained without a new rules_version")
            state = replace(state, parameters={**scenario.parameters, **parameters})
        with within("the file is damaged"):
            model.check_parameters(state.parameters)
            model.check_state(state)
            if model.genealogy and ancestry:
                check_ancestry(model.genealogy, ancestry, row_count(tables["cells"]))
        archive.learn_from(state)
        seconds = None if header.get("seconds") is None else float(header["seconds"])
        return Keyframe(state, logs.ending_in(header["last_entry"]), ancestry, seconds, self.recent(path, model, state))

    def recent(self, path: str, model: Model, state: State) -> Table | None:
        """A keyframe's recent events, which files of version 0.3.0 and before lack."""
        if not model.looks.recent or "recent" not in list(self.node(path)):
            return None
        declared = {"recent": model.looks.recent}
        tables = self.tables(path, declared)
        with within("the file is damaged"):
            check_tables(declared, tables)
            if (tables["recent"]["tile"] >= state.parameters["width"] * state.parameters["height"]).any():
                raise InputError("a recent event lies outside the world")
        return tables["recent"]

    def series(self, branch: int, model: Model) -> Series:
        columns = {name: self.array(f"series/{branch}/{name}") for name in self.node(f"series/{branch}")}
        with within("the file is damaged"):
            return Series.from_columns((statistic.name for statistic in model.statistics), columns)


def _read(reader: _Reader, with_keyframes: bool) -> Saved:
    check_format(reader.file.attrs, FORMAT, FORMAT_VERSION, "this HDF5 file is not a Microcosm Workbench run")
    described = reader.json("scenario")
    archive = archive_for(described)
    scenario, stored = Scenario.from_json(archive.read(described)), archive.read(reader.json("history"))
    needs_mending = reader.file.attrs["format_version"] == 1
    if needs_mending:
        stored = with_logs_in_order(stored)
    logs = outline.Logs(scenario, stored["entries"])
    oldest_rules = min(outline.whole(branch["rules_version"]) for branch in stored["branches"])
    present = reader.keyframe("state", scenario, logs, archive, oldest_rules)
    branches = [
        outline.StoredBranch.from_json(branch, logs, reader.series(branch["number"], scenario.model))
        for branch in stored["branches"]
    ]
    if needs_mending:
        branches = mended(branches, {stored["branch"]: present.state.tick}, scenario.model.sample_every)
    history = outline.history_of(scenario, branches, stored)
    if not present.lies_on(history.branch):
        raise InputError("the file is damaged: its state does not match its history")
    if with_keyframes and "keyframes" in list(reader.file):
        for name in sorted(reader.node("keyframes"), key=int):
            keyframe = reader.keyframe(f"keyframes/{name}", scenario, logs, archive, oldest_rules)
            if not keyframe.log or keyframe.log[-1].tick <= keyframe.state.tick:
                history.keep(keyframe)
    if present.is_origin:
        history.keep(present)
    statistics = reader.json("statistics")
    if not all(value is None or isinstance(value, int | float) for value in statistics.values()):
        raise InputError("the file is damaged: a statistic is not a number")
    return Saved(history, present, statistics, needs_mending and may_have_been_altered(history))


def read_stream(stream: BinaryIO, with_keyframes: bool = True) -> Saved:
    with refusing_damage():
        stream.seek(0)
        if stream.read(len(_HDF5_SIGNATURE)) != _HDF5_SIGNATURE:
            raise InputError(f"this is not a Microcosm Workbench run (a {SUFFIX} file)")
        with h5py.File(stream, "r") as file:
            return _read(_Reader(file), with_keyframes)


def read_run(path: PathLike, *, with_keyframes: bool = True) -> Saved:
    with within(path):
        try:
            stream = user_path(path).open("rb")
        except OSError as error:
            raise InputError(reason(error)) from error
        with stream:
            return read_stream(stream, with_keyframes)


def resumable(saved: Saved) -> Keyframe:
    """The keyframe to go on from. If the run was stored under other rules, that starts a marked branch."""
    history = saved.history
    if history.branch.rules_version == history.scenario.model.rules_version:
        return saved.present
    return history.adopt_present_rules(saved.present.state)
