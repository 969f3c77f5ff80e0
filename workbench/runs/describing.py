"""What the inspector shows of a model that does not describe its sites itself: their channels and traits."""

import numpy as np

from workbench.sdk.declarations import Layer
from workbench.sdk.engine import Engine, HasCells
from workbench.sdk.fields import Values
from workbench.sdk.inspection import Description, Node
from workbench.sdk.model import Model


def _node(layer: Layer, value: float) -> Node:
    is_named = 0 <= value < len(layer.categories)
    return Node(layer.label, layer.categories[int(value)] if is_named else value, layer.help)


def plain_description(model: Model, parameters: Values, engine: Engine, site: int, cell: int | None) -> Description:
    """Of world 0's site, and of this cell on it, or else of the first."""
    y, x = divmod(site, parameters["width"])
    nodes = [Node("tile", f"{x}, {y}")]
    nodes += [_node(layer, engine.channel(0, layer.name)[y, x].item()) for layer in model.channels(parameters)]
    if not isinstance(engine, HasCells):
        return Description(nodes)
    traits = model.traits(parameters)
    cells = engine.cells(0, ["id", *(trait.name for trait in traits)])
    here = np.flatnonzero(cells["tile"] == site).tolist()
    if not here:
        return Description(nodes)
    row = next((row for row in here if cells["id"][row] == cell), here[0])
    nodes += [_node(trait, cells[trait.name][row].item()) for trait in traits]
    return Description(nodes, int(cells["id"][row]))
