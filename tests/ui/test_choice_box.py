import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from support.choices import pick, search
from support.driver import click
from workbench.ui.kit.choice_box import ChoiceBox, Option

OPTIONS = [
    Option(None, "nothing"),
    Option("oak", "an oak", "Trees", "It is taller than a rose."),
    Option("rose", "a rose", "Flowers"),
    *(Option(number, f"weed {number}", "Weeds") for number in range(200)),
]


@pytest.fixture
def box(qtbot):
    made = ChoiceBox(OPTIONS)
    made.picked = []
    made.chosen.connect(made.picked.append)
    qtbot.addWidget(made)
    with qtbot.waitExposed(made):
        made.show()
    return made


def test_a_search_looks_at_words_headings_and_notes_and_prefers_words(box):
    assert search(box, "ROSE a") == ["Trees", "an oak", "Flowers", "a rose"]
    QTest.keyClick(box.popup.search, Qt.Key.Key_Return)
    pick(box, "tree")
    assert box.picked == ["rose", "oak"]


def test_the_list_is_short_and_is_worked_by_keys_or_the_mouse(box):
    search(box, "")
    assert box.popup.height() < 400
    QTest.keyClick(box.popup.search, Qt.Key.Key_Down)
    assert box.popup.note.text() == "It is taller than a rose."
    found = box.popup.found
    click(found.viewport(), found.visualItemRect(found.item(4)).center())
    assert (box.picked, box.value) == (["rose"], "rose")


def test_nothing_is_chosen_by_a_failed_search_by_escape_or_by_the_program(box):
    assert search(box, "cactus") == ["Nothing matches"]
    QTest.keyClick(box.popup.search, Qt.Key.Key_Return)
    QTest.keyClick(box.popup.search, Qt.Key.Key_Escape)
    box.set_value(7)
    box.offer(OPTIONS[5:])
    assert (box.popup.isVisible(), box.picked, box.currentText()) == (False, [], "weed 7")


def test_a_list_that_has_been_open_can_open_again_with_fewer_options(box):
    pick(box, "weed 150")
    search(box, "")
    box.offer(OPTIONS[:2])
    assert search(box, "") == ["nothing", "Trees", "an oak"]
