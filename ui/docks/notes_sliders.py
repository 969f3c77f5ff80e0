"""A lesson's sliders."""

from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QSlider

from workbench import InputError
from workbench.runs.lessons import Slider
from workbench.runs.overriding import value_of

from ..kit.widgets import Renewable, label, shown, tooltip
from ..session.open_run import Status
from .declarations import Context


class StopSlider(QSlider):
    """Moves among some values, and has a label for the present one, which may lie between them."""

    chosen = Signal(object)

    def __init__(self, stops: list[float], restarts: bool) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.stops, self.restarts = stops, restarts
        self.reading = label()
        self.reading.setMinimumWidth(self.fontMetrics().horizontalAdvance("0.0000"))
        self.setRange(0, len(stops) - 1)
        self.setPageStep(max(1, len(stops) // 10))
        self.setTracking(False)  # so that a drag is one edit, which one Undo takes back
        self.sliderMoved.connect(lambda place: self.reading.setText(shown(stops[place])))
        self.valueChanged.connect(lambda place: self.chosen.emit(stops[place]))

    def show_value(self, value: float | None) -> None:
        if self.isSliderDown():
            return
        self.reading.setText("not set" if value is None else shown(value))
        self.blockSignals(True)
        self.setValue(min(range(len(self.stops)), key=lambda place: abs(self.stops[place] - (value or 0))))
        self.blockSignals(False)


class Sliders(Renewable):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._session, self._documents = context.session, context.documents
        self._offered: list[tuple[Slider, list[float], bool]] = []
        self.sliders: dict[str, StopSlider] = {}

    def offer(self, sliders: tuple[Slider, ...], status: Status) -> None:
        """Shows those whose numbers the world has, at their present values."""
        offered = []
        for slider in sliders:
            with suppress(InputError):  # the panel reports the lesson's problems
                stops = slider.stops(slider.field_in(status.model, status.parameters))
                is_live = status.model.parameters[slider.parameter.partition(".")[0]].live
                offered.append((slider, stops, slider.restarts or not is_live))
        if offered != self._offered:
            self._offered = offered
            self._build()
        self._show_values()

    def _build(self) -> None:
        grid = QGridLayout(self.renew())
        grid.setContentsMargins(4, 0, 4, 0)
        grid.setVerticalSpacing(2)
        grid.setColumnStretch(0, 1)
        grid.setColumnStretch(1, 1)
        self.sliders = {}
        for line, (slider, stops, restarts) in enumerate(self._offered):
            made = self.sliders[slider.parameter] = StopSlider(stops, restarts)
            made.setAccessibleName(slider.label)
            effect = "starts the world again" if restarts else "changes the world from this tick on"
            made.setToolTip(tooltip(f"{slider.parameter}. Moving it {effect}."))
            made.chosen.connect(partial(self._set, slider.parameter, restarts))
            for place, widget in enumerate((label(slider.label, wraps=True), made, made.reading)):
                grid.addWidget(widget, line, place)

    def _show_values(self) -> None:
        if status := self._session.status:
            for name, slider in self.sliders.items():
                if name.partition(".")[0] in status.parameters:
                    slider.show_value(value_of(status.model.parameters, status.parameters, name))

    def _set(self, name: str, restarts: bool, value: float) -> None:
        if restarts:
            try:
                self._documents.restart(parameters={name: value})
            except InputError as error:
                self._session.message.emit(str(error))
        else:
            self._session.do(lambda open_run: open_run.run.set(**{name: value}))
        # The value may be refused, or the user may keep the present run. A restart takes up to three jobs to say so.
        self._show_values_after(3 if restarts else 1)

    def _show_values_after(self, jobs: int) -> None:
        if jobs:
            self._session.after_jobs(partial(self._show_values_after, jobs - 1))
        else:
            self._show_values()
