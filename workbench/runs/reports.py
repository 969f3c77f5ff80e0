"""The notices and events that wait for a run's user. They outlast the engine, which a seek replaces."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from workbench.device.device import device_errors
from workbench.errors import DeviceError, InputError, quoted
from workbench.runs.batch import Batch
from workbench.sdk.columns import ID
from workbench.sdk.engine import ReportsEvents
from workbench.sdk.fields import Switch
from workbench.sdk.state import Columns, Table, decode_table, joined

_LIVES = Switch("lives", False, "")


class Reports:
    def __init__(self, declared_events: Mapping[str, Columns]) -> None:
        self._declared_events = declared_events
        self._notices: list[str] = []
        self._told: set[str] = set()
        self._events: list[dict[str, Table]] = []
        self._lives = False
        self._watched: tuple[int, ...] = ()
        self.needs_every_tick = False
        """Whether a jump to a later keyframe would miss events that were asked for."""

    @device_errors()
    def listen(self, batch: Batch, lives: object, watched: object, every_tick: bool) -> None:
        if not isinstance(watched, Iterable) or isinstance(watched, str):
            raise InputError(f"watched is a list of cells' ids, not {quoted(watched)}")
        wants_lives, ids = _LIVES.parse(lives), tuple(map(ID.parse, watched))
        if wants_lives or ids or self._declared_events:
            ReportsEvents.of(batch.engine).listen(lives=wants_lives, watched=ids)
        self._lives, self._watched = wants_lives, ids
        self.needs_every_tick = every_tick and bool(wants_lives or ids)

    @device_errors()
    def go_on_listening(self, batch: Batch) -> None:
        if isinstance(batch.engine, ReportsEvents):
            batch.engine.listen(lives=self._lives, watched=self._watched)

    def collect_notices(self, batch: Batch) -> None:
        self._notices += [notice for notice in dict.fromkeys(batch.notices) if notice not in self._told]
        self._told.update(batch.notices)
        batch.notices.clear()

    def collect_events(self, batch: Batch) -> None:
        with suppress(DeviceError):  # A closed batch has none.
            if isinstance(batch.engine, ReportsEvents):
                self._events.append(batch.engine.take_events())

    def drop_events(self) -> None:
        self._events = []

    def take_notices(self, batch: Batch) -> list[str]:
        self.collect_notices(batch)
        notices, self._notices = self._notices, []
        return notices

    def take_events(self, batch: Batch) -> dict[str, Table]:
        collected = self._events
        if isinstance(batch.engine, ReportsEvents):
            collected.append(batch.engine.take_events())
        self.drop_events()
        return {
            name: decode_table(columns, joined(*(events[name] for events in collected)))
            for name, columns in self._declared_events.items()
        }
