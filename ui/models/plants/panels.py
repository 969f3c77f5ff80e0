"""What plants add to the window."""

from ...docks.declarations import ActionSpec, Menu, PanelSpec, Place
from .plant import PlantPanel

PANELS = (PanelSpec("plant", "Plant", PlantPanel, Place.LOWER_RIGHT),)

ACTIONS = (
    ActionSpec(
        "new-plant",
        "New &Plant…",
        lambda context: context.panel("plant", PlantPanel).start_new(),
        Menu.EDIT,
        shortcut="Ctrl+Shift+N",
        icon="sprout-outline",
        starts_group=True,
    ),
    ActionSpec(
        "edit-plant",
        "&Edit This Plant…",
        lambda context: context.panel("plant", PlantPanel).edit_inspected(),
        Menu.EDIT,
        shortcut="Ctrl+E",
        icon="pencil-outline",
    ),
)
