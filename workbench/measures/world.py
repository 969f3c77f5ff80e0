"""One world of an engine, to be read and not changed."""

from __future__ import annotations

import copy
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from workbench.errors import unknown
from workbench.sdk.declarations import Statistics, layer_named
from workbench.sdk.engine import Engine, HasCells
from workbench.sdk.fields import Values
from workbench.sdk.model import Model
from workbench.sdk.state import State, Table, blank_table, decode_table


def presented_table(model: Model, name: str, state: State) -> Table:
    columns = model.tables_of([name])[name]
    stored = state.tables.get(name) or blank_table(columns, 0)
    decoded = decode_table(columns, {column: stored[column] for column in columns})
    return model.present_table(name, decoded, state)


class World:
    """What a measure's function is handed. It reads as a `Run` does, and is true only until the world moves on."""

    def __init__(
        self, model: Model, engine: Engine, place: int, header: State, statistics: Callable[[], Statistics]
    ) -> None:
        """`place` is the world's in the engine's batch, and `header` its state without the tables."""
        self.model, self._engine, self._place = model, engine, place
        self._header, self._statistics = header, statistics

    @property
    def tick(self) -> int:
        return self._header.tick

    @property
    def seed(self) -> str:
        return self._header.seed

    @cached_property
    def parameters(self) -> Values:
        return copy.deepcopy(self._header.parameters)

    def statistics(self) -> Statistics:
        """The model's own."""
        return self._statistics()

    def channel(self, name: str) -> NDArray[np.float32]:
        channel = layer_named("channel", self.model.channels(self._header.parameters), name)
        return self._engine.channel(self._place, channel.name)

    def trait_map(self, name: str) -> NDArray[np.float32]:
        trait = layer_named("trait", self.model.traits(self._header.parameters), name)
        return HasCells.of(self._engine).trait_map(self._place, trait.name)

    def cell_columns(self, names: Sequence[str] | None = None) -> Table:
        if isinstance(self._engine, HasCells):
            return self._engine.cells(self._place, names)
        return {name: np.empty(0, np.int64) for name in ("tile", "id")}

    def cells(self) -> Table:
        cells, parameters = self.cell_columns(), self._header.parameters
        y, x = np.divmod(cells["tile"], parameters["width"])  # a free disc has its own
        return {"id": cells["id"], "x": x, "y": y} | self.model.present_cells(cells, parameters)

    def state(self) -> State:
        return replace(self._header, tables=self._engine.tables(self._place))

    def table(self, name: str) -> Table:
        if name not in (declared := self.model.tables_of(self.model.optional_tables)):
            raise unknown("table", name, declared)
        tables = self._engine.tables_for(self._place, name)
        return presented_table(self.model, name, replace(self._header, tables=tables))

    def digest(self) -> str:
        return self.state().digest()
