"""Draws the README's animation and the pictures of docs/view.md: `python packaging/make_view_pictures.py`."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image
from workbench.ui.platforms import prepare_offscreen_drawing
from workbench.ui.view.camera import Camera
from workbench.ui.view.capturing import Attention, capture
from workbench.ui.view.frame import LayerChoice

import workbench

DOCS = Path(__file__).parents[1] / "docs"
FIRST_TICK = 6000
LINEAGE = 3
"""Its deep green sets off the spikes and the pale coat."""
CHOICE = LayerChoice("enval", "lineage", channel_range=(-1, 1))

SIZE = 480, 360
FRAME_MILLISECONDS = 80
FIRST_FRAME_MILLISECONDS = 900
FRAMES_ZOOMING, FRAMES_NEARBY = 58, 16
TICKS_PER_FRAME = 2
TILES_AT_THE_END = 1.45
LEVEL_SIZE = 330, 250
LEVEL_SCALES = 2.5, 14, 95


def camera_on(run, size, scale, centre):
    camera = Camera.fitted((run.parameters["width"], run.parameters["height"]), size, run.model.lattice)
    return replace(camera, zoom=scale / camera.scale, centre=tuple(centre.tolist()))


def busiest_predator(run, ticks):
    """The tile of a well-fed cell with spikes and a coat, at a colony's edge, that lives through these ticks."""
    first, later = run.cells(), run.beside(run.history.branch.number, run.tick + ticks)
    cells, lineages = later.cells(), later.trait_map("lineage")
    around = [np.roll(lineages, (dy, dx), (0, 1)) for dy in range(-2, 3) for dx in range(-2, 3)]
    room = np.isnan(around).sum(axis=0)[cells["y"], cells["x"]]
    suits = np.isin(cells["id"], first["id"]) & (cells["attack"] > 0) & (cells["defense"] > 0) & (room > 5)
    suits &= (cells["enzyme_count"] <= 6) & (cells["energy"] > 2) & (cells["lineage"] == LINEAGE)
    recent, reacting = later.engine.recent_events(0), np.zeros(lineages.size)
    reacting[recent["tile"]] = recent["reaction_until"] > later.tick
    return int(cells["tile"][np.argmax(suits * (1 + cells["enzyme_count"] + 10 * reacting[cells["tile"]]))])


def draw(offscreen, run, camera, tile):
    return offscreen.draw((capture(run, CHOICE, camera, Attention(watched=tile)),), camera, (0, 0, 0))


def main() -> None:
    prepare_offscreen_drawing()
    from workbench.ui.view.offscreen import Offscreen

    run = workbench.new(preset="lively").step(FIRST_TICK)
    shares = np.linspace(0, 1, FRAMES_ZOOMING)
    shares = np.concatenate([(1 - np.cos(np.pi * shares)) / 2, np.ones(FRAMES_NEARBY)])
    tile = busiest_predator(run, TICKS_PER_FRAME * (len(shares) - FRAMES_NEARBY // 2))
    world = np.array([run.parameters["width"], run.parameters["height"]])
    goal = np.array(divmod(tile, world[0])[::-1]) + 0.5
    first_scale, last_scale = SIZE[0] / world[0], SIZE[1] / TILES_AT_THE_END

    offscreen, frames = Offscreen(SIZE), []
    for share in shares:
        scale = first_scale * (last_scale / first_scale) ** share
        # The cell drifts to the middle of the picture as the view closes in on it.
        centre = goal + (world / 2 - goal) * first_scale / scale * (1 - share) ** 6
        frames.append(Image.fromarray(draw(offscreen, run, camera_on(run, SIZE, scale, centre), tile)))
        run.step(TICKS_PER_FRAME)
    durations = [FIRST_FRAME_MILLISECONDS] + [FRAME_MILLISECONDS] * (len(frames) - 1)
    # With kmax=1 each frame is coded afresh, or ghosts of the last stay in the smooth field.
    frames[0].save(DOCS / "zoom.webp", save_all=True, append_images=frames[1:], duration=durations, quality=50, kmax=1)
    offscreen.close()

    offscreen, gap = Offscreen(LEVEL_SIZE), np.full((LEVEL_SIZE[1], 4, 3), 128, np.uint8)
    levels = [draw(offscreen, run, camera_on(run, LEVEL_SIZE, scale, goal), tile) for scale in LEVEL_SCALES]
    Image.fromarray(np.hstack([levels[0], gap, levels[1], gap, levels[2]])).save(DOCS / "view.png", optimize=True)


if __name__ == "__main__":
    main()
