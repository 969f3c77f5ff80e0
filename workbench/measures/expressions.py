"""The two uses of an expression: one number for a world, or one for each of its cells."""

from collections.abc import Sequence

import numpy as np

from workbench.measures.evaluating import Evaluator
from workbench.measures.reductions import Numbers
from workbench.measures.sources import CELLS, TILES, Declared, Living
from workbench.measures.syntax import parse, tidied
from workbench.measures.world import World
from workbench.sdk.fields import Values
from workbench.sdk.model import Model


def _individuals(model: Model) -> str:
    return CELLS if model.cells else TILES


def checked_expression(text: object, model: Model, worlds: Sequence[Values], *, per_cell: bool = False) -> str:
    """In its standard form. Raises InputError unless it has a meaning for worlds with these parameters."""
    line = tidied(text)
    Evaluator(Declared(model, worlds), _individuals(model) if per_cell else None).result(parse(line))
    return line


def number_of(expression: str, source: Living) -> float | None:
    """Of an expression that has been checked."""
    number = Evaluator(source).result(parse(expression)).item()
    return None if np.isnan(number) else number + 0.0  # which turns −0 into 0


def for_each_cell(expression: str, world: World) -> Numbers:
    """A number for each row of `cells`, or for each tile if the model has no cells. It must have been checked."""
    return Evaluator(Living(world), _individuals(world.model)).result(parse(expression))
