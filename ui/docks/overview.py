"""What a newcomer sees first: the model in plain words, a few figures, and how to begin."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QPushButton

from workbench.sdk.declarations import Statistics
from workbench.sdk.narration import Headline

from ..kit.panel import Panel
from ..kit.widgets import Renewable, ShrinkingLabel, column, label, row, tooltip
from ..session.open_run import OpenRun, Status
from ..view.labels import label_among
from .declarations import Context

_COLUMNS = 3
_FIGURE_SCALE = 1.45
"""How much larger than other text a figure is."""


def _headlines(status: Status) -> Sequence[Headline]:
    """A model that declares none has the statistics that it plots."""
    model, parameters = status.model, status.parameters
    if model.headlines:
        return model.headlines(parameters)
    return [Headline(name, label_among(status.world_statistics, name)) for name in model.plotted_in(parameters)]


def _rounded(headline: Headline, value: float | None) -> str:
    if value is None:
        return "–"
    if headline.is_share:
        # Rounding must not make a few look like none, or nearly all look like all.
        return "<1%" if 0 < value < 0.01 else ">99%" if 0.99 < value < 1 else f"{value:.0%}"
    return f"{value:,.0f}" if abs(value) >= 100 or float(value).is_integer() else f"{value:.3g}"


def _notes_button(context: Context) -> QPushButton:
    made = QPushButton("Things to try")
    made.clicked.connect(lambda: context.show_panel("notes"))
    made.hide()
    return made


class Welcome(QFrame):
    """How to begin. It is shown until it is dismissed."""

    shown_or_hidden = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._settings = context.session.settings
        self.advice = label(wraps=True)
        self.tour, self.presets = QPushButton("Take the tour"), QPushButton("Other worlds…")
        self.notes, self.dismiss = _notes_button(context), QPushButton("Got it")
        self.presets.clicked.connect(lambda: context.documents.new())
        self.dismiss.clicked.connect(self._dismiss)
        self.setLayout(column(self.advice, row(self.tour, self.presets, self.notes, None, self.dismiss), margin=0))
        self.setHidden(self._settings.get("welcomed", False))
        context.session.opened.connect(self._advise)

    def setVisible(self, visible: bool) -> None:
        super().setVisible(visible)
        self.shown_or_hidden.emit()

    def _advise(self, status: Status) -> None:
        painting = " Press B to paint, and Ctrl+Z to undo." if status.model.edits else ""
        self.advice.setText(f"Scroll to zoom, and click to look inside.{painting} Drag the timeline to go back.")

    def _dismiss(self) -> None:
        self._settings.set("welcomed", True)
        self.hide()


class OverviewPanel(Panel[Statistics]):
    period = 0.5

    def __init__(self, context: Context) -> None:
        super().__init__(context.session)
        self.introduction, self.welcome = label(wraps=True), Welcome(context)
        self.introduction.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.figures: dict[Headline, QLabel] = {}
        self.captions: dict[Headline, ShrinkingLabel] = {}
        self._grid = Renewable()
        self.notes = _notes_button(context)
        self.welcome.shown_or_hidden.connect(self._offer_notes)
        layout = column(self.introduction, self._grid, row(self.notes, None), None, self.welcome)
        layout.setContentsMargins(8, 0, 8, 4)
        self.setLayout(layout)
        self.session.configured.connect(self._lay_out)

    def rebuild(self, status: Status) -> None:
        self.introduction.setText(status.model.introduction or f"{status.model.title}, after {status.model.author}.")
        self.figures = {}
        self._offer_notes()

    def _offer_notes(self) -> None:
        """While the welcome is shown the button is in its row, as a small screen has no room for another."""
        has_notes = bool(self.session.status and self.session.status.scenario.lesson.notes)
        self.welcome.notes.setVisible(has_notes)
        self.notes.setVisible(has_notes and self.welcome.isHidden())

    def _lay_out(self, status: Status) -> None:
        with self.guarded():
            if (headlines := list(_headlines(status))) != list(self.figures):
                self._make_figures(headlines, {one.name: one.help for one in status.world_statistics})

    def _make_figures(self, headlines: Sequence[Headline], helps: dict[str, str]) -> None:
        grid = QGridLayout(self._grid.renew())
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(0)
        columns = 2 if len(headlines) == 4 else _COLUMNS
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * _FIGURE_SCALE)
        font.setBold(True)
        self.figures = {}
        self.captions = {}
        for number, headline in enumerate(headlines):
            figure, caption = label(), ShrinkingLabel()
            figure.setFont(font)
            figure.setContentsMargins(0, 8, 0, 0)
            figure.setToolTip(tooltip(helps.get(headline.statistic, "")))
            caption.setText(headline.label)
            line, place = divmod(number, columns)
            grid.addWidget(figure, 2 * line, place)
            grid.addWidget(caption, 2 * line + 1, place)
            grid.setColumnStretch(place, 1)
            self.figures[headline] = figure
            self.captions[headline] = caption
        self.invalidate()

    def reading(self) -> Callable[[OpenRun], Statistics]:
        return lambda open_run: open_run.run.statistics()

    def present(self, result: Statistics) -> None:
        for headline, figure in self.figures.items():
            figure.setText(_rounded(headline, result.get(headline.statistic)))
            is_one = figure.text() == "1" and headline.label_for_one
            self.captions[headline].setText(headline.label_for_one if is_one else headline.label)
