"""Takes the manual's pictures: `python packaging/make_window_pictures.py [first-screen | PAGE]...`.

It needs a screen larger than 1366 × 768, as `xvfb-run -s "-screen 0 1920x1080x24"` gives. The tour's pictures follow
the steps of docs/tour.md.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageQt
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QWidget
from workbench.ui.kit.theme import apply_theme
from workbench.ui.models.plants.drafts import Draft
from workbench.ui.session.open_run import OpenRun
from workbench.ui.session.selection import CLADE
from workbench.ui.window.app import start_qt

import workbench
from workbench.making.plants import Do, Genome
from workbench.models.morphogenesis.offers import gene_offers
from workbench.models.morphogenesis.workshop import Workshop

DOCS = Path(__file__).parents[1] / "docs"
SIZE = 1366, 768
TOUR_TICK = 6400


class Studio:
    def __init__(self) -> None:
        from workbench.ui.window.main_window import MainWindow  # It loads vispy, which must come after Qt.

        self.window = MainWindow(safe_mode=True)
        self.session, self.view = self.window.session, self.window.viewport
        apply_theme("light")
        self.window.setWindowState(Qt.WindowState.WindowNoState)
        self.window.resize(*SIZE)
        self.window.show()

    def settle(self) -> None:
        """Waits until the window has been idle for many turns of its event loop, and so has drawn itself."""
        idle_turns = 0
        while idle_turns < 100:
            QApplication.processEvents()
            time.sleep(0.005)
            idle_turns = idle_turns + 1 if self.session.is_idle else 0

    def open(self, run: workbench.Run) -> None:
        self.session.open(lambda _: run)
        self.settle()
        self.window.docks.reset()
        self.view.fit()

    def do(self, work: Callable[[OpenRun], object]) -> None:
        self.session.do(work, failed=sys.exit)
        self.settle()

    def panel(self, panel_id: str) -> QWidget:
        self.window.docks.bring_forward(panel_id)
        self.settle()
        return self.window.panels[panel_id].widget

    def press(self, action: str) -> None:
        self.window.menus.actions[action].trigger()
        self.settle()

    def look_at(self, x: int, y: int, pixels_to_a_tile: float) -> None:
        camera = self.view.camera
        zoom = camera.zoom * pixels_to_a_tile / camera.scale
        self.view.set_camera(replace(camera, centre=camera.lattice.middle(x, y), zoom=zoom))

    def inspect(self, run: workbench.Run, scores: np.ndarray) -> tuple[int, int]:
        """Clicks the cell with the highest score, and gives its column and row."""
        tile = int(run.cell_columns([])["tile"][scores.argmax()])
        self.do(lambda open_run: open_run.selection.click(tile))
        y, x = divmod(tile, run.parameters["width"])
        return x, y

    def take(self, name: str, panel: QWidget | None = None) -> None:
        """Saves a picture of the window, or of one of its panels."""
        self.settle()
        pixels = panel.grab() if panel else self.window.screen().grabWindow(self.window.winId())
        picture = ImageQt.fromqpixmap(pixels).convert("RGB")
        picture.save(DOCS / f"{name}.png", optimize=True)


def lively_run() -> workbench.Run:
    return workbench.new(preset="lively").step(TOUR_TICK)


def first_screen(studio: Studio) -> None:
    studio.open(workbench.new(preset="wild").step(2500))
    studio.window.welcome.show()
    studio.take("workbench")


def tour(studio: Studio) -> None:
    studio.open(run := lively_run())
    studio.take("tour-lively")

    chronicle = studio.panel("chronicle")
    line = next(line for line, event in enumerate(chronicle.listed) if "predator" in event.text)
    chronicle.list.setCurrentItem(chronicle.list.topLevelItem(line))
    chronicle.list.itemClicked.emit(chronicle.list.currentItem(), 0)
    studio.settle()
    studio.view.zoom(5)
    studio.press("key")
    studio.take("tour-predator")
    studio.press("key")

    studio.session.seek(TOUR_TICK)
    studio.press("fit")
    studio.panel("lineages").view.selectRow(0)
    studio.panel("time-series").add_kin.click()
    studio.take("tour-lineage")

    studio.panel("microcosm/metabolism")
    histogram = studio.panel("histogram")
    histogram.choosers[0].setCurrentText("Enzyme count")
    histogram.split.setCurrentText("Selection, as shares")
    histogram.invalidate()
    studio.take("tour-metabolism")
    studio.window.docks.docks["microcosm/metabolism"].close()

    studio.press("select-none")
    studio.press("fork")
    studio.panel("overview")
    plots = studio.panel("time-series")
    for plot in plots.plots:
        plot.choices.itemClicked.emit(plot.choices.item(plot.choices.count() - 1))
    studio.panel("console").widget.execute('run.edit("kill", run.channel("enval") < 0)\nrun.step(400)')
    while run.tick < TOUR_TICK + 400:
        studio.settle()
    studio.take("tour-fork")


def analysis(studio: Studio) -> None:
    studio.open(run := workbench.new(preset="succession").step(12_000))
    taxa = run.phylogeny().taxa
    is_young = taxa["origin"] > run.tick // 3
    number = int(taxa["taxon"][np.where(is_young, taxa["clade_cells"], 0).argmax()])
    studio.do(lambda open_run: open_run.selection.select_kin((CLADE, number)))
    studio.press("family-tree")
    studio.take("analysis")


def chemistry(studio: Studio) -> None:
    studio.open(run := workbench.new(preset="pond").step(3000))
    lineages = run.cells()["lineage"]
    studio.inspect(run, lineages == np.bincount(lineages).argmax())
    studio.take("chemistry", studio.panel("microcosm/metabolism"))


def why_it_won(studio: Studio) -> None:
    studio.open(run := workbench.new(preset="arms-race", width=96, height=72).step(4000))
    cells = run.cells()
    studio.inspect(run, cells["generation"] * (cells["attack"] > 0))
    studio.press("descent")
    descent = studio.panel("descent")
    while descent.line is None:
        studio.settle()

    def answer_the_dialog() -> None:
        dialog = QApplication.activeModalWidget()
        if dialog is None:
            QTimer.singleShot(100, answer_the_dialog)
            return
        dialog.inputs["ticks"].set_value(40)
        dialog.inputs["pairs"].set_value(8)
        dialog.accept()

    descent.revert.click()
    answer_the_dialog()
    assay = studio.panel("assay")
    while assay.task.running:
        studio.settle()
    studio.take("why-it-won", assay)


def films(studio: Studio) -> None:
    run = workbench.new(preset="arms-race", width=192, height=108).step(8000)
    workbench.attach_film(run, DOCS / "arms-race.toml")
    (width, height), seconds, columns = (448, 252), (0, 7, 11, 15, 19, 22), 3
    sheet = Image.new("RGB", (columns * (width + 4) - 4, 2 * height + 4), "white")
    with tempfile.TemporaryDirectory() as folder:
        workbench.render_film(run, Path(folder) / "frame.png", size=(width, height), fps=1)
        for place, second in enumerate(seconds):
            with Image.open(Path(folder) / f"frame-{second:06}.png") as frame:
                sheet.paste(frame, (place % columns * (width + 4), place // columns * (height + 4)))
    sheet.save(DOCS / "arms-race.png", optimize=True)

    studio.open(run)
    panel = studio.panel("film")
    panel.player.scrub(16.5)
    panel.player.rest()
    studio.take("films")


def plants(studio: Studio) -> None:
    studio.open(run := workbench.new(model="plants", preset="meadow").step(1200))
    cells = run.cells()
    studio.look_at(*studio.inspect(run, cells["level"] * (cells["type"] == "sprout")), 18)
    studio.take("plants")


def plant_editor(studio: Studio) -> None:
    studio.open(workbench.new(model="plants", preset="garden"))
    genome = Genome()
    genome.grow(0, left="leaf", ahead=1, right="leaf")
    genome.grow(1, left=0, ahead=2, right="root")
    genome.decide(2, ("energy_above", 300), then=Do("fly_off_as_seed"), otherwise=0)
    genome.grow(3, left="antenna", ahead=0)
    editor = studio.panel("plants/plant").editor
    editor.open(Draft(genome, gene=2))
    while editor.preview.growth is None or editor.preview.time_lapse.is_playing:
        studio.settle()
    editor.preview.time_lapse.slider.setValue(170)
    studio.settle()
    ImageQt.fromqpixmap(editor.dialog.grab()).convert("RGB").save(DOCS / "plant-editor.png", optimize=True)


def atoms(studio: Studio) -> None:
    studio.open(run := workbench.new(model="atoms", preset="maxwell").step(60))
    studio.look_at(*studio.inspect(run, run.cells()["mass"]), 34)
    studio.panel("overview")
    studio.take("atoms")


def specimens(studio: Studio) -> None:
    studio.open(workbench.new(model="atoms"))
    panel = studio.panel("specimens")
    while panel.catalogue.pictures.is_busy:
        studio.settle()
    studio.take("specimens", panel)


def morphogenesis(studio: Studio) -> None:
    """Follows the steps of docs/morphogenesis.md."""
    run = workbench.new(model="morphogenesis", preset="blank")
    for words in ("Grow while there is Fuel", "Colour a band by a new morphogen", *["Colour a band by Signal"] * 2):
        workshop = Workshop(run.parameters, run.cell_columns)
        next(offer for offer in gene_offers(run.parameters) if offer.words == words).make(workshop)
        run.set(genome=workshop.genome)
        run.step(100)
    studio.open(run)
    panel = studio.panel("morphogenesis/genome")
    panel.lists["genes"].entries.setCurrentRow(3)
    panel.gene.members["activators"].openers[0].click()
    studio.take("morphogenesis")


def pair_rules(studio: Studio) -> None:
    studio.open(workbench.new(model="pair-rules", preset="chain").step(450))
    studio.take("pair-rules")


SUBJECTS = {
    one.__name__.replace("_", "-"): one
    for one in (
        first_screen,
        tour,
        analysis,
        chemistry,
        why_it_won,
        films,
        plants,
        plant_editor,
        atoms,
        specimens,
        morphogenesis,
        pair_rules,
    )
}


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["MICROCOSM_HOME"] = home
        start_qt()
        for name in sys.argv[1:] or SUBJECTS:
            studio = Studio()
            studio.window.welcome.hide()
            SUBJECTS[name](studio)
            studio.window.leave()


if __name__ == "__main__":
    main()
