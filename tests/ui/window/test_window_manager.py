"""The wheel, the keyboard's focus and the order of windows, under a window manager."""

import subprocess

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QComboBox, QScrollArea, QSplitter, QTabBar
from support.desktop import stacking_order
from support.driver import click, pause, scroll, type_into, wait_until
from support.lively import lively
from support.worlds import garden

import workbench


def press_space():
    """To whatever has the focus, unlike the driver's `key`."""
    QTest.keyClick(QApplication.focusWindow(), Qt.Key.Key_Space)


def own_part(control):
    """A point that is not on a spin box's inner field, which passes on only real wheel events."""
    return (control.width() - 5, control.height() // 2) if isinstance(control, QAbstractSpinBox) else None


def turn_real_wheel(widget):
    place = widget.mapToGlobal(widget.rect().center())
    subprocess.run(["xdotool", "mousemove", str(place.x()), str(place.y()), "click", "5"], check=True)
    pause(0.1)
    subprocess.run(["xdotool", "mousemove", "1919", "1079"], check=True)


def test_the_wheel_over_a_rules_action_scrolls_the_form(launch):
    app = launch(workbench.new(model="atoms", preset="ingestion"))
    panel = app.panel("Reactions")
    action, form = panel.form.inputs["action"].combo, panel.rules.findChild(QScrollArea)
    panel.rules.findChild(QSplitter).setSizes([2, 1])  # The form would otherwise fit.
    pause(0.05)
    form.ensureWidgetVisible(action, 0, 0)
    before = form.verticalScrollBar().value()
    turn_real_wheel(action)
    wait_until(lambda: form.verticalScrollBar().value() > before)
    assert (app.run.log, action.hasFocus()) == ((), False)


@pytest.mark.parametrize("model", ["microcosm", "pair-rules", "atoms"])
def test_no_control_takes_the_wheel_without_the_focus(launch, model):
    app, tried = launch(workbench.new(lively(model))), set()
    for panel_id in sorted(app.window.docks.offered):
        app.window.docks.bring_forward(panel_id)
        app.settle()
        for kind in (QComboBox, QAbstractSpinBox, QTabBar):
            for control in set(app.window.findChildren(kind)) - tried:
                if control.isVisible() and control.visibleRegion().contains(control.rect().center()):
                    tried.add(control)
                    state = control.text if kind is QAbstractSpinBox else control.currentIndex
                    before = state()
                    for notches in (-1, 1):
                        scroll(control, own_part(control), notches)
                        assert (state(), control.hasFocus()) == (before, False), panel_id
    assert len(tried) > 8
    assert app.run.log == ()


def test_a_control_with_the_focus_takes_the_wheel(app):
    size = app.panel("Brush").brush_size
    click(size)
    scroll(size, own_part(size), 1)
    assert size.value() == 6


@pytest.mark.parametrize("first", ["atoms", "microcosm"])
def test_space_pauses_a_new_world_though_a_field_had_the_focus(launch, first):
    app = launch(workbench.new(lively(first)))
    form = app.panel("Brush").forms[app.panel("Brush").kinds.currentData()]
    click(next(iter(form.inputs.values())).line)

    def choose_microcosm(gallery):
        gallery.models.setCurrentIndex(0)
        for line in gallery.numbers.values():
            line.setText("64")
        gallery.accept()

    run_number = app.session.status.run_number
    app.will_answer(choose_microcosm)
    app.press("New World")
    wait_until(
        lambda: app.session.status.run_number != run_number and app.session.playing and app.window.isActiveWindow()
    )
    press_space()
    assert (app.session.playing, app.panel("Brush").forms["add_enval"].inputs["amount"].value()) == (False, 0.5)


def test_space_plays_after_the_focused_field_has_gone_behind_a_tab(app):
    search = app.panel("Parameters").search
    click(search)
    app.panel("Inspector")
    press_space()
    assert (app.session.playing, search.text()) == (True, "")


def test_space_plays_after_the_focused_button_has_gone(app):
    panel = app.panel("Parameters")
    type_into(panel.rows["width"].input.line, "48")
    app.settle()
    click(panel.restart)
    wait_until(lambda: app.session.status.parameters["width"] == 48)
    assert app.view.hasFocus()


def test_floating_panels_come_back_in_front_and_stay_there(app, launch):
    for panel_id in ("brush", "inspector"):
        app.panel(panel_id)
        app.window.docks.docks[panel_id].setFloating(True)
    app.settle().window.leave()
    again = launch(garden())
    windows = [again.window, again.window.docks.docks["brush"], again.window.docks.docks["inspector"]]

    def main_window_is_behind():
        order, ids = stacking_order(), [window.winId() for window in windows]
        return set(ids) <= set(order) and min(ids, key=order.index) == ids[0]

    wait_until(main_window_is_behind)
    again.window.raise_()
    again.focus()
    assert main_window_is_behind()
