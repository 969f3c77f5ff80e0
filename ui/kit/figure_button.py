"""The button with which a panel saves its plots as a figure."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFormLayout, QToolButton, QWidget

from workbench import WorkbenchError
from workbench.analysis.figures import DPI, FIGURE_KINDS, HEIGHT, WIDTH, Figure, data_path

from .dialogs import CheckedDialog
from .forms import input_for
from .keyboard import confirm_typing
from .session import Session
from .widgets import ask_path, column, confirm, icon, label, tooltip

_TIP = "Save as a figure in PDF, SVG or PNG, with its data"
_KIND_SETTING = "figure kind"


class FigureChoice(NamedTuple):
    kind: str
    width: float
    height: float
    dpi: int


class FigureDialog(CheckedDialog[FigureChoice]):
    """Asks for the kind of file and the size."""

    def __init__(self, parent: QWidget, offered: FigureChoice) -> None:
        super().__init__(parent, "Save the figure", "Save…")
        self.kind = QComboBox()
        for kind in FIGURE_KINDS:
            self.kind.addItem(kind.upper(), kind)
        self.inputs = {field.name: input_for(field) for field in (WIDTH, HEIGHT, DPI)}
        form = QFormLayout()
        form.addRow("Format", self.kind)
        for name, title in (("width", "Width, mm"), ("height", "Height, mm"), ("dpi", "Dots per inch")):
            self.inputs[name].set_value(getattr(offered, name))
            form.addRow(title, self.inputs[name])
        self.kind.setCurrentIndex(max(0, self.kind.findData(offered.kind)))
        self.kind.currentIndexChanged.connect(self._follow_kind)
        self._follow_kind()
        advice = label("Its text is 7 and 8 points at any size. Its data are saved beside it, as CSV.", wraps=True)
        self.setLayout(column(form, advice, self.problem, self.buttons, margin=10))
        self.setMinimumWidth(320)

    def _follow_kind(self) -> None:
        self.inputs["dpi"].setEnabled(self.kind.currentData() == "png")

    def entered(self) -> FigureChoice:
        width, height, dpi = self.inputs.values()
        dots = dpi.value() if dpi.isEnabled() else DPI.default
        return FigureChoice(self.kind.currentData(), width.value(), height.value(), dots)


class FigureButton(QToolButton):
    """Every panel with a plot has one.

    `describe` is called on the window's thread at the click, and gives what the panel shows then, or None if that is
    nothing yet. It may raise WorkbenchError. `name` is the file's suggested name.
    """

    def __init__(self, session: Session, name: str, describe: Callable[[], Figure | None], text: str = "") -> None:
        super().__init__()
        self._session, self._name, self.describe = session, name, describe
        self._chosen_size: tuple[float, float] | None = None
        """The last that the user typed in place of the figure's own."""
        self._dpi: int = DPI.default
        self.setAutoRaise(True)
        self.setIcon(icon("image-outline"))
        self.setToolTip(tooltip(_TIP))
        self.setAccessibleName(text or _TIP)
        if text:
            self.setText(text)
            self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.pressed.connect(confirm_typing)
        self.clicked.connect(self._ask)

    def _ask(self) -> None:
        try:
            figure = self.describe()
        except WorkbenchError as error:
            self._session.message.emit(str(error))
            return
        if figure is None or not figure.graphs:
            self._session.message.emit("there is nothing in this plot to save yet")
            return
        settings, size = self._session.settings, self._chosen_size or figure.usual_size
        offered = FigureChoice(settings.get(_KIND_SETTING, "pdf"), *size, self._dpi)
        if choice := FigureDialog(self.window(), offered).ask():
            settings.set(_KIND_SETTING, choice.kind)
            self._dpi = choice.dpi
            if (choice.width, choice.height) != size:
                self._chosen_size = choice.width, choice.height
            self._save(figure, choice)

    def _save(self, figure: Figure, choice: FigureChoice) -> None:
        # The chosen kind comes first, but a name that is typed with another's suffix gets that one.
        kinds = {choice.kind: FIGURE_KINDS[choice.kind]} | FIGURE_KINDS
        if not (path := ask_path(self, "Save the figure", kinds, self._name)):
            return
        data = data_path(path)
        if data.exists() and not path.exists() and not confirm(self, f"{data.name} exists. Replace it?"):
            return
        dpi = choice.dpi if path.suffix.lower() == ".png" else None
        self._session.send(
            lambda: figure.save(path, choice.width, choice.height, dpi),
            lambda _: self._session.message.emit(f"saved {path.name}, and its data as {data.name}"),
            label="Drawing the figure",
        )
