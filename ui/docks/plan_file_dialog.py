"""Asks where a plan that was written by hand is to run, and where its results go."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QFormLayout, QLineEdit, QWidget

from workbench import InputError, WorkbenchError
from workbench.analysis.plans import Plan
from workbench.analysis.sweep_folder import Sweep
from workbench.files import user_path
from workbench.sdk.declarations import Noun

from ..kit.dialogs import CheckedDialog
from ..kit.widgets import button, column, label, row


def begun(plan: Plan, folder: str, within: Path) -> Sweep:
    """In the folder that a user has typed, which lies `within` another unless it is a whole path."""
    if not folder.strip():
        raise InputError("choose a folder for the plan and its results")
    try:
        return Sweep.begin(plan, within / user_path(folder.strip()))
    except WorkbenchError as error:
        raise InputError(str(error).removesuffix(" or give --force")) from error


class PlanFileDialog(CheckedDialog[tuple[Sweep, str]]):
    """Its answer is the sweep, with its plan written, and the scheduler's address if one was given."""

    def __init__(self, parent: QWidget, plan: Plan, path: Path) -> None:
        super().__init__(parent, "Run a plan", "Start")
        self._plan, self._path = plan, path
        self.folder, self.scheduler = QLineEdit(str(path.with_name(f"{path.stem}-results"))), QLineEdit()
        self.scheduler.setPlaceholderText("none: run on this machine")
        form = QFormLayout()
        form.addRow("Folder", row((self.folder, 1), button("folder-open-outline", "Choose the folder", self._browse)))
        form.addRow("Dask scheduler", self.scheduler)
        self.explanation = label(
            f"{path.name} plans {Noun('run', 'runs').counted(plan.runs)} of {plan.scenario.model.title}. "
            "If the folder holds an unfinished sweep of this plan, that is resumed.",
            wraps=True,
        )
        self.setLayout(column(self.explanation, form, self.problem, self.buttons, margin=10))
        self.setMinimumWidth(560)

    def _browse(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "The sweep's folder"):
            self.folder.setText(folder)

    def entered(self) -> tuple[Sweep, str]:
        return begun(self._plan, self.folder.text(), self._path.parent), self.scheduler.text().strip()
