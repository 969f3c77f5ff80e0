"""Inputs for the parts of a genome's entries that list other entries."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QFormLayout, QLayout, QLineEdit, QMenu, QToolButton

from workbench.models.morphogenesis.entries import Amounts
from workbench.models.morphogenesis.genome import MEMBER_LISTS, NOUNS, genome_of, names_in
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
        names = names_in(genome_of(parameters), "morphogens")
        if names == self.names:
            return
        self.names = names
        self.lines = {str(identity): QLineEdit() for identity in names}
        form = QFormLayout(self.rows.renew())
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

    def set_value(self, value: Amounts) -> None:
        super().set_value(value)
        for key, line in self.lines.items():
            show_text(line, unambiguous(plain(value[key])) if key in value else "")


class MembersInput(_Rows):
    """A gene's conditions or actions, in order."""

    def __init__(self, field: Field) -> None:
        super().__init__(field)
        self._holds = MEMBER_LISTS[field.name]
        self._members: Sequence[int] = []
        self.menu = QMenu(self)

    def typed(self) -> object:
        return list(self._members)

    def follow(self, parameters: Values) -> None:
        self.names = names_in(genome_of(parameters), self._holds)

    def _change(self, members: Sequence[int]) -> None:
        self._members = members
        self.commit()

    def set_value(self, value: Sequence[int]) -> None:
        self._members = value
        lines = [self._member_line(place) for place in range(len(value))]
        self.rows.renew().setLayout(column(*lines, row(self._add_button(), None), margin=0))

    def _member_line(self, place: int) -> QLayout:
        name = ShrinkingLabel()
        name.setText(self.names[self._members[place]])
        buttons = []
        if place > 0 and self._holds == "actions":  # The order of conditions does not matter.
            raised = swapped(self._members, place, place - 1)
            buttons.append(button("arrow-up", "Do this earlier", partial(self._change, raised)))
        buttons.append(button("close", "Take this out", partial(self._change, without(self._members, place))))
        return row((name, 1), *buttons)

    def _add_button(self) -> QToolButton:
        self.menu.clear()
        for identity, name in self.names.items():
            if identity not in self._members:
                self.menu.addAction(name.replace("&", "&&"), partial(self._change, [*self._members, identity]))
        add = button("plus", f"Add one of the genome's {NOUNS[self._holds]}s", lambda: None, "Add ")
        add.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        add.setMenu(self.menu)
        add.setEnabled(not self.menu.isEmpty())
        return add


def genome_input(field: Field) -> Input:
    """The input for any field of an entry, a palette cell or the view."""
    if field.name == "amounts":
        return AmountsInput(field)
    if field.name in MEMBER_LISTS:
        return MembersInput(field)
    return input_for(field)
