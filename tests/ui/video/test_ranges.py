"""A video's automatic colour ranges do not flip from frame to frame."""

from itertools import pairwise

import numpy as np
from support.videos import decoded
from support.worlds import microcosm
from workbench.ui.video.ranges import SteadyRanges
from workbench.ui.view.capturing import capture
from workbench.ui.view.frame import LayerChoice

import workbench

SPAN = range(0, 601, 10)


def test_the_soil_that_nothing_touches_never_returns_to_an_earlier_colour(tmp_path):
    flags = ["--model=plants", "--preset=garden", "--channel=organic", "--colour=none", "--size=96x72"]
    assert microcosm("record", *flags, f"--steps={SPAN[-1]}", f"--out={tmp_path}/a.png").returncode == 0
    run = workbench.new(model="plants", preset="garden")
    frames = [capture(run.seek(tick), LayerChoice("organic", None)) for tick in SPAN]
    ranges = [one.tiles.range for one in frames]
    assert any(after[1] < before[1] for before, after in pairwise(ranges)), "fitted to each frame, it would flip"
    y, x = np.argwhere(np.ptp([one.tiles.values for one in frames], axis=0) == 0)[0]
    colours = [tuple(picture[y, x]) for picture in decoded(tmp_path / "a.png")]
    assert sum(before != after for before, after in pairwise(colours)) == len(set(colours)) - 1


def test_a_range_widens_from_the_first_real_values_and_a_chosen_one_is_kept():
    run, steady, shown = workbench.new(width=8, height=8), SteadyRanges(), []
    for value, chosen in ((0, None), (0.1, None), (0.5, None), (0.1, None), (0, None), (0.1, (0, 0.2))):
        run.edit("set_enval", value=value)
        shown.append(steady.applied((capture(run, LayerChoice("enval", "energy", chosen)),))[0].tiles.range[1])
    assert shown == [1, 0.1, 0.5, 0.5, 0.5, 0.2]


def test_one_spike_does_not_wash_out_the_rest_of_a_video():
    run, steady, frames = workbench.new(width=8, height=8), SteadyRanges(), []
    for value in (50, 0.1, 0.2):
        run.edit("set_enval", value=value)
        frames.append((capture(run, LayerChoice("enval", None)),))
    shown = [steady.applied(shot)[0].tiles.range[1] for shot in [frames[0], *frames[1:] * 100]]
    assert shown == [50] * 90 + [0.2] * 111
