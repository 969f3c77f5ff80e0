"""Colourings by one formula or by one enzyme. They need no Qt, so that a film can have them too."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench import Run
from workbench.models.microcosm.formulas import atoms_of
from workbench.models.microcosm.tables import ENZYME_FIELDS, ENZYME_TYPES
from workbench.runs.patches import enzyme_at, formula_at
from workbench.sdk.declarations import Layer
from workbench.sdk.patches import Patch

from ...view.colouring import Colouring
from .emblems import with_subscripts


@dataclass(frozen=True)
class FormulaColouring:
    formula: str
    held: bool = False

    @property
    def layer(self) -> Layer:
        where, words = ("held", "inside the cell") if self.held else ("lying", "lying on the tile")
        label = with_subscripts(self.formula)
        return Layer(f"{self.formula} {where}", f"{label} {where}", f"The molecules of {label} {words}.")

    def values(self, run: Run, patch: Patch) -> NDArray[np.float32]:
        return formula_at(run, self.formula, patch, held=self.held)


@dataclass(frozen=True)
class EnzymeColouring:
    enzyme_type: str
    specificity: str

    @property
    def layer(self) -> Layer:
        name = f"{self.enzyme_type} {self.specificity}"
        label = f"{self.enzyme_type.capitalize()} {self.specificity}"
        return Layer(name, label, f"How many of the cell's enzymes are {name}.")

    def values(self, run: Run, patch: Patch) -> NDArray[np.float32]:
        return enzyme_at(run, self.enzyme_type, self.specificity, patch)


def colouring_named(name: str, *, of_cells: bool) -> Colouring | None:
    """The one whose layer has this name, such as "A2B lying", "A2B held" or "anabolase AB"."""
    first, _, second = name.partition(" ")
    if second == ("held" if of_cells else "lying"):
        atoms_of(first)
        return FormulaColouring(first, held=of_cells)
    if of_cells and first in ENZYME_TYPES:
        return EnzymeColouring(first, ENZYME_FIELDS["specificity"].parse(second))
    return None
