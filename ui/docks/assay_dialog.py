"""Asks for the size of an assay, and for what is particular to it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from PySide6.QtWidgets import QComboBox, QFormLayout, QWidget

from workbench.analysis.assays import PAIRS, TICKS, Group
from workbench.sdk.fields import Field

from ..kit.dialogs import CheckedDialog
from ..kit.forms import input_for
from ..kit.widgets import column, label
from ..session.open_run import OpenRun
from ..session.selection import CLADE, Kin
from .specimen_box import SpecimenBox

GroupChoice = Callable[[OpenRun], Group]
"""Gives the cells as they are when the assay starts, since the world may run on behind the dialog."""


def groups_on_offer(open_run: OpenRun, lineage: Kin | None) -> dict[str, GroupChoice]:
    """By what the dialog calls them. What the user has chosen on the map comes first, unless it is one cell."""
    selection, noun = open_run.selection, open_run.run.model.cell_noun
    choices: dict[str, GroupChoice] = {}
    if (kin := selection.kin) and kin[0] == CLADE:
        name = f"clade {kin[1]}"
        choices[name] = lambda now: Group(name, now.run.cell_columns([])["tile"][now.run.in_clade(kin[1])])
    elif (count := len(selection.sites())) > 1 and kin != lineage:
        choices[f"the selection of {noun.counted(count)}"] = lambda now: Group("the selection", now.selection.sites())
    if lineage and (cells := open_run.run.model.cells):
        choices[f"{cells.lineage.noun.one} {lineage[1]}"] = lambda now: Group.of(now.run, lineage[1])
    return choices


class Answers(NamedTuple):
    values: dict[str, Any]
    """Of the fields, by name. They include `ticks` and `pairs`."""
    chosen: dict[str, str]
    """The text that was chosen in each list, by the list's title."""


class AssayDialog(CheckedDialog[Answers]):
    def __init__(
        self, parent: QWidget, explanation: str, lists: Mapping[str, Sequence[str] | SpecimenBox], *fields: Field
    ) -> None:
        super().__init__(parent, "Assay", "Start")
        form = QFormLayout()
        self.lists: dict[str, QComboBox] = {}
        for title, texts in lists.items():
            if isinstance(texts, SpecimenBox):
                self.lists[title] = texts.combo
                form.addRow(title, texts)
            else:
                self.lists[title] = combo = QComboBox()
                combo.addItems(list(texts))
                form.addRow(title, combo)
        self.inputs = {field.name: input_for(field) for field in (TICKS, PAIRS, *fields)}
        for name, made in self.inputs.items():
            form.addRow(name.capitalize(), made)
        self.setLayout(column(label(explanation, wraps=True), form, self.problem, self.buttons, margin=10))
        self.setMinimumWidth(440)

    def entered(self) -> Answers:
        values = {name: made.value() for name, made in self.inputs.items()}
        return Answers(values, {title: combo.currentText() for title, combo in self.lists.items()})
