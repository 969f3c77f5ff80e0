"""The button that ends a colouring of the map which a panel of chemistry has made."""

from PySide6.QtWidgets import QToolButton

from ..kit.widgets import button
from ..view.expression_colouring import ExpressionColouring
from ..view.frame import LayerChoice
from .declarations import Context


def unmap_button(context: Context) -> QToolButton:
    """It is there only while a model's panel colours the map, as by a formula, and brings back the earlier colours."""
    viewport = context.viewport
    before: LayerChoice | None = None

    def follow_map() -> None:
        nonlocal before
        choice = viewport.layer_choice
        colourings = (choice.channel, choice.trait) if choice else ()
        is_mapping = not all(isinstance(one, str | ExpressionColouring | None) for one in colourings)
        before = before if is_mapping else choice
        made.setVisible(is_mapping)

    def unmap() -> None:
        if before:
            viewport.set_layer_choice(before)

    made = button("map-marker-off-outline", "Colour the map as it was before", unmap, "Unmap")
    made.hide()
    viewport.framed.connect(follow_map)
    return made
