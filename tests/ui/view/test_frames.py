"""A frame holds what is on screen, and reads little else."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from support.worlds import busy, garden
from workbench.ui.session.selection import CLADE, Selection
from workbench.ui.view.camera import Camera
from workbench.ui.view.capturing import capture
from workbench.ui.view.following import Follower
from workbench.ui.view.frame import LayerChoice
from workbench.ui.view.scope import covers, patch_in_view

import workbench
from workbench.models.microcosm import looks
from workbench.sdk.lattices import BOX, HEXAGONS, TORUS
from workbench.sdk.looks import SHAPES
from workbench.sdk.showing import radius_of

VIEW = 96, 72
SIDE = 480


def camera_on(run, view, scale=None, centre=None):
    camera = Camera.fitted((run.parameters["width"], run.parameters["height"]), view, run.model.lattice)
    return replace(camera, zoom=scale / camera.scale if scale else 1, centre=centre or camera.centre)


@pytest.mark.parametrize("model", ["microcosm", "plants", "pair-rules", "morphogenesis"])
def test_what_a_frame_reads_follows_the_screen_and_not_the_world(model):
    run = workbench.new(model=model, width=SIDE, height=SIDE)
    selection, choice = Selection(run), LayerChoice.usual(run.model, run.parameters)
    kins = [None]
    if run.model.cells:
        selection.click(int(run.cell_columns([])["tile"][0]))
        kins.append(selection.inspected_kin)
    if run.model.genealogy:
        kins.append((CLADE, 1))
    for kin in kins:
        if kin:
            selection.select_kin(kin)
        for scale in (None, 1, 3, 8, 50):
            with run.device.traffic.during() as counted:
                frame = capture(run, choice, camera_on(run, VIEW, scale), selection.attention())
            samples = frame.tiles.values.size + (frame.overview.tiles.values.size if frame.overview else 0)
            assert samples < SIDE**2 / 5
            assert 0 < counted.bytes_read < 32 * samples + 30_000


@pytest.mark.parametrize("lattice", [TORUS, BOX, HEXAGONS])
def test_the_patch_in_view_holds_every_site_that_shows(lattice):
    random = np.random.default_rng(1)
    for _ in range(100):
        world, view = (tuple(random.integers(8, most, 2).tolist()) for most in (3000, 700))
        camera = Camera.fitted(world, view, lattice).zoomed(2 ** random.uniform(0, 9), (0, 0))
        camera = camera.panned(tuple(random.normal(0, 3000, 2)))
        patch = patch_in_view(camera)
        assert covers(patch, camera)
        pixels = [(0, 0), view, (0, view[1]), *(random.random((12, 2)) * view).tolist()]
        y, x = np.divmod(np.array([site for site in map(camera.site_at, pixels) if site is not None], int), world[0])
        assert (patch.places_of((y - y % patch.stride) * world[0] + x - x % patch.stride) >= 0).all()
        assert patch.size[0] <= 1.25 * view[0] + 160


def drawn_on_tiles(frame, symbols):
    """How many sprites of each of these symbols lie on each tile."""
    x, y = (frame.sprites["place"] // 1).astype(int).T
    named = (frame.looks.symbols[place] for place in frame.sprites["symbol"])
    found = zip((y * frame.size[0] + x).tolist(), named, strict=True)
    return Counter((tile, symbols.index(symbol)) for tile, symbol in found if symbol in symbols)


def test_each_enzyme_is_an_organelle_of_its_class_within_its_cell():
    run = busy().step(60)
    frame, enzymes = capture(run, LayerChoice("enval", "lineage"), camera_on(run, (950, 650))), run.table("enzymes")
    tiles, classes = run.locate(enzymes["cell"]), list(looks.ENZYME_COLOURS)
    expected = Counter(zip(tiles.tolist(), map(classes.index, enzymes["enzyme_type"]), strict=True))
    assert drawn_on_tiles(frame, looks.ORGANELLE_SYMBOLS) == expected
    organelles = frame.sprites[: len(tiles)]
    x, y = organelles["place"].astype(int).T
    assert (np.hypot(*(organelles["place"] % 1 - 0.5).T) + organelles["radius"] < radius_of(frame.sizes[y, x])).all()


def test_molecules_are_their_atoms_and_a_large_one_keeps_its_proportions():
    run = garden()
    run.edit("clear_molecules")
    run.edit("add_molecules", {"x": 30, "y": 9}, formula="A2BF")
    run.edit("add_molecules", {"x": 31, "y": 9}, formula="C90D30")
    frame = capture(run, LayerChoice("enval", "lineage"), camera_on(run, (400, 300), 60, (31, 9)))
    atoms = drawn_on_tiles(frame, looks.ATOM_SYMBOLS)
    assert Counter(element for _, element in atoms.elements()) == {0: 2, 1: 1, 5: 1, 2: 9, 3: 3}


def test_size_rises_with_energy_and_armour_with_its_levels():
    run = busy().step(60)
    frame, cells = capture(run, LayerChoice("enval", "lineage"), camera_on(run, (380, 260))), run.cells()
    for drawn, trait in ((frame.sizes, "energy"), (frame.bodies.spikes, "attack"), (frame.bodies.walls, "defense")):
        extents = drawn.ravel()[cells["tile"][np.argsort(cells[trait])]].astype(int)
        assert (np.diff(extents) >= 0).all()
        assert extents[0] < extents[-1]
    assert ((frame.bodies.spikes.ravel()[cells["tile"]] > 0) == (cells["attack"] > 0)).all()


def test_each_kind_of_plant_cell_has_the_shape_that_the_key_gives_it_and_points_away_from_its_parent():
    run = workbench.new(model="plants", width=48, height=48, founder_spacing=3).step(30)
    frame, cells = capture(run, LayerChoice("poison", "type"), camera_on(run, (960, 960))), run.cells()
    keyed = {symbol.label.split(":")[0].lower(): symbol.shape for symbol in frame.looks.symbols}
    assert len(set(cells["type"])) >= 5
    assert [SHAPES[shape] for shape in frame.bodies.shapes.flat[cells["tile"]]] == [keyed[one] for one in cells["type"]]
    assert set(frame.bodies.facing.flat[cells["tile"][cells["parent"] == "west"]]) == {1}


def test_a_following_camera_frames_a_group_across_the_seam_and_glides_by_ticks():
    camera, follower = replace(Camera.fitted((100, 80), (400, 320)), following=1), Follower(pace=100)
    across_the_seam, elsewhere = np.array([4098, 4001, 4298, 4201]), np.array([1020])
    first = follower.aimed(camera, 0, across_the_seam, "group")
    assert first.to_pixel((0, 41.5)) == pytest.approx((200, 160))
    assert first.zoom > 5
    assert follower.aimed(camera, 0, elsewhere, "group") == first
    assert 0 < follower.aimed(camera, 30, elsewhere, "group").centre[0] < 15
    arrived = follower.aimed(camera, 3000, elsewhere, "group")
    assert arrived.centre == pytest.approx((20.5, 10.5))
    assert follower.aimed(camera, 3010, elsewhere[:0], "group") == arrived
    assert follower.aimed(camera, 0, across_the_seam, "group") == first
