"""How panels and actions are declared. The window's own and a model's are declared alike.

A model lists its own as `PANELS` and `ACTIONS` in the module `panels` of its `Home.interface`. Either may be left out.
They are offered only while a world of that model is open, and their ids need only differ from one another.
"""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from enum import Enum, auto
from typing import Protocol, TypeVar

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QWidget

from workbench.sdk.model import Model

from ..documents.documents import Documents
from ..kit.session import Session
from ..session.open_run import Status
from ..tools.viewport import Viewport

_Widget = TypeVar("_Widget", bound=QWidget)


class Context(Protocol):
    """What the window lends to a panel as it is made, and to an action as it is performed."""

    @property
    def window(self) -> QWidget:
        """The main window, to be the parent of a dialog."""

    @property
    def session(self) -> Session:
        """The way to the open run: `session.status` describes it, and `session.do` works on it."""

    @property
    def documents(self) -> Documents:
        """Opens, restarts and saves runs, with a prompt before unsaved work is lost."""

    @property
    def viewport(self) -> Viewport:
        """The view of the world."""

    def panel(self, id: str, kind: type[_Widget]) -> _Widget:
        """Another panel, which must be of this class. The id is one of the model's own, or else a shared panel's."""

    def show_panel(self, id: str) -> None:
        """Opens that panel if it was closed, and brings its tab to the front."""

    def panels_in_front(self) -> list[str]:
        """The ids of the panels that can be seen."""

    def for_model(self, model: Model) -> "Context":
        """The one that this model's own panels are lent, which knows their ids."""


class Place(Enum):
    """Where a panel stands until the user moves it. Those in one place are tabs, with a model's own in front."""

    UPPER_LEFT = auto()
    LOWER_LEFT = auto()
    UPPER_RIGHT = auto()
    LOWER_RIGHT = auto()
    BOTTOM = auto()
    """A panel here is closed until the user or `Context.show_panel` opens it."""


@dataclass(frozen=True)
class PanelSpec:
    """A panel in a dock of its own, as in `PanelSpec("grains", "Grains", GrainsPanel)`."""

    id: str
    """What code and stored layouts call it. It never changes."""
    title: str
    """What its tab and the Panels menu say."""
    make: Callable[[Context], QWidget]
    """Called once, as the window opens. It is usually a subclass of `ModelPanel`."""
    place: Place = Place.UPPER_RIGHT
    _: KW_ONLY
    offered: Callable[[Model], bool] = lambda _: True
    """Whether it has anything to show of a model. If not, its dock is put away and it is asked for nothing."""
    closed: bool = False
    """Whether it is closed until the user or `Context.show_panel` opens it."""
    short: bool = False
    """Whether, along the bottom, it opens with only the height that it needs."""
    title_for: Callable[[Model], str] | None = None
    """Its title while it is offered, if that depends on the model."""


class Menu(Enum):
    """The menus in their order. Each value is the titles that lead to it, with & before the letter for Alt."""

    FILE = ("&File",)
    EXPORT = ("&File", "&Export")
    EDIT = ("&Edit",)
    RUN = ("&Run",)
    VIEW = ("&View",)
    THEME = ("&View", "&Theme")
    ANALYSIS = ("&Analysis",)
    VIDEO = ("Vide&o",)
    PANELS = ("&Panels",)
    HELP = ("&Help",)
    LESSONS = ("&Help", "L&essons")


@dataclass(frozen=True)
class Choice:
    """Makes an action one of several, of which one is ticked."""

    among: str | None
    """The same for all of them. With None the action is a switch of its own."""
    is_chosen: Callable[[Context], bool]


@dataclass(frozen=True)
class ActionSpec:
    """An entry in a menu, as in `ActionSpec("level", "&Level the Pile", level, Menu.EDIT, shortcut="Ctrl+Shift+L")`."""

    id: str
    """What code calls it."""
    title: str
    """What its menu says, with & before the letter for Alt, and … at the end if it asks before it acts."""
    perform: Callable[[Context], object]
    """Called on the window's thread. The message of a WorkbenchError that it raises is shown in the banner."""
    menu: Menu = Menu.EDIT
    _: KW_ONLY
    shortcut: str = ""
    """Such as "Ctrl+G", with spaces between several. A model cannot take one that the window uses."""
    enabled: Callable[[Status], bool] = lambda _: True
    """Whether it can be used now. It is asked after every change to the world, so it must be quick."""
    needs_world: bool = True
    """Whether it is disabled until the first world is open."""
    offered: Callable[[Model], bool] = lambda _: True
    """Whether its menu lists it at all while a world of this model is open."""
    icon: str = ""
    """The name of a Material Design icon, such as "undo"."""
    tip: str = ""
    """Its tooltip, if the title does not say enough."""
    starts_group: bool = False
    """Whether a line parts it from the entries above."""
    live_title: Callable[[Status], str] | None = None
    """Its title while a world is open, if that depends on the world."""
    live_icon: Callable[[Status], QIcon] | None = None
    """The same for its icon."""
    choice: Choice | None = None
    confirms_typing: bool = True
    """Whether a value that is being typed is entered first."""
