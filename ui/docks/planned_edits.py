"""The open world's edits, as the runs of a sweep will make them."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from workbench import InputError
from workbench.errors import within
from workbench.runs.edit_parsing import CHANGE_RULES, RESEED, describe_edit
from workbench.runs.scenario import Scenario, Scheduled
from workbench.sdk.fields import Whole
from workbench.sdk.state import LAST_TICK

from ..kit.numbers import parse_typed
from ..kit.widgets import tooltip
from ..session.open_run import Status

_TICK = Whole("its tick", None, "", 0, LAST_TICK)
_ROWS_IN_VIEW = 3


class PlannedEdits(QTableWidget):
    """Lists the scenario's edits and then the branch's. Each can be left out, or moved to another tick."""

    def __init__(self, status: Status) -> None:
        super().__init__(0, 2)
        self._base = base = status.scenario
        made = [entry for entry in status.log if entry.edit.kind not in (CHANGE_RULES, RESEED)]
        self._schedule = [*base.schedule, *(Scheduled(entry.edit.to_json(), entry.tick) for entry in made)]
        self.last_made = max((entry.tick for entry in made), default=0)
        """The tick of the user's last edit."""
        self.setHorizontalHeaderLabels(["Edit that every run makes, on whatever cells its seed has there", "At tick"])
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        edits = [*map(base.edit_of, base.schedule), *(entry.edit for entry in made)]
        for scheduled, edit in zip(self._schedule, edits, strict=True):
            repeats = f", and again every {scheduled.every:,} ticks" if scheduled.every else ""
            self._add(describe_edit(status.model, edit) + repeats, scheduled.tick, possible=True)
        for entry in status.log:
            if entry.edit.kind == RESEED:
                self._add("Reseed: left out, as each replicate has a seed of its own", entry.tick, possible=False)
        rows = min(self.rowCount(), _ROWS_IN_VIEW) * self.verticalHeader().defaultSectionSize()
        self.setFixedHeight(rows + self.horizontalHeader().sizeHint().height() + 2 * self.frameWidth())
        self._number_rows()
        self.itemChanged.connect(self._number_rows)

    def _add(self, words: str, tick: int, *, possible: bool) -> None:
        edit, when = QTableWidgetItem(words), QTableWidgetItem(str(tick))
        edit.setToolTip(tooltip(words))
        if possible:
            edit.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsUserCheckable)
            edit.setCheckState(Qt.CheckState.Checked)
        else:
            edit.setFlags(Qt.ItemFlag.NoItemFlags)
            when.setFlags(Qt.ItemFlag.NoItemFlags)
        self.insertRow(line := self.rowCount())
        self.setItem(line, 0, edit)
        self.setItem(line, 1, when)

    def _ticked(self) -> list[int]:
        edits = (self.item(line, 0) for line in range(self.rowCount()))
        return [line for line, edit in enumerate(edits) if edit and edit.checkState() == Qt.CheckState.Checked]

    def kinds(self) -> list[str]:
        """Of the edits that are ticked."""
        return [self._schedule[line].data["kind"] for line in self._ticked()]

    def _number_rows(self) -> None:
        """As a refusal will number them, which is by their places in the sweep's scenario."""
        numbers = {line: str(number) for number, line in enumerate(self._ticked(), 1)}
        self.setVerticalHeaderLabels([numbers.get(line, "") for line in range(self.rowCount())])

    def scenario(self, steps: int) -> Scenario:
        """The world with the edits that are ticked. Refuses one of the user's that runs so long would not reach."""
        edits = []
        for number, line in enumerate(self._ticked(), 1):
            when = self.item(line, 1)
            assert when is not None
            with within(f"edit {number}"):
                tick = parse_typed(_TICK, when.text())
                if tick > steps and line >= len(self._base.schedule):
                    raise InputError(
                        f"runs of {steps:,} steps never reach tick {tick:,}; give more steps, or untick it"
                    )
            edits.append(self._schedule[line].to_json() | {"tick": tick})
        return Scenario.from_json(self._base.to_json() | {"edits": edits})
