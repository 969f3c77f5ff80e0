"""A film keeps a colouring as its layer's name. This finds it again."""

from workbench import InputError, Run
from workbench.errors import unknown
from workbench.measures.expressions import checked_expression
from workbench.models.registry import interface_module
from workbench.sdk.fields import Values

from ..view.colouring import Colouring
from ..view.expression_colouring import ExpressionColouring


def name_of(colouring: str | Colouring) -> str:
    return colouring if isinstance(colouring, str) else colouring.layer.name


def colouring_named(run: Run, parameters: Values, name: str, *, of_cells: bool) -> str | Colouring:
    """One of the layers of a world with these parameters, an expression after =, or one that the model's panels add."""
    model = run.model
    if of_cells and model.cells is None:
        raise InputError(f"colour is for cells, and the model {model.name} has none")
    layers = [layer.name for layer in (model.traits if of_cells else model.channels)(parameters)]
    if name in layers:
        return name
    if name.startswith("="):
        if model.cells and not of_cells:
            raise InputError("an expression colours the cells, so give it as `colour`")
        return ExpressionColouring(checked_expression(name[1:], model, [parameters], per_cell=True))
    module = interface_module(model, "colourings")
    own: Colouring | None = module.colouring_named(name, of_cells=of_cells) if module else None
    if own is None:
        raise unknown("trait" if of_cells else "channel", name, layers)
    return own
