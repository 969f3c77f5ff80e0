"""What the pair rules add to the window."""

from ...docks.declarations import PanelSpec, Place
from .neighbours import NeighboursPanel
from .rule import RulePanel

PANELS = (
    PanelSpec("rule", "Rule", RulePanel, Place.LOWER_RIGHT),
    PanelSpec("neighbours", "Neighbours", NeighboursPanel, Place.LOWER_RIGHT),
)
