"""What can be read of a run's world as it stands, with no need of its history."""

from __future__ import annotations

import copy
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.device.device import device_errors
from workbench.measures.expressions import checked_expression, for_each_cell, number_of
from workbench.measures.sources import Living
from workbench.runs.batch import Batch
from workbench.runs.closing import Closable
from workbench.runs.describing import plain_description
from workbench.runs.specimens import specimen_in
from workbench.runs.verification.choosing import DeviceChoice as DeviceChoice
from workbench.sdk.declarations import Layer, Statistics, layer_named
from workbench.sdk.engine import DescribesSites, DrawsFigures, Engine, HasCells
from workbench.sdk.fields import Values, Whole
from workbench.sdk.figures import Discs, Stems
from workbench.sdk.flows import HasFormulas
from workbench.sdk.inspection import Description
from workbench.sdk.model import Model
from workbench.sdk.state import State, Table


class Present(Closable):
    """The part of a `Run` that reads the one world of a batch."""

    @property
    @abstractmethod
    def _batch(self) -> Batch: ...

    @property
    def model(self) -> Model:
        return self._batch.model

    @property
    def engine(self) -> Engine:
        """The engine, in which this run is world 0. Seeking replaces it."""
        return self._batch.engine

    @property
    def tick(self) -> int:
        return self._batch.tick

    @property
    def seed(self) -> str:
        return self._batch.headers[0].seed

    @property
    def parameters(self) -> Values:
        """A copy, to change and give to `set`."""
        return copy.deepcopy(self._batch.headers[0].parameters)

    @property
    def channels(self) -> Sequence[Layer]:
        return self.model.channels(self._batch.headers[0].parameters)

    @property
    def traits(self) -> Sequence[Layer]:
        return self.model.traits(self._batch.headers[0].parameters)

    def statistics(self) -> Statistics:
        return self._batch.statistics()[0]

    @device_errors()
    def channel(self, name: str) -> NDArray[np.float32]:
        """A value for each tile, indexed [y, x]."""
        return self.engine.channel(0, layer_named("channel", self.channels, name).name)

    @device_errors()
    def trait_map(self, name: str) -> NDArray[np.float32]:
        """A trait of the cell on each tile, indexed [y, x], and NaN where there is none."""
        trait = layer_named("trait", self.traits, name)
        return HasCells.of(self.engine).trait_map(0, trait.name)

    @device_errors()
    def cells(self) -> Table:
        """A row for each living cell: its place, identity, traits and genes."""
        return self._batch.world(0).cells()

    @device_errors()
    def cell_columns(self, names: Sequence[str] | None = None) -> Table:
        """The `tile` and only these columns of `cells`, which is quicker. A category is given as its number."""
        return self._batch.world(0).cell_columns(names)

    @device_errors()
    def locate(self, ids: NDArray[np.int64]) -> NDArray[np.int32]:
        """The tile of each of these distinct cells, or -1 for one that is not alive."""
        return self.engine.locate(0, ids) if isinstance(self.engine, HasCells) else np.full(len(ids), -1, np.int32)

    @device_errors()
    def describe(self, site: int, cell: int | None = None) -> Description:
        """What the inspector shows of a tile, and of the cell with this id on it where it can hold several."""
        parameters = self._batch.headers[0].parameters
        site = Whole("site", None, "", 0, parameters["width"] * parameters["height"] - 1).parse(site)
        if isinstance(self.engine, DescribesSites):
            return self.engine.describe(0, site, cell)
        return plain_description(self.model, parameters, self.engine, site, cell)

    @device_errors()
    def specimen(self, cell: int | Iterable[int]) -> dict[str, Any]:
        """The living cell with this id, as data that an edit can place and a contest can take.

        For an atom it is the whole molecule with its rules, and several ids give several molecules.
        """
        return specimen_in(self.model, self.engine, self.state, cell)

    @device_errors()
    def figures(self) -> Stems | Discs | None:
        """The shapes to draw the cells with, if they are not plain discs on their tiles."""
        return self.engine.figures(0) if isinstance(self.engine, DrawsFigures) else None

    def state(self) -> State:
        """All that the world's future depends on, as the integers that a file holds."""
        return self._batch.state(0)

    @device_errors()
    def table(self, name: str) -> Table:
        """One of the state's tables, such as `cells`, as columns in real units."""
        return self._batch.world(0).table(name)

    @device_errors()
    def measure(self, expression: str) -> float | None:
        """The present value of an expression, such as "mean(enzymes.enval_sigma)"."""
        return number_of(self._checked(expression), Living(self._batch.world(0)))

    @device_errors()
    def measure_cells(self, expression: str) -> NDArray[np.float64]:
        """An expression's value for each row of `cells`, or for each tile of a model that has no cells."""
        return for_each_cell(self._checked(expression, per_cell=True), self._batch.world(0))

    def _checked(self, expression: str, *, per_cell: bool = False) -> str:
        return checked_expression(expression, self.model, [self._batch.headers[0].parameters], per_cell=per_cell)

    @device_errors()
    def formula_map(self, formula: str) -> NDArray[np.float32]:
        """The molecules with a formula such as "A2B" on each tile and in its cell, indexed [y, x]."""
        width, height = self.parameters["width"], self.parameters["height"]
        engine, sites = HasFormulas.of(self.engine), np.arange(width * height).reshape(height, width)
        lying, held = (engine.count_formula(formula, sites, held=held) for held in (False, True))
        return np.asarray(lying + np.nan_to_num(held))

    def digest(self) -> str:
        return self.state().digest()

    def check_invariants(self) -> None:
        self._batch.check_invariants()
