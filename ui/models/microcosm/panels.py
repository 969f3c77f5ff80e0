"""What Microcosm adds to the window."""

from ...docks.declarations import ActionSpec, Menu, PanelSpec, Place
from .metabolism import MetabolismPanel
from .molecules import MoleculesPanel

PANELS = (
    PanelSpec("metabolism", "Metabolism", MetabolismPanel, Place.BOTTOM),
    PanelSpec("molecules", "Molecules", MoleculesPanel, Place.BOTTOM),
)

ACTIONS = (
    ActionSpec(
        "metabolism",
        "Meta&bolism: What They Eat",
        lambda context: context.show_panel("metabolism"),
        Menu.ANALYSIS,
    ),
    ActionSpec("molecules", "Molec&ules", lambda context: context.show_panel("molecules"), Menu.ANALYSIS),
)
