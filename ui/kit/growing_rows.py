"""A list of rows of fields, which gains a blank row whenever its last is used."""

from collections.abc import Callable, Sequence
from typing import Generic, Protocol, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QWidget

from .widgets import column, label, scroller


class FieldRow(Protocol):
    @property
    def fields(self) -> Sequence[QLineEdit | QComboBox]: ...

    @property
    def is_blank(self) -> bool: ...


_FIRST_ROWS = 3
_Row = TypeVar("_Row", bound=FieldRow)


class GrowingRows(QWidget, Generic[_Row]):
    changed = Signal()

    def __init__(self, headings: dict[str, int], make: Callable[[], _Row]) -> None:
        """`headings` gives each column's title with its stretch."""
        super().__init__()
        self.rows: list[_Row] = []
        self._make, self._grid = make, QGridLayout()
        for place, (title, stretch) in enumerate(headings.items()):
            self._grid.addWidget(label(title), 0, place)
            self._grid.setColumnStretch(place, stretch)
        self._grid.setSpacing(4)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setAlignment(Qt.AlignmentFlag.AlignTop)
        holder, area = QWidget(), scroller()
        holder.setLayout(self._grid)
        area.setWidget(holder)
        for ground in (holder, area.viewport()):
            ground.setAutoFillBackground(False)
        self.setLayout(column(area, margin=0))
        for _ in range(_FIRST_ROWS):
            self._add()

    @property
    def used(self) -> list[_Row]:
        return [row for row in self.rows if not row.is_blank]

    def first_blank(self) -> _Row:
        return next(row for row in self.rows if row.is_blank)

    def _add(self) -> None:
        self.rows.append(row := self._make())
        for place, field in enumerate(row.fields):
            self._grid.addWidget(field, len(self.rows), place)
            signal = field.textChanged if isinstance(field, QLineEdit) else field.currentIndexChanged
            signal.connect(self._follow)

    def _follow(self) -> None:
        if not self.rows[-1].is_blank:
            self._add()
        self.changed.emit()
