"""Lists and tests the OpenCL devices, and moves the run to one."""

from functools import partial

import pyopencl as cl
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QTreeWidget, QTreeWidgetItem, QWidget

from workbench.device.device import is_llvmpipe, name_of
from workbench.device.discovery import kind_of, list_devices
from workbench.errors import DeviceError
from workbench.models.registry import DEFAULT_MODEL, model_named
from workbench.runs.verification.choosing import choose_device
from workbench.runs.verification.verdicts import examine, known_verdict
from workbench.sdk.model import Model

from ..kit.session import Session
from ..kit.widgets import ProblemLabel, column, label

_COLUMNS = ("Device", "Kind", "Memory")
_RESULT = len(_COLUMNS)


def _standing(device: cl.Device, model: Model) -> str:
    if is_llvmpipe(device):
        return "for tests only"
    verdict = known_verdict(device, model)
    if verdict is None:
        return "not tried yet"
    return "fails" if verdict.problem else "works"


def _listing(model: Model) -> list[list[str]]:
    return [
        [name_of(device), kind_of(device), f"{device.global_mem_size / 2**30:.1f} GiB", _standing(device, model)]
        for device in list_devices()
    ]


def _trial(number: int, model: Model) -> str:
    device = list_devices()[number]
    verdict = examine(device, model, timed=True)
    if not verdict.speed:
        raise DeviceError(f"{model.title} cannot run on {name_of(device)}: {verdict.problem}")
    return f"works: {verdict.speed['ticks_per_second']:,.0f} ticks/s on the preset {verdict.speed['preset']}"


class DeviceDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self._session = session
        self.setWindowTitle("Devices")
        self.devices, self.in_use, self.problem = QTreeWidget(), label(wraps=True), ProblemLabel()
        self.devices.setRootIsDecorated(False)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self.test = buttons.addButton("Test", QDialogButtonBox.ButtonRole.ActionRole)
        self.use = buttons.addButton("Use this device", QDialogButtonBox.ButtonRole.ActionRole)
        self.setLayout(column((self.devices, 1), self.in_use, self.problem, buttons, margin=10))
        self.resize(800, 280)
        buttons.rejected.connect(self.reject)
        self.test.clicked.connect(self._test)
        self.use.clicked.connect(self._use)
        session.changed.connect(self._show_device)
        session.opened.connect(self._follow_the_model)

    @property
    def _model(self) -> Model:
        """A device is tested and chosen for the open model."""
        return self._session.status.model if self._session.status else model_named(DEFAULT_MODEL)

    def refresh(self) -> None:
        self._show_device()
        self._ask_for_list()
        self.show()
        self.raise_()

    def _follow_the_model(self) -> None:
        if self.isVisible():
            self._ask_for_list()

    def _ask_for_list(self) -> None:
        self._set_waiting(True)
        self.devices.setHeaderLabels([*_COLUMNS, f"Test with {self._model.title}"])
        self._session.send(partial(_listing, self._model), self._list, self.problem.report, reads_only=True)

    def _show_device(self) -> None:
        status = self._session.status
        self.in_use.setText(f"The world runs on {status.device}. It is the same run on any device." if status else "")

    def _set_waiting(self, waiting: bool) -> None:
        self.problem.report()
        for button in (self.test, self.use):
            button.setEnabled(not waiting)

    def _list(self, rows: list[list[str]]) -> None:
        self.devices.clear()
        items = [QTreeWidgetItem(self.devices, row) for row in rows]
        in_use = self._session.status.device if self._session.status else ""
        self.devices.setCurrentItem(next((item for item in items if item.text(0) == in_use), items[0]))
        for place in range(_RESULT):
            self.devices.resizeColumnToContents(place)
        self._set_waiting(False)

    def _fail(self, message: str) -> None:
        self._set_waiting(False)
        self.problem.report(message)

    def _test(self) -> None:
        number = self.devices.currentIndex().row()

        def report(result: str, problem: str = "") -> None:
            if item := self.devices.topLevelItem(number):
                item.setText(_RESULT, result)
            self._fail(problem)

        report("testing…")
        self._set_waiting(True)
        self._session.send(
            partial(_trial, number, self._model),
            report,
            partial(report, "fails"),
            "Testing the device",
            reads_only=True,
        )

    def _use(self) -> None:
        session, number = self._session, self.devices.currentIndex().row()
        any_world = session.status is not None
        model = self._model

        def switch() -> str:
            device = choose_device(model, number).device
            # A world of another model may have been opened meanwhile, for which the device has not been tried.
            if any_world and session.worker.open_run.run.model is model:
                session.worker.open_run.move_to(device)
            return device.name

        def remember(name: str) -> None:
            session.devices.pick(model, number, name)
            self._ask_for_list()

        self._set_waiting(True)
        session.send(switch, remember, self._fail, "Moving the world")
