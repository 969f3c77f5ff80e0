"""What the atoms add to the window."""

from ...docks.declarations import PanelSpec, Place
from .experiment import ExperimentPanel
from .reactions import ReactionsPanel

PANELS = (
    PanelSpec("reactions", "Reactions", ReactionsPanel, Place.LOWER_RIGHT),
    PanelSpec("experiment", "Experiment", ExperimentPanel, Place.LOWER_RIGHT),
)
