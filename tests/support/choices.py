"""Uses a ChoiceBox as a person would."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from support.driver import click, wait_until


def search(box, text):
    """Opens its list, types, and gives the rows that are left."""
    click(box)
    wait_until(box.popup.isVisible)
    QTest.keyClicks(box.popup.search, text)
    return [box.popup.found.item(row).text() for row in range(box.popup.found.count())]


def pick(box, text):
    """Searches, and takes the best match with Return."""
    search(box, text)
    QTest.keyClick(box.popup.search, Qt.Key.Key_Return)
    assert not box.popup.isVisible(), f"nothing matches {text}"
