"""The entries of the Analysis menu."""

from PySide6.QtWidgets import QWidget

from ..docks.assay import AssayPanel, can_hold_contests
from ..docks.declarations import ActionSpec, Context, Menu
from ..docks.descent import DescentPanel, has_heredity
from ..docks.measures_dialog import ask_for_measures
from ..docks.sweep import SweepPanel
from .shell import has_family_tree


def _show_family_tree(context: Context) -> None:
    context.show_panel("tree")
    context.show_panel("muller")


def _show_console(context: Context) -> None:
    context.show_panel("console")
    context.panel("console", QWidget).setFocus()


ANALYSIS_ACTIONS = (
    ActionSpec("console", "Python Conso&le", _show_console, Menu.ANALYSIS, shortcut="Ctrl+J"),
    ActionSpec("family-tree", "Family &Tree", _show_family_tree, Menu.ANALYSIS, enabled=has_family_tree),
    ActionSpec(
        "descent",
        "Line of &Descent",
        lambda context: context.panel("descent", DescentPanel).trace_inspected(),
        Menu.ANALYSIS,
        enabled=lambda status: has_heredity(status.model),
    ),
    ActionSpec(
        "knock-out-each",
        "&Knock Out Each Part…",
        lambda context: context.panel("descent", DescentPanel).ask_to_knock_out(),
        Menu.ANALYSIS,
        enabled=lambda status: has_heredity(status.model),
    ),
    ActionSpec(
        "contest",
        "&Contest of Two Specimens…",
        lambda context: context.panel("assay", AssayPanel).ask_for_contest(),
        Menu.ANALYSIS,
        enabled=lambda status: can_hold_contests(status.model),
    ),
    ActionSpec(
        "measures",
        "M&easures…",
        lambda context: ask_for_measures(context.window, context.session),
        Menu.ANALYSIS,
        tip="Define numbers of your own, to be sampled with the statistics",
        starts_group=True,
    ),
    ActionSpec(
        "new-sweep",
        "&New Sweep…",
        lambda context: context.panel("sweep", SweepPanel).ask_for_plan(),
        Menu.ANALYSIS,
    ),
    ActionSpec(
        "run-plan",
        "&Run a Plan File…",
        lambda context: context.panel("sweep", SweepPanel).ask_for_plan_file(),
        Menu.ANALYSIS,
        needs_world=False,
    ),
    ActionSpec(
        "open-sweep",
        "&Open a Sweep…",
        lambda context: context.panel("sweep", SweepPanel).ask_for_folder(),
        Menu.ANALYSIS,
        needs_world=False,
    ),
    ActionSpec(
        "food-web",
        "&Food Web",
        lambda context: context.show_panel("food-web"),
        Menu.ANALYSIS,
        enabled=lambda status: bool(status.model.flow_tables),
        starts_group=True,
    ),
)
