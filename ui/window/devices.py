"""Lists and tests the OpenCL devices, and moves the run to one."""

import time
from functools import partial

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QTreeWidget, QTreeWidgetItem, QWidget

import workbench
from workbench.device.device import is_llvmpipe, name_of
from workbench.device.discovery import kind_of, list_devices, open_device

from ..kit.session import Session
from ..kit.widgets import ProblemLabel, column, label

_TRIAL_TICKS = 200
_RESULT = 3


def _listing() -> list[list[str]]:
    return [
        [
            name_of(device),
            kind_of(device),
            f"{device.global_mem_size / 2**30:.1f} GiB",
            "for tests only" * is_llvmpipe(device),
        ]
        for device in list_devices()
    ]


def _trial(number: int) -> str:
    run = workbench.new(device=number, sample_every=0)
    began = time.perf_counter()
    run.step(_TRIAL_TICKS)
    seconds = time.perf_counter() - began
    run.check_invariants()
    return f"works: {_TRIAL_TICKS / seconds:,.0f} ticks/s on a new default world"


class DeviceDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self._session = session
        self.setWindowTitle("Devices")
        self.devices, self.in_use, self.problem = QTreeWidget(), label(wraps=True), ProblemLabel()
        self.devices.setHeaderLabels(["Device", "Kind", "Memory", "Test"])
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

    def refresh(self) -> None:
        self._show_device()
        self._set_waiting(True)
        self._session.send(_listing, self._list, self.problem.report, reads_only=True)
        self.show()
        self.raise_()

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
            partial(_trial, number), report, partial(report, "fails"), "Testing the device", reads_only=True
        )

    def _use(self) -> None:
        session, number = self._session, self.devices.currentIndex().row()
        any_world = session.status is not None

        def switch() -> str:
            device = open_device(number)
            if any_world:
                session.worker.open_run.move_to(device)
            return device.name

        def remember(name: str) -> None:
            session.wanted_device = str(number)
            session.settings.set("device", name)
            self._set_waiting(False)

        self._set_waiting(True)
        session.send(switch, remember, self._fail, "Moving the world")
