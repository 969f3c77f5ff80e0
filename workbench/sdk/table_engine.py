"""An engine that changes a world by reading its tables, changing those, and laying the batch out afresh."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import ClassVar, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from workbench.device.device import Device
from workbench.sdk.edit import Edit
from workbench.sdk.edit_kinds import Draft, Edits
from workbench.sdk.engine import Engine, HasCells
from workbench.sdk.excerpts import Excerpt
from workbench.sdk.fields import Values
from workbench.sdk.regions import Sites
from workbench.sdk.state import State, Table

Memory = TypeVar("Memory")

_LARGEST_EXCERPT = 1 / 8
"""As a share of the tiles. Each item of an excerpt travels with its index, so a larger one would save nothing."""


class TableEngine(Engine, Generic[Memory]):
    """An engine whose edits are plain functions of the world's tables. It suits all but the largest states.

    A subclass sets `edits`, and gives `lay_out`, `read_tables`, `step`, `statistics` and `channel`. `Memory` is
    whatever `lay_out` returns, usually a `DeviceWorlds`. Always reach it through `memory`, as an edit may replace it.
    """

    edits: ClassVar[Edits]
    """The same object as the model's `edits`."""

    def __init__(self, device: Device, states: Sequence[State]) -> None:
        self.device, self._tick = device, states[0].tick
        self.width: int = states[0].parameters["width"]
        self.height: int = states[0].parameters["height"]
        self.headers = [replace(state, tables={}) for state in states]
        self._changed: dict[int, dict[str, Table]] = {}
        """The tables of worlds that the device does not have yet, so that many edits cost one lay-out."""
        self._memory = self.lay_out(states)

    @abstractmethod
    def lay_out(self, states: Sequence[State]) -> Memory:
        """Puts these states on `self.device`. It is called at first, and again after edits or new parameters."""

    @abstractmethod
    def read_tables(self, memory: Memory, world: int) -> dict[str, Table]:
        """The tables of one world as they now are on the device, in new arrays of the declared types."""

    def adapt(self, tables: dict[str, Table], old: Values, new: Values) -> None:
        """Makes a copy of a world's tables fit new parameters, or raises InputError."""

    def excerpt(self, memory: Memory, world: int, sites: Sites) -> Excerpt | None:
        """What an edit of these sites needs of the tables. Without it, even a small edit reads and lays out all."""
        return None

    @property
    def tick(self) -> int:
        return self._tick

    @property
    def memory(self) -> Memory:
        """What is on the device, with every edit so far."""
        if self._changed:
            self.lay_out_afresh()
        return self._memory

    def lay_out_afresh(self) -> None:
        """Reads every world back and lays the batch out again, such as to give it more room."""
        states = [replace(one, tick=self.tick, tables=self.tables(world)) for world, one in enumerate(self.headers)]
        # The device may not hold the batch twice. If it refuses the new lay-out, the tables are still here.
        self._changed = {world: dict(state.tables) for world, state in enumerate(states)}
        vars(self).pop("_memory", None)
        self._memory = self.lay_out(states)
        self._changed = {}

    def tables(self, world: int) -> dict[str, Table]:
        if world not in self._changed:
            return self.read_tables(self._memory, world)
        return {
            name: {key: column.copy() for key, column in table.items()} for name, table in self._changed[world].items()
        }

    def _change(self, world: int, change: Callable[[dict[str, Table]], object]) -> None:
        change(tables := self.tables(world))
        self._changed[world] = tables

    def configure(self, world: int, seed: str, parameters: Values) -> None:
        old = self.headers[world]
        if (seed, parameters) != (old.seed, old.parameters):
            self._change(world, lambda tables: self.adapt(tables, old.parameters, parameters))
            self.headers[world] = replace(old, seed=seed, parameters=parameters)

    def apply(self, world: int, edit: Edit, number: int) -> None:
        header, editor, sites = self.headers[world], self.edits.editors[edit.kind], edit.sites
        assert sites is not None

        def make(tables: dict[str, Table], tiles: Sites | None = None) -> None:
            editor(Draft(tables, sites, header.seed, header.parameters, self.tick, number, tiles), **edit.arguments)

        is_small = len(sites) <= _LARGEST_EXCERPT * self.width * self.height
        if is_small and world not in self._changed and (excerpt := self.excerpt(self._memory, world, sites)):
            make(excerpt.tables, excerpt.tiles)
            if excerpt.write_back():
                return
        self._change(world, make)


class TickByTickEngine(TableEngine[Memory]):
    """A TableEngine that launches the same kernels in every tick. It needs `run_tick` in place of `step`."""

    @abstractmethod
    def run_tick(self, memory: Memory, tick: int) -> None:
        """Launches the kernels that bring every world to this tick. It need not wait for them."""

    def step(self, ticks: int) -> None:
        memory = self.memory
        for tick in range(self._tick + 1, self._tick + ticks + 1):
            self.run_tick(memory, tick)
        self._tick += ticks
        self.device.finish()


class TableEngineWithCells(TableEngine[Memory], HasCells):
    """A TableEngine whose worlds hold cells. It needs only `cells`, from which it works out the rest."""

    def trait_map(self, world: int, name: str) -> NDArray[np.float32]:
        cells, values = self.cells(world, [name]), np.full((self.height, self.width), np.nan, np.float32)
        values.ravel()[cells["tile"]] = cells[name]
        return values

    def locate(self, world: int, ids: NDArray[np.int64]) -> NDArray[np.int32]:
        cells = self.cells(world, ["id"])
        alive = np.flatnonzero(np.isin(cells["id"], ids))
        order = np.argsort(ids)
        sites = np.full(len(ids), -1, np.int32)
        sites[order[np.searchsorted(ids, cells["id"][alive], sorter=order)]] = cells["tile"][alive]
        return sites
