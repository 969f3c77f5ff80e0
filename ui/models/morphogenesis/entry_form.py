"""The form of one entry of a genome, and the inputs in it that refer to other entries."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from workbench.models.morphogenesis.entries import Amounts, ListName
from workbench.models.morphogenesis.genome import ACTION_VALUES, NOUNS, REFERRED_LISTS, fields_of, genome_of, names_in
from workbench.sdk.fields import Field, Named, Values, plain

from ...docks.editor import RecordForm
from ...kit.forms import Input, input_for, show_text
from ...kit.numbers import standard_number, unambiguous
from ...kit.widgets import Renewable, button, label, tooltip

_FIRST = ("threshold", "neighbours", "amounts", "type")
"""What is most often changed. Within a gene there is little room, so it comes before the rest."""


class AmountsInput(Input):
    """A number for each morphogen, or a blank for one that is not listed."""

    def __init__(self, field: Field) -> None:
        self.rows = Renewable()
        super().__init__(field, self.rows, self._typed)
        self.setToolTip(tooltip(field.help))
        self.lines: dict[str, QLineEdit] = {}
        self._names: dict[int, str] = {}

    def _typed(self) -> object:
        filled = {key: line.text() for key, line in self.lines.items() if line.text().strip()}
        return {key: standard_number(text, self._names[int(key)]) for key, text in filled.items()}

    def follow(self, parameters: Values) -> None:
        names = names_in(genome_of(parameters), "morphogens")
        if names == self._names:
            return
        self._names = names
        self.lines = {str(identity): QLineEdit() for identity in names}
        form = QFormLayout(self.rows.renew())
        form.setContentsMargins(0, 0, 0, 0)
        form.setVerticalSpacing(2)
        is_share = self.field.help == ACTION_VALUES["divide"].help
        for name, line in zip(names.values(), self.lines.values(), strict=True):
            line.setPlaceholderText("half, unless given" if is_share else "none")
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


def cell_input(field: Field) -> Input:
    """The input for any field of a palette cell or the view."""
    return AmountsInput(field) if field.name == "amounts" else input_for(field)


class EntryForm(RecordForm):
    """Where an entry names a morphogen or a type, it has a button that makes a new one."""

    new_wanted = Signal(str)
    """With the key that is to refer to it."""

    def __init__(self) -> None:
        super().__init__(self._input_for)

    def _input_for(self, field: Field) -> Input:
        made = cell_input(field)
        if isinstance(field, Named):
            self._add_button(made, NOUNS[REFERRED_LISTS[field.name]])
        elif field.help == ACTION_VALUES["change morphogens"].help:
            self._add_button(made, "morphogen")
        return made

    def _add_button(self, made: Input, noun: str) -> None:
        wanted = partial(self.new_wanted.emit, made.field.name)
        made.put_beside(button("plus", f"Make a new {noun}, and use it here", wanted, "New"))

    def first_value(self) -> QWidget:
        """The first field, or among amounts the first that is given."""
        first = next(iter(self.inputs.values()))
        lines = first.lines.values() if isinstance(first, AmountsInput) else ()
        return next((line for line in lines if line.text()), first)

    def show_entry(self, list_name: ListName, entry: Values, parameters: Values, *, in_a_gene: bool = False) -> None:
        fields = [field for field in fields_of(list_name, entry).values() if field.name != "id"]
        if in_a_gene:
            fields.sort(key=lambda field: (field.name not in _FIRST, field.name in ("name", "kind", "negated")))
        self.show_record(fields, entry, parameters)
