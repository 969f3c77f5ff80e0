"""What the shared actions have in common: the window that they work on, and their conditions."""

from typing import Protocol

from ..docks.overview import Welcome
from ..kit.session import Session
from ..session.open_run import Status
from .devices import DeviceDialog
from .help import Manual
from .layout import Layout
from .timeline import Timeline
from .toolbar import Toolbar


class Shell(Protocol):
    """What the shared actions need of the main window, beyond the Context that every action gets."""

    session: Session
    toolbar: Toolbar
    timeline: Timeline
    docks: Layout
    welcome: Welcome
    device_dialog: DeviceDialog

    def escape(self) -> None: ...

    def toggle_full_screen(self) -> None: ...

    def manual(self) -> Manual: ...

    def explain_model(self) -> None: ...

    def show_log(self) -> None: ...

    def copy_diagnostics(self) -> None: ...

    def about(self) -> None: ...


def has_cells(status: Status) -> bool:
    return status.model.cells is not None


def has_family_tree(status: Status) -> bool:
    return status.model.genealogy is not None


def menu_text(text: str) -> str:
    """A menu would take an & for the mark before a letter for Alt."""
    return text.replace("&", "&&")
