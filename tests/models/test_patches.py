"""A patch of a world has the values of the whole map, and nothing else is read for it."""

import numpy as np
import pytest
from support.worlds import busy

import workbench
from workbench.runs.patches import channel_at, trait_at
from workbench.sdk.patches import Patch

WORLDS = {
    "microcosm": lambda: busy().step(30),
    "plants": lambda: workbench.new(model="plants", width=33, height=25, founder_spacing=3).step(30),
    "pair-rules": lambda: workbench.new(model="pair-rules", width=24, height=36).step(2),
    "morphogenesis": lambda: workbench.new(model="morphogenesis", preset="three-bands").step(12),
    "atoms": lambda: workbench.new(model="atoms", preset="pasture").step(2),
}


@pytest.mark.parametrize("model", WORLDS)
def test_a_patch_of_every_layer_is_that_part_of_the_map_across_the_seams_and_at_a_stride(model):
    run = WORLDS[model]()
    world = width, height = run.parameters["width"], run.parameters["height"]
    across_the_seams = Patch(world, (width - 3, height - 2), (width - 1, height - 4))
    expected_rows, expected_columns = np.arange(-2, height - 6), np.arange(-3, width - 4)
    cells = run.cell_columns([trait.name for trait in run.traits])
    for layers, read in ((run.channels, channel_at), (run.traits, trait_at)):
        for layer in layers:
            if read is channel_at:
                whole = run.channel(layer.name)
            else:
                whole = np.full((height, width), np.nan, np.float32)
                whole.flat[cells["tile"]] = cells[layer.name]
            np.testing.assert_equal(read(run, layer.name, across_the_seams), whole[expected_rows][:, expected_columns])
            np.testing.assert_equal(read(run, layer.name, Patch.whole(world, 4)), whole[::4, ::4])


def test_like_neighbours_are_counted_across_the_seams():
    run = WORLDS["pair-rules"]()
    types = run.channel("type")
    like = sum(np.roll(types, (dy, dx), (0, 1)) == types for dy in (-1, 0, 1) for dx in (-1, 0, 1)) - 1
    assert len(np.unique(like)) > 2
    np.testing.assert_equal(run.channel("same_neighbours"), like)


def test_cells_are_laid_out_on_the_samples_and_others_are_left_out():
    patch = Patch((10, 9), first=(4, 1), size=(2, 2), stride=2)
    assert patch.sites.tolist() == [[28, 20], [48, 40]]
    laid_out = patch.of_cells(np.array([20, 21, 22, 48, 68]), np.array([1, 2, 3, 4, 5]))
    np.testing.assert_equal(laid_out, [[np.nan, 1], [4, np.nan]])
