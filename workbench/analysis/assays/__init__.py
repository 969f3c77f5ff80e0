"""What a change does to some cells: reseeded forks of a run, each paired with a control on the same seed."""

from workbench.analysis.assays.forks import PAIRS, TICKS
from workbench.analysis.assays.groups import Group
from workbench.analysis.assays.outcomes import Outcome
from workbench.analysis.assays.ranking import Ranking
from workbench.analysis.assays.screens import Screen, knock_out_each, revert_each
from workbench.analysis.assays.single import FOUNDERS, Assay, contest, knockout

__all__ = [
    "FOUNDERS",
    "PAIRS",
    "TICKS",
    "Assay",
    "Group",
    "Outcome",
    "Ranking",
    "Screen",
    "contest",
    "knock_out_each",
    "knockout",
    "revert_each",
]
