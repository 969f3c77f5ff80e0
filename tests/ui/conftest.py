import threading

import pytest
from PySide6.QtCore import QEvent, QLocale, Qt
from PySide6.QtWidgets import QApplication
from support.desktop import window_manager
from support.driver import Driver, borrowed_objects, wait_until
from support.worlds import garden
from workbench.ui.window.app import prepare_qt


@pytest.fixture(scope="session")
def qapp_args():
    """The window is tested as it is used: under a window manager."""
    prepare_qt()
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    with window_manager():
        yield []


@pytest.fixture
def launch(qtbot, caplog):
    """Opens windows, and afterwards checks that they left no thread or stale handle behind and logged no fault."""
    threads, drivers = threading.active_count(), []

    def open_window(run=None, **options):
        drivers.append(driver := Driver(**options))
        return driver.open(run) if run else driver

    yield open_window
    borrowed = borrowed_objects()
    for driver in drivers:
        driver.close()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert borrowed == []
    wait_until(lambda: threading.active_count() <= threads)
    assert [record.getMessage() for record in caplog.get_records("call")] == []


@pytest.fixture
def german():
    usual = QLocale()
    QLocale.setDefault(QLocale("de_DE"))
    yield
    QLocale.setDefault(usual)


@pytest.fixture
def app(launch):
    """A window that holds the garden, paused."""
    return launch(garden())
