"""The form for one gene. It shows only the parts that the gene uses, and changes no byte but the one that is chosen."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QFormLayout, QLabel, QRadioButton, QWidget

from workbench import InputError
from workbench.models.plants.design import parameter_for
from workbench.models.plants.genes import (
    ALWAYS,
    BRANCHES,
    CONDITION_PLACES,
    FIRST_BYTE_OF,
    GROWTH_PLACES,
    NOTHING,
    ON_FAILURE,
    ON_SUCCESS,
    SIDES,
    UNUSED,
    Gene,
    Place,
    grown_by,
    next_places,
    question,
    scale_of,
    used_conditions,
)
from workbench.models.plants.opcodes import CONDITIONS
from workbench.models.plants.routes import Routes
from workbench.sdk.fields import Whole

from ...kit.choice_box import ChoiceBox
from ...kit.forms import LineInput
from ...kit.widgets import column, label, row, tooltip
from .options import child_options, command_options, condition_options, gene_options, usual_parameter

_ON_GROWING = (
    "The sprout turns to wood, and grows these beside it. Leaves, roots and antennas feed the plant. "
    "Only a sprout goes on growing, so grow at least one."
)
_ON_KINDS = "An attached sprout is the tip of a plant. A lone one, such as the first, has no parent."
_FIRST_CONDITION = CONDITIONS.number("energy_above")
_AMOUNT = Whole("the amount", None, "The number in the condition.", 0, 1_000_000)


def _form_on(widget: QWidget) -> QFormLayout:
    form = QFormLayout(widget)
    form.setContentsMargins(0, 0, 0, 0)
    form.setVerticalSpacing(3)
    form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    return form


def _heading(words: str) -> QWidget:
    heading = label(words)
    font = heading.font()
    font.setBold(True)
    heading.setFont(font)
    heading.setContentsMargins(0, 6, 0, 0)
    return heading


class GeneForm(QWidget):
    changed = Signal(object)
    """With the new value of each byte that is to change, by its place."""

    def __init__(self) -> None:
        super().__init__()
        self._gene: Gene = ()
        self.boxes: dict[int, ChoiceBox] = {}
        """By the place of the byte that each shows."""
        self.amounts: dict[int, LineInput] = {}
        """By the place of the condition."""
        self._next_gene_boxes: list[int] = []
        self.grows, self.decides = QRadioButton("Grows"), QRadioButton("Decides")
        self.grows.setToolTip(tooltip("The gene makes new cells."))
        self.decides.setToolTip(tooltip("The gene asks a question, and then gives a command or goes to another gene."))
        self._kinds = QButtonGroup(self)
        for kind in (self.grows, self.decides):
            self._kinds.addButton(kind)
            kind.clicked.connect(self._change_kind)

        self._growing, self._deciding = QWidget(), QWidget()
        self._make_growing(_form_on(self._growing))
        self._form = _form_on(self._deciding)
        self._make_conditions()
        self._outcomes = {True: _heading("Then"), False: _heading("Otherwise")}
        self._go_to_labels = {is_met: label() for is_met in self._outcomes}
        for is_met in self._outcomes:
            self._make_outcome(is_met)
        self._form.addRow(label(_ON_KINDS, wraps=True))
        self.setLayout(column(row(self.grows, self.decides, None), self._growing, self._deciding, margin=0))

    def _add_box(self, form: QFormLayout, name: QLabel, place: int) -> ChoiceBox:
        box = self.boxes[place] = ChoiceBox()
        box.chosen.connect(partial(self._take, place))
        name.setBuddy(box)
        form.addRow(name, box)
        return box

    def _make_growing(self, form: QFormLayout) -> None:
        for place, side in enumerate(SIDES):
            self._add_box(form, label(side.capitalize()), place)
        form.addRow(label(_ON_GROWING, wraps=True))

    def _make_conditions(self) -> None:
        for name, place in zip(("If", "and"), CONDITION_PLACES, strict=True):
            self._add_box(self._form, label(name), place).offer(condition_options())
            amount = self.amounts[place] = LineInput(_AMOUNT)
            amount.entered.connect(partial(self._take_amount, place))
            self._form.addRow("    amount", amount)

    def _make_outcome(self, is_met: bool) -> None:
        self._form.addRow(self._outcomes[is_met])
        for branch in (one for one in BRANCHES if one.is_met == is_met):
            name = "If attached" if branch.is_attached else "If lone"
            self._add_box(self._form, label(name), branch.place).offer(command_options(branch.commands))
            self._add_box(self._form, label("    then"), branch.place + ON_SUCCESS)
            self._add_box(self._form, label("    if it fails"), branch.place + ON_FAILURE)
            self._next_gene_boxes += [branch.place + ON_SUCCESS, branch.place + ON_FAILURE]
        place = Place.NEXT_IF_MET if is_met else Place.NEXT_IF_UNMET
        self._add_box(self._form, self._go_to_labels[is_met], place)
        self._next_gene_boxes.append(place)

    def show_gene(self, routes: Routes, number: int) -> None:
        self._gene = routes.genes[number]
        decides = bool(used_conditions(self._gene))
        (self.decides if decides else self.grows).setChecked(True)
        self._growing.setVisible(not decides)
        self._deciding.setVisible(decides)
        if decides:
            self._show_conditions()
            self._show_outcomes(routes)
        else:
            self._show_growth(routes)

    def _show_growth(self, routes: Routes) -> None:
        options = child_options(routes)
        for place in GROWTH_PLACES:
            value = self._gene[place]
            bytes_by_child = {**FIRST_BYTE_OF, NOTHING: UNUSED, "sprout": value % len(routes.genes)}
            self.boxes[place].offer(options)
            self.boxes[place].set_value(bytes_by_child[grown_by(value)])

    def _show_conditions(self) -> None:
        for place in CONDITION_PLACES:
            condition, p = self._gene[place : place + 2]
            shown: object = UNUSED
            scale = None
            if (condition, p) == ALWAYS:
                shown = ALWAYS
            elif condition < len(CONDITIONS):
                shown = condition
                scale = scale_of(condition)
            self.boxes[place].set_value(shown)
            self._form.setRowVisible(self.amounts[place], scale is not None)
            if scale:
                self.amounts[place].set_value(scale.amount(p))
                low, high, step = min(scale.amounts), max(scale.amounts), abs(scale.amounts.step)
                self.amounts[place].setToolTip(tooltip(f"From {low} to {high}, in steps of {step}."))

    def _show_outcomes(self, routes: Routes) -> None:
        gene = self._gene
        has_otherwise = question(gene) != "always"
        self._outcomes[False].setVisible(has_otherwise)
        used: set[int] = set()
        for branch in BRANCHES:
            is_shown = branch.is_met or has_otherwise
            self._form.setRowVisible(self.boxes[branch.place], is_shown)
            self.boxes[branch.place].set_value(gene[branch.place] if branch.command_in(gene) else UNUSED)
            if is_shown:
                used.update(next_places(gene, branch))
        for is_met, name in self._go_to_labels.items():
            gives_a_command = any(branch.command_in(gene) for branch in BRANCHES if branch.is_met == is_met)
            name.setText("Others go to" if gives_a_command else "Go to")
        options = gene_options(routes, "gene {}")
        for place in self._next_gene_boxes:
            self._form.setRowVisible(self.boxes[place], place in used)
            if place in used:
                self.boxes[place].offer(options)
                self.boxes[place].set_value(gene[place] % len(routes.genes))

    def _change_kind(self) -> None:
        if self.grows.isChecked() and used_conditions(self._gene):
            self.changed.emit(dict.fromkeys(used_conditions(self._gene), UNUSED))
        elif self.decides.isChecked() and not used_conditions(self._gene):
            self._take(Place.FIRST_CONDITION, _FIRST_CONDITION)

    def _take(self, place: int, value: int | tuple[int, int]) -> None:
        if isinstance(value, tuple):
            self.changed.emit({place: value[0], place + 1: value[1]})
        elif place in CONDITION_PLACES and value != UNUSED:
            self.changed.emit({place: value, place + 1: self._parameter_to_go_with(place, value)})
        else:
            self.changed.emit({place: value})

    def _parameter_to_go_with(self, place: int, condition: int) -> int:
        """The amount stays if it is of the same kind, as when "above" is changed to "below"."""
        old, p = self._gene[place : place + 2]
        if old >= len(CONDITIONS) or (old, p) == ALWAYS or scale_of(old) != scale_of(condition):
            return usual_parameter(condition)
        return p

    def _take_amount(self, place: int, amount: int) -> None:
        try:
            self.changed.emit({place + 1: parameter_for(self._gene[place], amount)})
        except InputError as error:
            self.amounts[place].problem.report(str(error))
