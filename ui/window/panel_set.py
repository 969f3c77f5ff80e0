"""Makes the declared panels, and lends them and the actions what they need of the window."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from workbench import InputError
from workbench.errors import quoted, unknown
from workbench.models.registry import guarding
from workbench.sdk.model import Model

from ..docks.declarations import Context, PanelSpec, Place
from ..docks.panels import PANELS
from ..documents.documents import Documents
from ..kit.panel import Panel, PanelFeed
from ..kit.session import Session
from ..tools.viewport import Viewport
from .additions import full_id, own_panels

_Widget = TypeVar("_Widget", bound=QWidget)


@dataclass(frozen=True)
class MadePanel:
    spec: PanelSpec
    owner: Model | None
    """The model that brought it, or None for a shared panel."""
    widget: QWidget

    def suits(self, model: Model) -> bool:
        """Whether it is offered for this model, and has not failed."""
        return self.widget.suits(model) if isinstance(self.widget, Panel) else self.spec.offered(model)


class PanelSet(QObject):
    """Every panel that could be made. A plug-in's that could not is listed among the registry's problems."""

    wanted = Signal(str)
    """The panel with this id is to be brought forward."""
    broke = Signal()
    """One of them has failed, and suits no model any more."""

    def __init__(self, window: QWidget, documents: Documents, viewport: Viewport) -> None:
        super().__init__(window)
        self._shared_context = _Context(window, viewport.session, documents, viewport, self)
        declared = [*((None, spec) for spec in PANELS), *own_panels()]
        self._declared = {full_id(owner, spec.id): (owner, spec) for owner, spec in declared}
        self._made: dict[str, MadePanel] = {}
        first_feed = len(viewport.session.feeds)
        for panel_id, (owner, spec) in self._declared.items():
            if owner is None:
                self.widget(panel_id)
            else:
                with guarding(owner.name, f"panel {quoted(spec.title)}"):
                    self.widget(panel_id)
        self._silence_half_made(viewport.session, first_feed)
        self.panels = {panel_id: self._made[panel_id] for panel_id in self._declared if panel_id in self._made}
        """By id, in the order of their declarations."""

    def _silence_half_made(self, session: Session, first_feed: int) -> None:
        """A Panel joins the session as it begins to be made, and would go on being called though that failed."""
        made = [panel.widget for panel in self._made.values()]
        for panel in (feed.panel for feed in session.feeds[first_feed:] if isinstance(feed, PanelFeed)):
            if not any(widget is panel or widget.isAncestorOf(panel) for widget in made):
                panel.declare("", lambda _: False)

    def context_for(self, owner: Model | None) -> Context:
        return replace(self._shared_context, owner=owner)

    def resolve(self, owner: Model | None, own_id: str) -> str:
        """The full id of the panel that a model means: its own, or else a shared one."""
        for panel_id in (full_id(owner, own_id), own_id):
            if panel_id in self._declared:
                return panel_id
        raise unknown("panel", own_id, (spec.id for other, spec in self._declared.values() if other in (owner, None)))

    def widget(self, panel_id: str) -> QWidget:
        """It is made when it is first asked for, as one panel may need another that is declared after it."""
        if panel_id not in self._made:
            self._made[panel_id] = self._make(*self._declared[panel_id])
        return self._made[panel_id].widget

    def _make(self, owner: Model | None, spec: PanelSpec) -> MadePanel:
        if not isinstance(spec.place, Place):
            raise InputError(f"its place must be a Place, not {quoted(spec.place)}")
        if owner and spec.title_for:
            spec = replace(spec, title=spec.title_for(owner), title_for=None)
        widget = spec.make(self.context_for(owner))
        if not isinstance(widget, QWidget):
            raise InputError(f"its `make` must give a widget, not {quoted(widget)}")
        if isinstance(widget, Panel):
            name = f"the {spec.title} panel of {owner.title}" if owner else f"the {spec.title} panel"
            widget.declare(name, spec.offered)
            widget.broke.connect(self.broke)
        return MadePanel(spec, owner, widget)


@dataclass(frozen=True)
class _Context:
    window: QWidget
    session: Session
    documents: Documents
    viewport: Viewport
    panel_set: PanelSet
    owner: Model | None = None

    def panel(self, id: str, kind: type[_Widget]) -> _Widget:
        widget = self.panel_set.widget(self.panel_set.resolve(self.owner, id))
        if not isinstance(widget, kind):
            raise InputError(f"the panel {quoted(id)} is a {type(widget).__name__}, not a {kind.__name__}")
        return widget

    def show_panel(self, id: str) -> None:
        self.panel_set.wanted.emit(self.panel_set.resolve(self.owner, id))

    def panels_in_front(self) -> list[str]:
        return [panel.spec.id for panel in self.panel_set.panels.values() if not panel.widget.visibleRegion().isEmpty()]

    def for_model(self, model: Model) -> Context:
        return replace(self, owner=model)
