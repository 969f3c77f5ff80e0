"""The library of specimens. One can be dragged into any world, or painted with the brush."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtCore import QMimeData, QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from workbench import InputError, WorkbenchError
from workbench.runs.specimens import Library, read_specimen

from ..kit.forms import save_json
from ..kit.panel import Panel
from ..kit.widgets import ProblemLabel, ask_path, button, capitalised, column, confirm, label, row, tooltip
from ..session.open_run import OpenRun, Status
from ..tools.viewport import SPECIMEN_MIME
from .declarations import Context

_NAME = Qt.ItemDataRole.UserRole


class _Shelf(QListWidget):
    def __init__(self, chosen: Callable[[], Any]) -> None:
        super().__init__()
        self._chosen = chosen
        self.setDragDropMode(QListWidget.DragDropMode.DragOnly)

    def mimeData(self, items: Sequence[QListWidgetItem]) -> QMimeData:
        data = QMimeData()
        with suppress(WorkbenchError):  # choosing it has already shown why it cannot be read
            data.setData(SPECIMEN_MIME, json.dumps(self._chosen()).encode())
        return data


class SpecimensPanel(Panel[None]):
    def __init__(self, context: Context) -> None:
        super().__init__(context.session)
        self._library: Library | None = None
        self._show_panel = context.show_panel
        self.shelf, self.problem, self.advice = _Shelf(self.chosen), ProblemLabel(), label(wraps=True)
        self.keep = button("plus", "Keep as a specimen", self.keep_inspected, "Keep")
        self.bring = button("import", "Add a specimen from a file", lambda: self._try(self._import))
        self.send = button("export", "Save the chosen specimen as a file", lambda: self._try(self._export))
        self.delete = button("delete-outline", "Delete the chosen specimen", lambda: self._try(self._delete))
        self.setLayout(
            column((self.shelf, 1), self.advice, self.problem, row(self.keep, None, self.bring, self.send, self.delete))
        )
        self.shelf.currentItemChanged.connect(self._check_chosen)
        self.shelf.itemChanged.connect(self._take_name)

    def chosen(self) -> Any:
        """Raises InputError."""
        if self._library is None or (item := self.shelf.currentItem()) is None:
            raise InputError("choose a specimen in the Specimens panel")
        return self._library.read(item.data(_NAME))

    def rebuild(self, status: Status) -> None:
        self._library = Library(status.model)
        self.keep.setToolTip(tooltip(f"Keep the inspected {self.cell_noun.one} as a specimen"))
        with suppress(WorkbenchError):
            self._library.stock()
        self._list(item.data(_NAME) if (item := self.shelf.currentItem()) else None)

    def _list(self, current: str | None = None) -> None:
        names = self._library.names() if self._library else []
        self.shelf.clear()
        for name in names:
            item = QListWidgetItem(name)
            item.setData(_NAME, name)
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            self.shelf.addItem(item)
        self.shelf.setCurrentRow(names.index(current) if current in names else 0)
        self.advice.setText(
            "Drag one into the world."
            if names
            else f"Click any {self.cell_noun.one}, then Keep, to add it to your library."
        )
        self._check_chosen()

    def _check_chosen(self) -> None:
        any_chosen = self.shelf.currentItem() is not None
        self.send.setEnabled(any_chosen)
        self.delete.setEnabled(any_chosen)
        self._try(lambda _: self.chosen() if any_chosen else None)

    def _try(self, action: Callable[[Library], object]) -> None:
        self.problem.report()
        try:
            if self._library:
                action(self._library)
        except WorkbenchError as error:
            self.problem.report(str(error))

    def _add(self, library: Library, wanted: str, specimen: Mapping[str, Any]) -> None:
        library.add(name := library.free_name(wanted), specimen)
        self._list(name)

    def keep_inspected(self) -> None:
        def sample(open_run: OpenRun) -> tuple[str, Mapping[str, Any]]:
            model = open_run.run.model
            if model.cells is None or (site := open_run.selection.inspected_site()) is None:
                raise InputError(f"click a living {model.cell_noun.one} first")
            specimen, kin = open_run.run.describe(site).specimen, open_run.selection.inspected_kin
            if specimen is None or kin is None:
                raise InputError(f"this {model.cell_noun.one} carries no genome to keep")
            return f"{capitalised(model.cells.lineage.noun.one)} {kin[1]}, tick {open_run.run.tick}", specimen

        self._show_panel("specimens")
        self.session.do(
            sample, lambda named: self._try(lambda library: self._add(library, *named)), self.problem.report
        )

    def _import(self, library: Library) -> None:
        if self.session.status and (path := ask_path(self, "Add a specimen", {"json": "Specimens"})):
            self._add(library, path.stem, read_specimen(self.session.status.model, path))

    def _export(self, _: Library) -> None:
        save_json(self, self.shelf.currentItem().text(), self.chosen())

    def _take_name(self, item: QListWidgetItem) -> None:
        """The list is made anew only once Qt is done with the item. By then a click may have chosen another."""
        old, new = item.data(_NAME), item.text().strip()
        with QSignalBlocker(self.shelf):
            item.setText(old)
        if new != old:
            QTimer.singleShot(0, self, lambda: self._try(partial(self._rename, old, new)))

    def _rename(self, old: str, new: str, library: Library) -> None:
        current = item.data(_NAME) if (item := self.shelf.currentItem()) else old
        library.rename(old, new)
        self._list(new if current == old else current)

    def _delete(self, library: Library) -> None:
        name = self.shelf.currentItem().data(_NAME)
        if confirm(self, f"Delete the specimen {name} for good?"):
            library.remove(name)
            self._list()
