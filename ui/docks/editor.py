"""What the models' own panels have in common."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFormLayout, QListWidget, QListWidgetItem, QSplitter, QWidget

from workbench import InputError, WorkbenchError
from workbench.sdk.fields import Field, Values
from workbench.sdk.idle_entries import IdleEntry

from ..kit.forms import Input, input_for
from ..kit.panel import Panel
from ..kit.widgets import ProblemLabel, Renewable, WarningLabel, button, column, icon, label, row, scroller, tooltip
from ..session.open_run import OpenRun, Status
from .declarations import Context

Redesign = Callable[[Values], Mapping[str, Any]]
"""Gives the parameters to change, from those in force. It may raise InputError."""

_WARNING_COLOUR = "#d9930d"

_Reading = TypeVar("_Reading")


class ModelPanel(Panel[_Reading]):
    """The base of a model's own panel. Make its widgets in `build`, and show the world with `reading` and `present`.

    If one of the methods that it overrides raises, the panel is reported by name and the rest of the window goes on.
    """

    def __init__(self, context: Context) -> None:
        super().__init__(context.session)
        self.context = context
        self.documents = context.documents
        self.problem = ProblemLabel()
        """Shows why a change was refused. A panel that makes changes puts it in its layout."""
        self.parameters: Values = {}
        """The world's parameters as they are now. They are empty until `follow_parameters` is first called."""
        self._is_built = False
        self.session.opened.connect(lambda: self.problem.report())
        self.session.configured.connect(self._configure)

    def _take_up(self, status: Status) -> None:
        if self.suits(status.model) and not self._is_built:
            self._is_built = True
            with self.guarded():
                self.build()
        super()._take_up(status)

    def _configure(self, status: Status) -> None:
        if self.suits(status.model):
            with self.guarded():
                self.parameters = status.parameters
                self.follow_parameters()

    def build(self) -> None:
        """Override it to make the widgets and the layout. It is called once, before any other of these methods."""
        raise NotImplementedError("a model's panel must have a method `build`")

    def follow_parameters(self) -> None:
        """Override it to show `parameters`. It is called after `build`, and whenever they may have changed."""

    def redesign(self, change: Redesign, done: Callable[[], object] = lambda: None) -> None:
        """Makes a logged edit of the parameters, unless it changes nothing, and then calls `done`.

        `change` is called on the worker's thread, and what it raises goes to `refused`.
        """
        shown = self.parameters

        def work(open_run: OpenRun) -> None:
            parameters = open_run.run.parameters
            try:
                wanted = change(parameters)
            except LookupError:
                if parameters == shown:
                    raise
                # An edit or an undo was still on its way when the user pointed at the entry.
                raise InputError("that entry has been deleted") from None
            if changes := {name: value for name, value in wanted.items() if value != parameters[name]}:
                open_run.run.set(**changes)

        self.problem.report()
        self.work_on_world(work, done, "Applying the change")

    def work_on_world(self, work: Callable[[OpenRun], object], done: Callable[[], object], label: str) -> None:
        """As `Session.do`, but an error goes to `refused`, and nothing is done to a world of another model."""
        # A field is also left, or a dialog closed, after such a world has put this panel away.
        if self.session.status and self.suits(self.session.status.model):
            self.session.do(work, lambda _: done(), self.refused, label)

    def attempt(self, action: Callable[[], object]) -> None:
        """Calls `action` now, on the window's thread. A WorkbenchError from it goes to `refused`."""
        self.problem.report()
        try:
            action()
        except WorkbenchError as error:
            self.refused(str(error))

    def refused(self, message: str) -> None:
        """Shows why a change was not made. Extend it to put back what the widgets showed before."""
        self.problem.report(message)


class RecordForm(Renewable):
    """Shows a record's fields. Its inputs last while the fields stay the same, so the keyboard's focus does too."""

    entered = Signal(str, object)

    def __init__(self, make_input: Callable[[Field], Input] = input_for) -> None:
        super().__init__()
        self.inputs: dict[str, Input] = {}
        self._make_input, self._shape = make_input, list[object]()

    def show_record(self, fields: Iterable[Field], record: Values, parameters: Values) -> None:
        fields = list(fields)
        if (shape := [(field.name, field.help) for field in fields]) != self._shape:
            self._shape, form = list(shape), QFormLayout(self.renew())
            form.setContentsMargins(0, 0, 0, 0)
            form.setVerticalSpacing(3)
            self.inputs = {field.name: self._make_input(field) for field in fields}
            for name, made in self.inputs.items():
                made.entered.connect(partial(self.entered.emit, name))
                form.addRow(name.replace("_", " ").capitalize(), made)
        for name, made in self.inputs.items():
            made.follow(parameters)
            made.set_value(record[name])


class ListEditor(QWidget):
    """A list in words, with buttons to add, remove and reorder, above a form for the chosen entry."""

    chosen = Signal()
    add_wanted = Signal()
    remove_wanted = Signal(int)
    swap_wanted = Signal(int, int)

    def __init__(self, noun: str, *below: QWidget, hint: str = "", tools: Sequence[QWidget] = ()) -> None:
        """`hint` stands in the list while that is empty, and `tools` stand after the button that adds."""
        super().__init__()
        self.entries = QListWidget()
        self.hint = label(hint, wraps=True)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.entries.setLayout(column(self.hint, margin=12))
        self.entries.setIconSize(QSize(16, 16))
        self.entries.setWordWrap(True)
        self.entries.setAlternatingRowColors(True)
        self.entries.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.entries.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.entries.currentRowChanged.connect(self._choose)
        self.add = button("plus", f"Add a new {noun}", self.add_wanted.emit, "Add")
        self.remove = button("delete-outline", f"Delete this {noun}", lambda: self.remove_wanted.emit(self.place))
        self.up = button("arrow-up", "Move it up", lambda: self.swap_wanted.emit(self.place, self.place - 1))
        self.down = button("arrow-down", "Move it down", lambda: self.swap_wanted.emit(self.place, self.place + 1))
        self.warning = WarningLabel()
        """Says why the chosen entry has no effect."""
        self._icons: Sequence[QIcon] = ()
        self._warnings: Mapping[int, str] = {}
        top, details, self._area = QWidget(), QWidget(), scroller()
        buttons = row(self.add, *tools, None, self.up, self.down, self.remove)
        top.setLayout(column((self.entries, 1), buttons, margin=0))
        details.setLayout(column(self.warning, *below, None, margin=0))
        self._area.setWidget(details)
        halves = QSplitter(Qt.Orientation.Vertical)
        halves.setChildrenCollapsible(False)
        halves.addWidget(top)
        halves.addWidget(self._area)
        halves.setSizes([2000, 2400])
        self.setLayout(column(halves, margin=2))

    @property
    def place(self) -> int:
        """Of the chosen entry, or −1."""
        return self.entries.currentRow()

    def choose_last(self) -> None:
        self.entries.setCurrentRow(self.entries.count() - 1)

    def show_entries(self, texts: Sequence[str], icons: Sequence[QIcon] = ()) -> None:
        with QSignalBlocker(self.entries):
            while self.entries.count() > len(texts):
                self.entries.takeItem(len(texts))
            for place, text in enumerate(texts):
                item = self.entries.item(place) or QListWidgetItem(self.entries)
                item.setText(text)
            self.entries.setCurrentRow(min(max(0, self.place), len(texts) - 1))
        self.hint.setVisible(not texts)
        self._icons = icons
        self._mark_entries()
        self._choose()

    def show_warnings(self, warnings: Mapping[int, str]) -> None:
        """Marks the entries at these places. The chosen one's warning stands above its form."""
        if warnings != self._warnings:
            self._warnings = warnings
            self._mark_entries()
            self.warning.report(warnings.get(self.place, ""))
            self.entries.scrollTo(self.entries.currentIndex())  # A mark may have pushed its words onto a new line.

    def _mark_entries(self) -> None:
        for place in range(self.entries.count()):
            item = self.entries.item(place)
            item.setToolTip(tooltip(self._warnings.get(place, "")))
            if place in self._warnings:
                item.setIcon(icon("alert", _WARNING_COLOUR))
            else:
                item.setIcon(self._icons[place] if self._icons else QIcon())

    def _choose(self) -> None:
        self.warning.report(self._warnings.get(self.place, ""))
        self.remove.setEnabled(self.place >= 0)
        self.up.setEnabled(self.place > 0)
        self.down.setEnabled(0 <= self.place < self.entries.count() - 1)
        if details := self._area.widget():
            details.setVisible(self.place >= 0)
        if self.place >= 0:
            self.chosen.emit()


class DesignPanel(ModelPanel[Sequence[IdleEntry]]):
    """A model's panel whose lists mark the entries that can have no effect, as `Model.idle_entries` gives them."""

    editors: Mapping[str, ListEditor]
    """Set it in `build`: each list's editor, under the path by which an IdleEntry names that list."""

    def _configure(self, status: Status) -> None:
        super()._configure(status)
        self.invalidate()  # The marks go by places, which may have changed, so they must not wait their turn.

    def reading(self) -> Callable[[OpenRun], Sequence[IdleEntry]]:
        return lambda open_run: open_run.run.idle_entries()

    def present(self, result: Sequence[IdleEntry]) -> None:
        for path, editor in self.editors.items():
            own = [idle for idle in result if idle.path == path]
            editor.show_warnings({idle.place: f"It has no effect, because {idle.reason}." for idle in own})


def swapped(items: Sequence[Any], one: int, other: int) -> list[Any]:
    return [items[{one: other, other: one}.get(place, place)] for place in range(len(items))]


def without(items: Sequence[Any], place: int) -> list[Any]:
    return [*items[:place], *items[place + 1 :]]


def changed(items: Sequence[Any], place: int, **values: Any) -> list[Any]:
    return [{**item, **values} if own == place else item for own, item in enumerate(items)]
