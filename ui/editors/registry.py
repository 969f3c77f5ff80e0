"""The only place in the window that knows which panels the models bring."""

from collections.abc import Callable
from dataclasses import dataclass

from ..window.documents import Documents
from ..window.session import Panel, Session
from .experiment import ExperimentPanel
from .genome import GenomePanel
from .neighbours import NeighboursPanel
from .reactions import ReactionsPanel
from .rule import RulePanel


@dataclass(frozen=True)
class OwnPanel:
    make: Callable[[Session, Documents], Panel]
    beside: str
    """The shared panel that it is tabbed with at first."""


OWN_PANELS = {
    "Rule": OwnPanel(RulePanel, "Pause on"),
    "Neighbours": OwnPanel(NeighboursPanel, "Inspector"),
    "Genome": OwnPanel(GenomePanel, "Pause on"),
    "Reactions": OwnPanel(ReactionsPanel, "Pause on"),
    "Experiment": OwnPanel(ExperimentPanel, "Time series"),
}
