"""A CPU's bands, with their shortcuts, against a tile for each work item."""

import pytest
from support.worlds import busy

from workbench.device.device import Device, Schedule
from workbench.device.discovery import open_device


@pytest.mark.parametrize(("width", "height"), [(8, 8), (64, 9), (513, 17)])
def test_bands_that_fill_overhang_or_split_a_row_give_the_same_world(width, height):
    # Every molecule is due every tick, which fills a band's forecast.
    world = {"width": width, "height": height, "initial_cells": width * height // 6}
    world |= {"diffusion_base": 1, "diffusion_max": 1}
    devices = (Device(open_device().handle, schedule) for schedule in (Schedule(512, (1, 1)), Schedule(1, (32, 2))))
    bands, tiles = (busy(**world, device=device).step(40) for device in devices)
    bands.check_invariants()
    assert (bands.digest(), bands.statistics()) == (tiles.digest(), tiles.statistics())
