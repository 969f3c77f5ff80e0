"""How responsive the window stays: `xvfb-run -s "-screen 0 1920x1080x24" python benchmarks/window.py`.

With `--zooms` it measures only the view, at each level of detail.
"""

import os
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication
from workbench.ui.window.app import prepare_qt
from workbench.ui.window.main_window import MainWindow

import workbench
from workbench.runs.branch import Branch
from workbench.runs.history import History
from workbench.runs.scenario import choose_scenario
from workbench.runs.series import Series
from workbench.sdk.inspection import Change

FAMILY = ("tree", "muller")
SCALES = 1, 2, 7, 15, 29, 36, 60, 200
"""Pixels to a tile: each level, and the fades between them, where two are drawn."""


def stalls(seconds, each_beat=lambda: None, until=lambda: False):
    """The milliseconds between the beats of a 10 ms timer."""
    beats, loop, timer = [time.perf_counter()], QEventLoop(), QTimer(timerType=Qt.TimerType.PreciseTimer)

    def beat():
        beats.append(time.perf_counter())
        each_beat()
        if beats[-1] - beats[0] > seconds or until():
            loop.quit()

    timer.timeout.connect(beat)
    timer.start(10)
    loop.exec()
    timer.stop()
    return np.diff(beats) * 1000


def report(name, gaps, extra=""):
    print(f"{name}: 99th percentile {np.percentile(gaps, 99):.0f} ms, longest {gaps.max():.0f} ms{extra}", flush=True)


def settle(window):
    """Returns the seconds that it took."""
    return stalls(300, until=lambda: window.session.is_idle).sum() / 1000


def standard_job(window, name):
    session = window.session
    session.open(lambda _: workbench.new(base_enval=0.0527))
    settle(window)
    session.do(lambda open_run: open_run.selection.select_kin(("lineage", 1)))
    session.set_speed(None)
    settle(window)
    session.play(True)
    gaps = stalls(300, until=lambda: session.status.tick >= 6000)
    session.play(False)
    report(name, gaps, f", {session.status.tick / gaps.sum() * 1000:.0f} ticks/s")


def large_tree(window):
    run = workbench.new(base_enval=0.0527, mutation_rate=0.3)
    while len(run.phylogeny()) < 10_000:
        run.step(200)
    taxa, tree = len(run.phylogeny()), window.panels["tree"].widget
    window.session.open(lambda _: run)
    for panel_id in FAMILY:
        window.docks.bring_forward(panel_id)
    settle(window)
    box = tree.plot.item.getViewBox()
    box.scaleBy(y=0.2)
    gaps = stalls(5, lambda: (box.translateBy(y=10), box.sigRangeChangedManually.emit([False, True])))
    report(f"dragging a tree of {taxa:,} taxa", gaps)
    settle(window)
    tree.choose(0)
    print(f"choosing a clade, until the map and both plots are drawn: {settle(window):.2f} s")


def drawing_clock():
    """Gives the CPU time so far of the window's thread and of software OpenGL's, which other work does not add to."""
    tasks = [task for task in Path("/proc/self/task").glob("*") if (task / "comm").read_text().startswith("llvmpipe")]
    return lambda: time.thread_time() + sum(int((task / "schedstat").read_text().split()[0]) for task in tasks) / 1e9


def every_zoom(window, name, make):
    """Pans over a crowd of cells in the middle of a running world."""
    session, view, draws = window.session, window.viewport, []
    session.open(lambda _: make())
    settle(window)
    view.fit()
    whole, counter = view.camera, view.canvas.events.draw.connect(draws.append)
    print(f"{name}, in {view.width()} × {view.height()} pixels:")
    clock, spent = drawing_clock(), []

    def pan():
        spent.append(clock())
        view.set_camera(view.camera.panned((1, 1)))

    session.play(True)
    for scale in (whole.scale, *(scale for scale in SCALES if scale > whole.scale)):
        view.set_camera(replace(whole, zoom=scale / whole.scale))
        draws.clear()
        spent.clear()
        gaps = stalls(6, pan)
        rate, work = len(draws) / gaps.sum() * 1000, np.percentile(np.diff(spent), 99) * 1000
        report(f"  {scale:.3g} pixels to a tile", gaps, f", {work:.0f} ms of CPU, {rate:.1f} pictures/s")
    session.play(False)
    view.canvas.events.draw.disconnect(counter)


def crowded(width, height):
    run = workbench.new(width=width, height=height, base_enval=0.05)
    run.edit("place_founders", {"x": width // 2, "y": height // 2, "radius": 120}, density=1)
    return run


def zooms(window):
    every_zoom(window, "the default world", lambda: crowded(320, 240))
    every_zoom(window, "2048 × 2048", lambda: crowded(2048, 2048))
    every_zoom(window, "plants", lambda: workbench.new(model="plants", preset="meadow").step(300))


def panels_and_edits(window):
    session, view, docks = window.session, window.viewport, window.docks.docks

    session.open(lambda _: workbench.new())
    settle(window)
    areas = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea
    for number, (panel_id, dock) in enumerate(
        (panel_id, dock) for panel_id, dock in docks.items() if not dock.isHidden()
    ):
        window.removeDockWidget(dock)
        window.addDockWidget(Qt.DockWidgetArea.BottomDockWidgetArea if panel_id in FAMILY else areas[number % 2], dock)
        dock.show()
    standard_job(window, "flat out, every dock in view")
    view.setFixedSize(view.size())
    for dock in docks.values():
        dock.hide()
    standard_job(window, "flat out, every dock hidden")
    view.setMinimumSize(200, 150)
    view.setMaximumSize(10_000, 10_000)
    window.docks.reset()

    large_tree(window)
    window.docks.reset()

    def with_a_million_samples(_):
        scenario, ticks = choose_scenario(preset="pond"), np.arange(1e6)
        columns = {"tick": ticks, "population": np.random.default_rng(0).normal(size=len(ticks)).cumsum()}
        series = Series.from_columns([statistic.name for statistic in scenario.model.statistics], columns)
        return workbench.Run(History(scenario, [Branch(1, scenario.model.rules_version, series, end=len(ticks))]))

    session.open(with_a_million_samples)
    settle(window)
    box = window.panels["time-series"].widget.plots[0].plot.item.getViewBox()
    report(
        "dragging a plot of a million samples",
        stalls(5, lambda: (box.translateBy(x=50), box.sigRangeChangedManually.emit([True, False]))),
    )

    session.open(lambda _: workbench.new(width=2048, height=2048, initial_cells=20_000, base_enval=0.05))
    print(f"opening 2048 × 2048: {settle(window):.1f} s")
    view.zoom(6)
    session.play(True)
    gaps = stalls(15, lambda: view.set_camera(view.camera.panned((3, 2))))
    session.play(False)
    report("panning it while it runs", gaps, f", {session.status.tick / gaps.sum() * 1000:.0f} ticks/s")
    settle(window)
    for kind in ("add_enval", "add_molecules", "place_founders", "kill"):
        session.do(
            lambda open_run, kind=kind: open_run.change(Change("", kind, {}), {"x": 1000, "y": 1000, "radius": 50})
        )
        print(f"{kind} on a disc of radius 50, until drawn: {settle(window):.2f} s")
    session.travel(lambda run, progress: run.undo(progress), "")
    print(f"undo: {settle(window):.2f} s")


def main():
    prepare_qt()
    application = QApplication([])
    window = MainWindow()
    window.resize(1920, 1080)
    window.welcome.hide()
    window.show()
    zooms(window)
    if "--zooms" not in sys.argv:
        panels_and_edits(window)
    window.leave()
    application.quit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["MICROCOSM_HOME"] = home
        main()
