"""The library of specimens. One can be dragged into any world, or painted with the brush."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtCore import QMimeData, QSignalBlocker, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from workbench import InputError, WorkbenchError
from workbench.files import parse_json
from workbench.runs.specimen_files import described
from workbench.runs.specimens import SPECIMEN, Library
from workbench.sdk.model import Model

from ..kit.panel import Panel
from ..kit.widgets import ProblemLabel, ask_path, button, capitalised, column, confirm, label, row, tooltip
from ..session.open_run import OpenRun, Status
from ..tools.viewport import SPECIMEN_MIME
from ..view.camera import Point
from .declarations import Context
from .specimen_box import SpecimenBox
from .specimen_card import SpecimenCard
from .specimen_catalogue import Catalogue, Entry
from .specimen_pictures import SpecimenPictures
from .specimen_placing import arrival_of, decided, drop

_NAME = Qt.ItemDataRole.UserRole
_PICTURE = QSize(40, 40)
_FILES = {"json": "Specimens"}


def specimen_noun(model: Model) -> str:
    """What users call the thing that they keep."""
    return (model.specimens.noun or model.cell_noun).one


def _selected_specimen(open_run: OpenRun) -> tuple[str, Mapping[str, Any]]:
    """With a name for it."""
    run, selection = open_run.run, open_run.selection
    model, noun = run.model, specimen_noun(run.model)
    if model.specimens.gather and len(ids := selection.cells_and_sites()[0]):
        return f"{capitalised(noun)}, tick {run.tick}", run.specimen(ids)
    if model.cells is None or (site := selection.inspected_site()) is None:
        raise InputError(f"click a {noun} first" if model.specimens.gather else f"click a living {noun} first")
    specimen, kin = run.describe(site, selection.cell).specimen, selection.inspected_kin
    if specimen is None or kin is None:
        raise InputError(f"this {model.cell_noun.one} carries no genome to keep")
    return f"{capitalised(model.cells.lineage.noun.one)} {kin[1]}, tick {run.tick}", specimen


class _Shelf(QListWidget):
    def __init__(self, chosen: Callable[[], Any]) -> None:
        super().__init__()
        self._chosen = chosen
        self.setDragDropMode(QListWidget.DragDropMode.DragOnly)
        self.setIconSize(_PICTURE)
        self.setWordWrap(True)
        self.setSpacing(1)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def mimeData(self, items: Sequence[QListWidgetItem]) -> QMimeData:
        data = QMimeData()
        with suppress(WorkbenchError):  # choosing it has already shown why it cannot be read
            data.setData(SPECIMEN_MIME, json.dumps(self._chosen()).encode())
        return data

    def names(self) -> list[str]:
        return [self.item(place).data(_NAME) for place in range(self.count())]


class SpecimensPanel(Panel[None]):
    brush_wanted = Signal()
    """The user means to place the chosen specimen with a click."""

    def __init__(self, context: Context) -> None:
        super().__init__(context.session)
        self._show_panel = context.show_panel
        self.catalogue = Catalogue(SpecimenPictures(self.session, context.viewport, self), self)
        self._described: tuple[Library, str] | None = None
        """The specimen whose description the card holds."""
        self.shelf, self.card = _Shelf(self.chosen), SpecimenCard()
        self.problem, self.advice = ProblemLabel(), label(wraps=True)
        self.keep = button("plus", "Keep as a specimen", self.keep_inspected, "Keep")
        self.place = button("map-marker-plus-outline", "Place it with a click in the world", self._take_brush, "Place")
        self.rename = button("pencil-outline", "Rename the chosen specimen", self._edit_name)
        self.bring = button("import", "Add a specimen from a file", lambda: self._try(self._import))
        self.send = button("export", "Save the chosen specimen as a file", lambda: self._try(self._export))
        self.delete = button("delete-outline", "Delete the chosen specimen", lambda: self._try(self._delete))
        buttons = row(self.keep, self.place, None, self.rename, self.bring, self.send, self.delete)
        self.setLayout(column(row((self.shelf, 2), (self.card, 3)), self.advice, self.problem, buttons))

        self.shelf.currentItemChanged.connect(self._take_choice)
        self.shelf.itemChanged.connect(self._take_name)
        self.card.description.written.connect(lambda text: self._try(partial(self._describe, text)))
        self.card.description.refused.connect(self.problem.report)
        self.catalogue.changed.connect(self._show)
        self.catalogue.pictures.arrived.connect(self._show)
        self.session.configured.connect(self._show_card)
        self.session.closing.connect(self.card.description.finish)
        context.viewport.specimen_dropped.connect(self._take_drop)

    def chosen(self) -> Any:
        """Raises InputError."""
        return self.catalogue.read(self.catalogue.chosen)

    def box(self) -> SpecimenBox:
        """A new list that drops down, for a dialog or a panel in which a specimen is chosen."""
        return SpecimenBox(self.catalogue)

    def keep_specimen(self, name: str, specimen: Mapping[str, Any], description: str = "") -> None:
        """Adds one to the library and shows it. A name that is taken gets a number."""

        def add(library: Library) -> None:
            library.add(free := library.free_name(name), specimen, description)
            self.catalogue.reread(choosing=free)

        self._show_panel("specimens")
        self._try(add)

    def keep_inspected(self) -> None:
        self._show_panel("specimens")
        self.session.do(_selected_specimen, lambda named: self.keep_specimen(*named), self.problem.report)

    # What is shown

    def rebuild(self, status: Status) -> None:
        self.card.description.finish()
        noun = specimen_noun(status.model)
        self.keep.setToolTip(tooltip(f"Keep the {noun} that you have clicked as a specimen"))
        self.advice.setText(f"Drag one into the world. To add one, click a {noun}, then Keep.")
        self.problem.report()
        self.catalogue.open(status.model)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._show()

    def _show(self) -> None:
        """Items are made anew only if the names have changed, so that a picture's arrival ends no renaming."""
        if not self.isVisible():
            return
        entries, shelf = self.catalogue.entries(), self.shelf
        with QSignalBlocker(shelf):
            if shelf.names() != list(entries):
                shelf.clear()
                for name in entries:
                    item = QListWidgetItem(name)
                    item.setData(_NAME, name)
                    item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
                    shelf.addItem(item)
            if shelf.state() != QListWidget.State.EditingState:
                for place, entry in enumerate(entries.values()):
                    shelf.item(place).setIcon(self.catalogue.icon(entry))
                    shelf.item(place).setToolTip(tooltip(entry.description))
            if entries:
                shelf.setCurrentRow(list(entries).index(self.catalogue.chosen))
        for widget in (self.place, self.rename, self.send, self.delete):
            widget.setEnabled(bool(entries))
        self._show_card()

    def _show_card(self) -> None:
        status, card = self.session.status, self.card
        if not self.isVisible() or status is None or not self.suits(status.model):
            return
        name, library = self.catalogue.chosen, self.catalogue.library
        pictured, description = entry = self.catalogue.entries().get(name, Entry(None, ""))
        is_another = self._described != (library, name)
        if is_another:
            card.description.finish()
        self._described = library, name
        card.description.setEnabled(pictured is not None)
        if is_another or not card.description.has_unsaved_text:
            card.description.show_text(description if pictured else "")
        if pictured is None:
            card.show_picture(self.catalogue.icon(entry) if name else QIcon())
            card.facts.clear()
            self.problem.report(description)
            return
        card.show_picture(self.catalogue.icon(entry), self.catalogue.pictures.problem(pictured))
        summary = library.model.specimens.summary(pictured.specimen)
        sentences = [f"{summary}."] if summary else []
        card.facts.setText(" ".join([*sentences, arrival_of(pictured.specimen, status).words]).strip())

    # What the user does

    def _try(self, action: Callable[[Library], object]) -> None:
        self.card.description.finish()
        self.problem.report()
        try:
            action(self.catalogue.library)
        except WorkbenchError as error:
            self.problem.report(str(error))

    def _take_choice(self, item: QListWidgetItem | None) -> None:
        if item:
            name = item.data(_NAME)
            self._try(lambda _: self.catalogue.choose(name))
            try:
                self.chosen()
            except WorkbenchError as error:
                self.problem.report(str(error))

    def _describe(self, text: str, _: Library) -> None:
        if self._described:
            library, name = self._described
            library.describe(name, text)
            self.card.description.has_unsaved_text = False
            self.catalogue.reread()

    def _take_brush(self) -> None:
        self.brush_wanted.emit()
        self.session.message.emit(f"click in the world to place {self.catalogue.chosen}")

    def _take_drop(self, text: str, site: int, point: Point) -> None:
        status = self.session.status
        assert status is not None

        def place(specimen: Any) -> None:
            try:
                arguments = decided(self.window(), status, {SPECIMEN: specimen})
            except InputError as error:
                self.session.message.emit(str(error))
            else:
                self.session.do(lambda open_run: drop(open_run, arguments, site, point))

        try:
            specimen = described(status.model, parse_json(text)).specimen
        except InputError as error:
            self.session.message.emit(str(error))
            return
        if arrival_of(specimen, status).choices:
            QTimer.singleShot(0, self, partial(place, specimen))  # no dialog may open until the drag has ended
        else:
            place(specimen)

    def _import(self, library: Library) -> None:
        if path := ask_path(self, "Add a specimen", _FILES):
            library.add_file(name := library.free_name(path.stem), path)
            self.catalogue.reread(choosing=name)

    def _export(self, library: Library) -> None:
        name = self.catalogue.chosen
        if path := ask_path(self, f"Save {name}", _FILES, name):
            library.export(name, path)

    def _edit_name(self) -> None:
        self.shelf.editItem(self.shelf.currentItem())

    def _take_name(self, item: QListWidgetItem) -> None:
        """The list is made anew only once Qt is done with the item. By then a click may have chosen another."""
        old, new = item.data(_NAME), item.text().strip()
        with QSignalBlocker(self.shelf):
            item.setText(old)
        if new != old:
            QTimer.singleShot(0, self, lambda: self._try(partial(self._rename, old, new)))

    def _rename(self, old: str, new: str, library: Library) -> None:
        is_chosen = self.catalogue.chosen == old
        library.rename(old, new)
        self.catalogue.reread(choosing=new if is_chosen else self.catalogue.chosen)

    def _delete(self, library: Library) -> None:
        name = self.catalogue.chosen
        if confirm(self, f"Delete the specimen {name} for good?"):
            library.remove(name)
            self.catalogue.reread()
