"""Draws the icon, and each preset's picture for the gallery: `python packaging/make_pictures.py [MODEL]...`."""

import sys
from dataclasses import replace
from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from workbench.ui.platforms import prepare_offscreen_drawing
from workbench.ui.view.camera import Camera
from workbench.ui.view.capturing import capture
from workbench.ui.view.frame import LayerChoice

import workbench
from workbench.models.registry import MODELS
from workbench.runs.scenario import presets

RESOURCES = Path(__file__).parents[1] / "resources"
SIZE = 400, 300
USUAL_TICKS = 400
TICKS = {"microcosm": 4100, "plants": 1200, "atoms": 300}
OWN_TICKS = {
    ("pair-rules", "blank"): 30,
    ("pair-rules", "epidemic"): 70,
    ("pair-rules", "forest-fire"): 220,
    ("pair-rules", "falling-sand"): 900,
    ("pair-rules", "majority-vote"): 100,
    ("plants", "original"): 16_000,
    ("atoms", "maxwell"): 0,
    ("microcosm", "wild"): 2500,
}
OWN_TRAITS = {("microcosm", "gradient"): "optimal_enval"}
OWN_RANGES = {("microcosm", "gradient"): (-0.5, 0.5)}
CLOSE_UPS = {
    ("atoms", "maxwell"): {"centre": (41, 17), "zoom": 3.6},
    ("atoms", "pasture"): {"centre": (84, 32), "zoom": 4},
    ("morphogenesis", "blank"): {"centre": (35.2, 32.5), "zoom": 18},
    ("atoms", "blank"): {"centre": (14.5, 17), "zoom": 1.7},
}


def draw_icon() -> None:
    image = QImage(512, 512, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(RESOURCES / "icons" / "microcosm.svg")).render(painter)
    image.save(str(RESOURCES / "icons" / "microcosm.png"))


def draw_presets() -> None:
    prepare_offscreen_drawing()
    from workbench.ui.view.offscreen import Offscreen

    offscreen = Offscreen(SIZE)
    for model in map(MODELS.__getitem__, sys.argv[1:] or MODELS):
        for name, scenario in presets(model).items():
            run = workbench.new(scenario).step(OWN_TICKS.get((model.name, name), TICKS.get(model.name, USUAL_TICKS)))
            world = run.parameters["width"], run.parameters["height"]
            camera = Camera.fitted(world, SIZE, model.lattice_in(run.parameters))
            filling = max(side / length for side, length in zip(SIZE, camera.extent, strict=True)) / camera.scale
            camera = replace(camera, **CLOSE_UPS.get((model.name, name), {"zoom": filling}))
            usual = LayerChoice.usual(model, scenario.parameters)
            choice = replace(usual, trait=OWN_TRAITS.get((model.name, name), usual.trait), marks=False)
            choice = replace(choice, trait_range=OWN_RANGES.get((model.name, name)))
            frame = capture(run, choice, camera)
            image = Image.fromarray(offscreen.draw((frame,), camera, (0, 0, 0)))
            image.quantize(256).save(model.home.presets / f"{name}.png", optimize=True)


if __name__ == "__main__":
    draw_icon()
    draw_presets()
