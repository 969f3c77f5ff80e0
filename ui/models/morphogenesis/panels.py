"""What morphogenesis adds to the window."""

from ...docks.declarations import PanelSpec, Place
from .genome import GenomePanel

PANELS = (PanelSpec("genome", "Genome", GenomePanel, Place.LOWER_RIGHT),)
