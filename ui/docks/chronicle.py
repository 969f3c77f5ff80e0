"""What has happened in the run. A click on an event goes to its time and place."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush
from PySide6.QtWidgets import QCheckBox, QHeaderView, QTreeWidget, QTreeWidgetItem

from workbench.analysis.chronicle import EDIT, Event
from workbench.analysis.places import Place, visit
from workbench.tabular import write_csv

from ..kit.panel import Panel
from ..kit.widgets import ShrinkingLabel, ask_path, button, column, icon, row, tooltip
from ..session.open_run import REPLAY_SECONDS, OpenRun, Status
from ..view.camera import Camera
from .declarations import Context

_ICONS = {
    "start": "flag-outline",
    EDIT: "pencil-outline",
    "first": "star-outline",
    "growth": "trending-up",
    "recovery": "trending-up",
    "crash": "trending-down",
    "sweep": "crown-outline",
    "extinction": "skull-outline",
}
_OTHER_ICON = "circle-small"
_ROWS_AROUND_A_PLACE = 12
"""The view shows at least this many on each side."""


class Story(NamedTuple):
    events: list[Event]
    done: float
    """The share of the missing samples that have been recovered."""
    tick: int


def _read(open_run: OpenRun) -> Story:
    return Story(*open_run.chronicler.read(REPLAY_SECONDS), open_run.run.tick)


def _aimed_at(camera: Camera, place: Place | None) -> Camera:
    """It shows the whole world for an event that has no place, or that is spread all over."""
    whole = Camera.fitted(camera.world, camera.view, camera.lattice)
    if place is None:
        return whole
    zoom = min(camera.view) / (2 * (1.25 * place.radius + _ROWS_AROUND_A_PLACE)) / whole.scale
    return replace(whole, centre=camera.lattice.middle(place.x, place.y), zoom=zoom) if zoom > 1 else whole


class ChroniclePanel(Panel[Story]):
    period = 1

    def __init__(self, context: Context) -> None:
        super().__init__(context.session)
        self._viewport = context.viewport
        self._story = Story([], 1, 0)
        self.listed: list[Event] = []
        self._past = 0
        """How many of them are not after the present tick."""
        self.list, self.note, self.edits = QTreeWidget(), ShrinkingLabel(), QCheckBox("Edits")
        self.list.setHeaderLabels(["Tick", "What happened"])
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self.list.setRootIsDecorated(False)
        self.list.setUniformRowHeights(True)
        self.list.setAlternatingRowColors(True)
        self.list.itemClicked.connect(self._go_to)
        self.list.itemActivated.connect(self._go_to)
        self.edits.setChecked(True)
        self.edits.setToolTip(tooltip("List your edits and the scenario's among the events."))
        self.edits.toggled.connect(lambda: self.present(self._story))
        self.export = button("export", "Save the listed events as CSV", self._export)
        self.setLayout(column((self.list, 1), row((self.note, 1), self.edits, self.export)))

    def rebuild(self, status: Status) -> None:
        self.present(Story([], 1, 0))

    def reading(self) -> Callable[[OpenRun], Story]:
        return _read

    def present(self, result: Story) -> None:
        self._story = result
        self._list([event for event in result.events if event.kind != EDIT or self.edits.isChecked()], result.tick)
        if result.done < 1:
            self.note.setText(f"Replaying the past, {result.done:.0%} done…")
            self.invalidate()
        else:
            self.note.setText("Click an event to go to its time and place.")

    def _list(self, events: list[Event], tick: int) -> None:
        """Rows that have not changed stay, and so does the user's place among them."""
        bar = self.list.verticalScrollBar()
        follows = bar.value() == bar.maximum() and events != self.listed
        kept = next(
            (line for line, (old, new) in enumerate(zip(self.listed, events, strict=False)) if old != new),
            min(len(self.listed), len(events)),
        )
        if kept < len(self.listed):
            self.list.clear()
            kept = 0
        for event in events[kept:]:
            item = QTreeWidgetItem(self.list, [f"{event.tick:,}", event.text])
            item.setTextAlignment(0, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            item.setIcon(1, icon(_ICONS.get(event.kind, _OTHER_ICON)))
            when = f"After tick {event.since:,}, and by" if event.since < event.tick else "At"
            item.setToolTip(1, tooltip(f"{event.text}. {when} tick {event.tick:,}."))
        past = sum(event.tick <= tick for event in events)
        for line in range(min(kept, past, self._past), len(events)):
            for place in range(self.list.columnCount()):
                ink = QBrush() if line < past else self.palette().placeholderText()
                self.list.topLevelItem(line).setForeground(place, ink)
        self.listed, self._past = events, past
        if follows:
            self.list.scrollToBottom()

    def _go_to(self, item: QTreeWidgetItem) -> None:
        event, progress = self.listed[self.list.indexOfTopLevelItem(item)], self.session.worker.progress

        def go(open_run: OpenRun) -> Place | None:
            place = visit(open_run.run, event, progress)
            if place and open_run.run.model.cells:
                open_run.selection.select_where([], lambda cells: np.isin(cells["tile"], place.sites))
            else:
                open_run.selection.clear()
            return place

        def look(place: Place | None) -> None:
            self._viewport.set_camera(_aimed_at(self._viewport.camera, place))

        self.session.play(False)
        self.session.do(go, look, label=f"Going to tick {event.tick:,}")

    def _export(self) -> None:
        names = ("tick", "since", "kind", "text")
        table = {name: np.array([getattr(event, name) for event in self.listed], object) for name in names}
        if path := ask_path(self, "Export the chronicle", {"csv": "Tables"}, "chronicle"):
            self.session.send(lambda: write_csv(path, table), label="Exporting")
