"""Inputs for the parts of a genome's entries that list other entries."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtWidgets import QFormLayout, QLineEdit, QMenu, QToolButton

from workbench.models.morphogenesis.genome import ID_LISTS, NOUNS, names_in
from workbench.sdk.fields import Field, Values, plain

from ...docks.editor import swapped, without
from ...kit.forms import Input, input_for, show_text
from ...kit.numbers import standard_number, unambiguous
from ...kit.widgets import Renewable, ShrinkingLabel, button, column, label, row, tooltip


class _Rows(Input):
    """One whose rows are made anew when what it lists changes."""

    def __init__(self, field: Field) -> None:
        self.rows = Renewable()
        super().__init__(field, self.rows, self.typed)
        self.setToolTip(tooltip(field.help))
        self.names: dict[int, str] = {}

    def typed(self) -> object:
        raise NotImplementedError


class AmountsInput(_Rows):
    """A number for each morphogen, or a blank for one that is not listed."""

    def __init__(self, field: Field) -> None:
        super().__init__(field)
        self.lines: dict[str, QLineEdit] = {}

    def typed(self) -> object:
        filled = {key: line.text() for key, line in self.lines.items() if line.text().strip()}
        return {key: standard_number(text, self.names[int(key)]) for key, text in filled.items()}

    def follow(self, parameters: Values) -> None:
        if (names := names_in(parameters["genome"], "morphogens")) == self.names:
            return
        self.names, self.lines, form = names, {str(key): QLineEdit() for key in names}, QFormLayout(self.rows.renew())
        form.setContentsMargins(0, 0, 0, 0)
        form.setVerticalSpacing(2)
        for name, line in zip(names.values(), self.lines.values(), strict=True):
            line.setPlaceholderText("not listed")
            line.editingFinished.connect(partial(self._finish, line))
            line.returnPressed.connect(line.clearFocus)
            form.addRow(label(name), line)

    def _finish(self, line: QLineEdit) -> None:
        if line.isModified():
            line.setModified(False)
            self.commit()

    def set_value(self, value: Any) -> None:
        super().set_value(value)
        for key, line in self.lines.items():
            show_text(line, unambiguous(plain(value[key])) if key in value else "")


class MembersInput(_Rows):
    """A gene's conditions or actions, in order."""

    def __init__(self, field: Field) -> None:
        super().__init__(field)
        self._members: Sequence[int] = []
        self.menu = QMenu(self)

    def typed(self) -> object:
        return list(self._members)

    def follow(self, parameters: Values) -> None:
        self.names = names_in(parameters["genome"], ID_LISTS[self.field.name])

    def _change(self, members: Sequence[int]) -> None:
        self._members = members
        self.commit()

    def set_value(self, value: Any) -> None:
        self._members, lines = value, []
        for place, member in enumerate(value):
            (name := ShrinkingLabel()).setText(self.names[member])
            earlier = partial(self._change, swapped(value, place, max(0, place - 1)))
            raises = [button("arrow-up", "Do this earlier", earlier)] if place and self.field.name == "actions" else []
            lines.append(
                row((name, 1), *raises, button("close", "Take this out", partial(self._change, without(value, place))))
            )
        self.menu.clear()
        for member in (key for key in self.names if key not in value):
            self.menu.addAction(self.names[member].replace("&", "&&"), partial(self._change, [*value, member]))
        add = button("plus", f"Add one of the genome's {NOUNS[ID_LISTS[self.field.name]]}s", lambda: None, "Add ")
        add.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        add.setMenu(self.menu)
        add.setEnabled(not self.menu.isEmpty())
        self.rows.renew().setLayout(column(*lines, row(add, None), margin=0))


def genome_input(field: Field) -> Input:
    return (
        AmountsInput(field)
        if field.name == "amounts"
        else MembersInput(field)
        if field.name in ID_LISTS
        else input_for(field)
    )
