"""Seeded random use of the real window. It counts where it has been, and goes where it has been least."""

import time
from collections import Counter
from pathlib import Path
from random import Random

import tomli_w
from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog
from workbench.ui.kit.tasks import Task
from workbench.ui.window.help import Manual

import workbench
from support import samples
from support.driver import Driver, click, drag, pause, scroll, wait_until
from support.monkey.answers import Answers
from support.monkey.hands import Hands, controls_in
from workbench.models.registry import MODELS
from workbench.runs.runfile import image_of, read_stream
from workbench.runs.scenario import presets

LEFT_ALONE = {"quit", "log", "devices", "about"}
"""They leave the program, or take minutes."""
FAVOURITES = ["undo", "redo", "play", "brush-tool", "select-tool", "step-back", "fork"] * 2
CONSOLE_LINES = [
    "run.step(5)",
    "run.statistics()",
    "run.undo()",
    "run.seek(0)",
    "run.fork()",
    "run.reseed('other')",
    "run.bookmark('here')",
    "run.track({'east': 'mean(tiles.x)'})",
    "run.edit('kill', density=0.5)",
    "run.edit('build_wall', {'x': 3, 'y': 3, 'radius': 2})",
    "run.chemistry().table('food_web')",
    "workbench.attach_film(run, {'keys': [{'at': 0}, {'at': 1, 'tick': run.tick}]})",
    "print(np.arange(5000))",
    "1 / 0",
]
"""Nothing else is ever typed there."""
LEAD = 25
"""Once all the panels of one model are this many actions ahead of some other, it changes the model."""
MOST_TILES = 10_000
PATIENCE = 2.0
"""The seconds of CPU time for which a long job is waited for, before it is cancelled."""


def write_files_to_open():
    """In the current folder."""
    samples.write_maps(Path())
    run = samples.forked_run()
    run.save("forked.microcosm")
    lesson = {"parameters": {"width": 19, "height": 13, "initial_cells": 20}, **samples.LESSON}
    short_film = {"size": "96x54", "fps": 2, "keys": [{"at": 0, "caption": "A start"}, {"at": 2, "tick": 1}]}
    for name, data in {"lesson": lesson, "film": short_film, "forked": samples.FILM, "design": samples.PLAN}.items():
        Path(f"{name}.toml").write_text(tomli_w.dumps(data))
    workbench.sweep("design.toml", "sweep")


def _tiles(parameters):
    return parameters["width"] * parameters["height"]


def check_run(open_run):
    """Its ledgers hold, it can be saved, and its log leads to where it stands."""
    run = open_run.run
    run.check_invariants()
    saved = read_stream(image_of(run.saved(), 0))
    if saved.is_at_the_end and run.tick * _tiles(run.parameters) < MOST_TILES * 1000:
        with workbench.Run(saved.history, None, run.device) as again:
            assert again.seek(run.tick).digest() == run.digest(), "a replay leads elsewhere"


class Monkey:
    def __init__(self, seed, favourites=()):
        """It visits only the `favourites`, which are panels' ids, if there are any."""
        self.random, self.app = Random(seed), Driver()
        self.window, self.session = self.app.window, self.app.session
        self.hands = Hands(self.random)
        self.answers = Answers(self.hands)
        self.panels = Counter(dict.fromkeys(favourites or self.window.panels, 0))
        self.commands = Counter({name: 0 for name in self.window.menus.actions if name not in LEFT_ALONE})
        self.has_favourites = bool(favourites)
        self.others = Counter()
        self.runs_checked = 0
        write_files_to_open()
        self.open_another_world()

    @property
    def actions(self):
        return self.panels.total() + self.commands.total() + self.others.total()

    def _least_used(self, counts, names):
        return min(names, key=lambda name: (counts[name] + 1) * self.random.uniform(1, 2))

    def _is_free(self):
        return not (QApplication.activeModalWidget() or QApplication.activePopupWidget())

    def _breathe(self):
        pause(self.random.choice([0.001, 0.003, 0.02]))
        wait_until(self._is_free)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        for window in QApplication.topLevelWidgets():
            if isinstance(window, Manual):
                window.hide()  # It has links to the web.

    def visit_a_side_window(self):
        """Such as the plant editor."""
        shown = [one for one in QApplication.topLevelWidgets() if isinstance(one, QDialog) and one.isVisible()]
        for window in shown:
            for _ in range(self.random.randint(10, 40)):
                if window.isVisible() and (controls := controls_in(window)):
                    self.others[window.windowTitle()] += self.hands.use(self.random.choice(controls))
                    self._breathe()
            if self.random.random() < 0.6:
                window.close()

    def _tasks(self):
        return [task for task in self.window.findChildren(Task) if task.running]

    def let_jobs_end(self):
        deadline = time.process_time() + PATIENCE

        def have_ended():
            if time.process_time() > deadline:
                self.session.worker.cancel()
                for task in self._tasks():
                    task.stop()
            return not (self.session.worker.busy or self._tasks()) and self._is_free()

        wait_until(have_ended)

    def come_to_rest(self):
        """And checks the run."""
        self.let_jobs_end()
        # A new world that was asked for earlier may still open, and play.
        wait_until(lambda: self.session.play(False) if self.session.playing else self.session.is_idle)
        if self.session.status:
            self.session.do(check_run, failed=self._fail)
            wait_until(lambda: self.session.is_idle)
            self.runs_checked += 1

    def _fail(self, message):
        raise AssertionError(message)

    def open_another_world(self):
        """Of a model that has the panel that was used least."""
        random = self.random
        self.come_to_rest()
        panel = self.window.panels[min(self.panels, key=lambda name: self.panels[name] + random.uniform(0, LEAD))]
        model = random.choice([model for model in MODELS.values() if panel.suits(model)])
        stories = [name for name in samples.STORIES if samples.contract_for(name).model == model.name]
        small = [one for one in presets(model).values() if _tiles(one.parameters) <= MOST_TILES]
        lively = samples.contract_for(random.choice(stories)).lively()
        scenario = random.choice(small) if small and random.random() < 0.4 else lively
        ticks = random.choice([0, 30, 100, 200])
        self.session.open(lambda device: workbench.new(scenario, device=device).step(ticks))
        self.others["worlds"] += 1
        self.come_to_rest()

    def visit_a_panel(self):
        offered = [name for name in self.panels if name in self.window.docks.offered]
        if not offered or min(map(self.panels.get, offered)) > min(self.panels.values()) + LEAD:
            self.open_another_world()
            return
        name = self._least_used(self.panels, offered)
        panel = self.window.panels[name].widget
        if self.random.random() < 0.5:
            self._click_a_cell()
            self._breathe()
        for _ in range(self.random.randint(3, 12)):
            if panel.visibleRegion().isEmpty():
                self.window.docks.bring_forward(name)
                pause(0.05)
                wait_until(self._is_free)
            if name == "console" and self.random.random() < 0.8:
                self.panels[name] += self._type_a_line(panel)
            elif controls := controls_in(panel):
                self.panels[name] += self.hands.use(self.random.choice(controls))
            self._breathe()
            if self.random.random() < 0.3:
                self.let_jobs_end()

    def _type_a_line(self, console):
        if console.widget is None or console.command:
            return False
        console.widget.input_buffer = self.random.choice(CONSOLE_LINES)
        QTest.keyClick(console.widget.editor, Qt.Key.Key_Return, Qt.KeyboardModifier.ShiftModifier)
        return True

    def use_a_command(self):
        actions = self.window.menus.actions
        offered = [name for name in self.commands if actions[name].isEnabled() and actions[name].isVisible()]
        name = (
            self.random.choice(FAVOURITES) if self.random.random() < 0.3 else self._least_used(self.commands, offered)
        )
        if name in offered:
            self.commands[name] += 1
            actions[name].trigger()

    def use_the_view(self):
        view, point_in, way = self.app.view, self.hands.point_in, self.random.random()
        if view.visibleRegion().isEmpty():
            return
        self.others["view"] += 1
        if way < 0.35:
            drag(view, point_in(view), point_in(view))
        elif way < 0.6:
            click(view, point_in(view), times=self.random.choice([1, 1, 2]))
        elif way < 0.9:
            self._click_a_cell()
        else:
            scroll(view, point_in(view), self.random.choice([-2, 2]))

    def _click_a_cell(self):
        """Much needs one to be inspected, and a click at random seldom finds one."""

        def click_one(cells):
            if len(cells.get("x", ())) and self._is_free() and self.app.view.isVisible():
                row = self.random.randrange(len(cells["x"]))
                x, y = self.app.at(int(cells["x"][row]), int(cells["y"][row]))
                if self.app.view.rect().contains(int(x), int(y)):
                    self.app.view.set_tool("select")
                    click(self.app.view, (x, y))

        self.session.do(lambda open_run: open_run.run.cells() if open_run.run.model.cells else {}, click_one)

    def use_the_bars(self):
        """The time line, the branches, the legend and the key."""
        if controls := controls_in(self.window.centralWidget()):
            self.others["bars"] += self.hands.use(self.random.choice(controls))

    def move_a_dock(self):
        docks = [dock for dock in self.window.docks.docks.values() if dock.toggleViewAction().isVisible()]
        dock, other = self.random.sample(docks, 2)
        moves = [
            dock.toggleViewAction().trigger,
            lambda: dock.setFloating(not dock.isFloating()),
            lambda: self.window.tabifyDockWidget(other, dock),
            self.window.docks.reset,
        ]
        self.random.choice(moves)()
        self.others["docks"] += 1

    def act(self):
        ways = {
            self.visit_a_panel: 80 if self.has_favourites else 20,
            self.use_a_command: 35,
            self.use_the_view: 30,
            self.use_the_bars: 10,
            self.move_a_dock: 2,
            self.open_another_world: 1.2,
        }
        self.random.choices(list(ways), list(ways.values()))[0]()
        self._breathe()
        self.visit_a_side_window()
        status = self.session.status
        if _tiles(status.parameters) > 4 * MOST_TILES:
            self.open_another_world()
        elif self.session.playing and self.random.random() < 0.25:
            self.session.play(False)  # Drawing a world that plays would take most of the time.
