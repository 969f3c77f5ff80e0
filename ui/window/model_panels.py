"""The only place in the window that knows which panels the models bring."""

from collections.abc import Callable
from dataclasses import dataclass

from ..documents.documents import Documents
from ..kit.session import Panel, Session
from ..models.atoms.experiment import ExperimentPanel
from ..models.atoms.reactions import ReactionsPanel
from ..models.morphogenesis.genome import GenomePanel
from ..models.pair_rules.neighbours import NeighboursPanel
from ..models.pair_rules.rule import RulePanel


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
