"""Typing expressions: the measures that a run or a sweep samples, and one that colours the view."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from workbench import InputError
from workbench.errors import quoted
from workbench.measures.definitions import Definition, checked_measures, expressions_among
from workbench.measures.expressions import checked_expression
from workbench.measures.sources import Declared
from workbench.runs.statistic_names import worlds_of

from ..kit.dialogs import CheckedDialog
from ..kit.growing_rows import GrowingRows
from ..kit.session import Session
from ..kit.widgets import column, label, narrow_combo, row, tooltip
from ..session.open_run import Status
from ..view.expression_colouring import ExpressionColouring
from .declarations import Context

_FUNCTIONS = (
    "mean, median, sum, min, max, std, var, count, distinct, quantile(column, 0.9) and corr(column, column). "
    "Each takes a filter, as in count(tiles, where=tiles.x < 10)."
)
_COLOURING_SETTING = "colouring of {}"


def _names_chooser(status: Status) -> QComboBox:
    """Lists all that an expression can name."""
    declared, chooser = Declared(status.model, [status.parameters]), narrow_combo(16)
    columns = [f"{table}.{name}" for table in declared.tables for name in declared.columns[table]]
    chooser.addItems(["Insert a name…", *columns, *declared.numbers])
    chooser.setAccessibleName("Insert a name")
    chooser.view().setMinimumWidth(chooser.view().sizeHintForColumn(0) + 30)
    return chooser


def _insert(chooser: QComboBox, line: QLineEdit) -> None:
    if chooser.currentIndex():
        line.insert(chooser.currentText())
    chooser.setCurrentIndex(0)
    line.setFocus()


def _example(status: Status) -> str:
    """A column of this model's that is worth summing up."""
    traits = [f"cells.{trait.name}" for trait in status.traits if trait.scale == "sequential"]
    return traits[0] if traits else f"tiles.{status.channels[-1].name}"


@dataclass(frozen=True)
class MeasureRow:
    name: QLineEdit
    expression: QLineEdit

    @property
    def fields(self) -> tuple[QLineEdit, QLineEdit]:
        return self.name, self.expression

    @property
    def is_blank(self) -> bool:
        return not self.name.text().strip() and not self.expression.text().strip()


class MeasuresEditor(QWidget):
    """It begins with the expressions of the open run."""

    def __init__(self, status: Status) -> None:
        super().__init__()
        self.table = GrowingRows({"Name": 1, "Expression": 3}, self._make_row)
        self._typed_in = self.table.rows[0].expression
        self._typed_in.setPlaceholderText(f"such as mean({_example(status)})")
        for name, expression in expressions_among(status.measures).items():
            blank = self.table.first_blank()
            blank.name.setText(name)
            blank.expression.setText(expression)
        self.names = _names_chooser(status)
        self.names.activated.connect(lambda: _insert(self.names, self._typed_in))
        advice = label(f"Columns are summed up with {_FUNCTIONS}", wraps=True)
        self.setLayout(column((self.table, 1), row((advice, 1), self.names), margin=0))

    def _make_row(self) -> MeasureRow:
        made = MeasureRow(QLineEdit(), QLineEdit())
        made.name.setAccessibleName("A measure's name")
        made.expression.setAccessibleName("Its expression")
        for line in made.fields:
            line.editingFinished.connect(lambda: setattr(self, "_typed_in", made.expression))
        return made

    def measures(self) -> dict[str, str]:
        """As they are typed."""
        found: dict[str, str] = {}
        for one in self.table.used:
            name, expression = one.name.text().strip(), one.expression.text()
            if not name:
                raise InputError(f"give {quoted(expression)} a name")
            if name in found:
                raise InputError(f"two measures are named {name}")
            found[name] = expression
        return found


class MeasureChanges(NamedTuple):
    measures: Mapping[str, Definition | None]
    past: bool


class MeasuresDialog(CheckedDialog[MeasureChanges]):
    def __init__(self, parent: QWidget, status: Status) -> None:
        super().__init__(parent, "Measures", "Measure")
        self._status, self.editor = status, MeasuresEditor(status)
        self.past = QCheckBox("Replay the run to measure its past too")
        self.past.setChecked(True)
        self.past.setToolTip(tooltip("That takes as long as the run did, and can be stopped."))
        advice = label("A measure is sampled and saved with the statistics. Clear its row to remove it.", wraps=True)
        self.setLayout(column(advice, (self.editor, 1), self.past, self.problem, self.buttons, margin=10))
        self.resize(620, 300)

    def entered(self) -> MeasureChanges:
        status = self._status
        worlds = worlds_of(status.scenario, [status.parameters])
        wanted = checked_measures(self.editor.measures(), status.model, worlds)
        removed = dict.fromkeys(expressions_among(status.measures).keys() - wanted.keys())
        return MeasureChanges({**removed, **wanted}, self.past.isChecked())


def ask_for_measures(parent: QWidget, session: Session) -> None:
    """They then appear in the status, and as columns of the run's series."""
    if session.status and (changes := MeasuresDialog(parent.window(), session.status).ask()):
        session.do(
            lambda open_run: open_run.run.track(changes.measures, session.worker.progress, past=changes.past),
            label="Measuring the past",
        )


class ColouringDialog(CheckedDialog[str]):
    def __init__(self, parent: QWidget, status: Status, last: str) -> None:
        super().__init__(parent, "Colour by an expression", "Colour")
        self._status, self.expression, self.names = status, QLineEdit(last), _names_chooser(status)
        example, noun = _example(status), status.model.cell_noun.one if status.model.cells else "tile"
        self.expression.setPlaceholderText(f"such as {example} - mean({example})")
        self.expression.setAccessibleName("Expression")
        self.expression.selectAll()
        self.names.activated.connect(lambda: _insert(self.names, self.expression))
        advice = label(
            f"A number or a condition for each {noun}. Rows that belong to a {noun} are summed up for each, with "
            + _FUNCTIONS,
            wraps=True,
        )
        self.setLayout(column(advice, row((self.expression, 1), self.names), self.problem, self.buttons, margin=10))
        self.setMinimumWidth(560)

    def entered(self) -> str:
        return checked_expression(self.expression.text(), self._status.model, [self._status.parameters], per_cell=True)


def ask_for_colouring(context: Context) -> None:
    if not (status := context.session.status):
        return
    settings, key = context.session.settings, _COLOURING_SETTING.format(status.model.name)
    if expression := ColouringDialog(context.window, status, settings.get(key, "")).ask():
        settings.set(key, expression)
        colour = context.viewport.colour_cells if status.model.cells else context.viewport.colour_tiles
        colour(ExpressionColouring(expression))
