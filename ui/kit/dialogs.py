"""A dialog that checks its fields before it closes."""

from typing import Generic, TypeVar

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from workbench import InputError

from .keyboard import confirm_typing
from .widgets import ProblemLabel

_Answer = TypeVar("_Answer")
_Button = QDialogButtonBox.StandardButton


class CheckedDialog(QDialog, Generic[_Answer]):
    """Closes only once its fields make sense."""

    answer: _Answer

    def __init__(self, parent: QWidget, title: str, accept: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.problem, self.buttons = ProblemLabel(), QDialogButtonBox(_Button.Ok | _Button.Cancel)
        self.buttons.button(_Button.Ok).setText(accept)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    def entered(self) -> _Answer | None:
        """Raises InputError for a faulty field, or returns None to stay open."""
        raise NotImplementedError

    def accept(self) -> None:
        confirm_typing()
        try:
            if (answer := self.entered()) is not None:
                self.answer = answer
                super().accept()
        except InputError as error:
            self.problem.report(str(error))

    def ask(self) -> _Answer | None:
        answer = self.answer if self.exec() else None
        self.deleteLater()
        return answer
