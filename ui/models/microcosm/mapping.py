"""Colours the map by one formula or by one enzyme."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PySide6.QtWidgets import QToolButton

from workbench import Run
from workbench.models.microcosm.counting_engine import CountsChemistry
from workbench.sdk.declarations import Layer
from workbench.sdk.patches import Patch

from ...docks.declarations import Context
from ...kit.widgets import button, capitalised
from ...tools.viewport import Viewport
from ...view.frame import LayerChoice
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
        return CountsChemistry.of(run.engine).count_formula(self.formula, patch.sites, held=self.held)


@dataclass(frozen=True)
class EnzymeColouring:
    enzyme_type: str
    specificity: str

    @property
    def layer(self) -> Layer:
        name = f"{self.enzyme_type} {self.specificity}"
        return Layer(name, capitalised(name), f"How many of the cell's enzymes are {name}.")

    def values(self, run: Run, patch: Patch) -> NDArray[np.float32]:
        return CountsChemistry.of(run.engine).count_enzyme(self.enzyme_type, self.specificity, patch.sites)


def show_on_map(viewport: Viewport, subject: str | EnzymeColouring) -> None:
    """A formula colours the tiles by what lies there, and the cells by what they hold."""
    if isinstance(subject, str):
        viewport.colour_tiles(FormulaColouring(subject))
        viewport.colour_cells(FormulaColouring(subject, held=True))
    else:
        viewport.colour_cells(subject)


def mapped_formula(viewport: Viewport) -> str | None:
    channel = viewport.layer_choice.channel if viewport.layer_choice else None
    return channel.formula if isinstance(channel, FormulaColouring) else None


def unmap_button(context: Context) -> QToolButton:
    """It is there only while a formula or an enzyme colours the map, and brings back the colours from before."""
    viewport = context.viewport
    before: LayerChoice | None = None

    def follow_map() -> None:
        nonlocal before
        choice = viewport.layer_choice
        colourings = (choice.channel, choice.trait) if choice else ()
        is_mapping = any(isinstance(one, FormulaColouring | EnzymeColouring) for one in colourings)
        before = before if is_mapping else choice
        made.setVisible(is_mapping)

    def unmap() -> None:
        if before:
            viewport.set_layer_choice(before)

    made = button("map-marker-off-outline", "Colour the map as it was before", unmap, "Unmap")
    made.hide()
    viewport.framed.connect(follow_map)
    return made
