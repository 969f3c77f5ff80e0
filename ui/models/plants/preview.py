"""Regrows the plant that is being edited, beside the open run and without touching it."""

from collections.abc import Generator
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QWidget

from workbench.device.device import Device
from workbench.models.plants.genomes import Specimen
from workbench.models.plants.model import PLANTS
from workbench.models.plants.nursery import Growth, growing
from workbench.sdk.fields import Values

from ...kit.session import Session
from ...kit.tasks import Task
from ...kit.widgets import ProblemLabel, column, label
from .time_lapse import TimeLapse

_LINES_FOR_THE_FATE = 7


@dataclass(frozen=True)
class _Request:
    specimen: Specimen
    parameters: Values


class Preview(QWidget):
    """One plant grows at a time. A newer request stops it, and only the newest request's result is ever shown."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.time_lapse, self.fate, self.problem = TimeLapse(), label(wraps=True), ProblemLabel()
        self.fate.setAlignment(self.fate.alignment().AlignTop)
        self.fate.setMinimumHeight(_LINES_FOR_THE_FATE * self.fontMetrics().lineSpacing())
        self.setLayout(column((self.time_lapse, 1), self.problem, self.fate, margin=0))
        self.growth: Growth | None = None
        """That of the newest request, once it has grown."""
        self._wanted: _Request | None = None
        self._under_way: _Request | None = None
        self._device: Device | None = None
        self._is_closing = False
        self._task = Task(session, self)
        self._task.yielded.connect(self._take)
        self._task.ended.connect(self._go_on)
        session.closing.connect(self._close)

    def regrow(self, specimen: Specimen, parameters: Values) -> None:
        """In a world that has these parameters, apart from its size and its mutations."""
        if (request := _Request(specimen, parameters)) == self._wanted:
            return
        self._wanted, self.growth = request, None
        self.problem.report()
        self.fate.setText("Growing…")
        if self._task.running:
            self._task.stop()
        else:
            self._start(request)

    def _start(self, request: _Request) -> None:
        self._under_way = request
        if not self._is_closing:
            self._task.start(partial(self._grow, request), PLANTS)

    def _grow(self, request: _Request, device: Device) -> Generator[Growth | None, None, None]:
        """On the task's thread. Each task is given a new device, which would have to build the kernels again."""
        if self._device is None or self._device.handle != device.handle:
            self._device = device
        yield from growing(request.specimen, request.parameters, self._device)

    def _take(self, growth: Growth | None) -> None:
        if growth and self._under_way is self._wanted:
            self.growth = growth
            self.time_lapse.show_growth(growth)
            self.fate.setText(growth.fate)

    def _go_on(self, problem: str) -> None:
        if problem:
            self._device = None
        if self._wanted and self._wanted is not self._under_way:
            self._start(self._wanted)
        elif problem:
            self._wanted = None  # so that the same plant can be tried again
            self.fate.clear()
            self.problem.report(f"the preview could not be grown: {problem}")

    def _close(self) -> None:
        self._is_closing = True
