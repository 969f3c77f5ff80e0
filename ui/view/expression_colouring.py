"""Colours the cells by an expression, or the tiles in a model that has no cells."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench import Run
from workbench.sdk.declarations import Layer
from workbench.sdk.patches import Patch

_GREATEST = 1e30
"""Well within a float32, and short of what stands for no cell."""


@dataclass(frozen=True)
class ExpressionColouring:
    expression: str
    """It has been checked."""

    @property
    def layer(self) -> Layer:
        return Layer(f"= {self.expression}", self.expression, "An expression. Where it is blank, nothing is drawn.")

    def cell_values(self, run: Run) -> NDArray[np.float32]:
        return np.clip(run.measure_cells(self.expression), -_GREATEST, _GREATEST).astype(np.float32)

    def values(self, run: Run, patch: Patch) -> NDArray[np.float32]:
        values = self.cell_values(run)
        return patch.of_cells(run.cell_columns([])["tile"], values) if run.model.cells else patch.of(values)
