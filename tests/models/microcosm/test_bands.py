"""A CPU's bands, with their shortcuts and their crew, against a tile for each work item."""

import numpy as np
import pytest
from support.worlds import busy

from workbench.device.device import Device
from workbench.device.discovery import open_device
from workbench.device.schedule import Schedule
from workbench.models.microcosm import layout, ticking


@pytest.fixture(scope="module")
def tiles():
    return Device(open_device().handle, Schedule(1, (32, 2)))


def outcome(run):
    run.check_invariants()
    return run.digest(), run.statistics()


def force_crew(monkeypatch, members):
    """More members than cores make some come late, or give up waiting."""
    monkeypatch.setattr(ticking, "crew_size", lambda memory: members)


# At a rate of 1 every molecule is due at every tick. At 0.1 most tiles with a turn take the shortcut.
@pytest.mark.parametrize("rate", [0.1, 1])
@pytest.mark.parametrize(("width", "height"), [(8, 8), (64, 17), (513, 33)])
def test_bands_that_fill_overhang_or_split_a_row_give_the_same_world(width, height, rate, tiles):
    world = {"width": width, "height": height, "initial_cells": width * height // 6}
    world |= {"diffusion_base": rate, "diffusion_max": rate, "breakdown_prob": 0.1}
    assert outcome(busy(**world).step(40)) == outcome(busy(**world, device=tiles).step(40))


@pytest.mark.parametrize("radius", [1, 2])
@pytest.mark.parametrize("width", [100, 530])
def test_few_cells_in_a_field_at_its_limit_sense_and_smooth_alike(width, radius, tiles):
    def story(**where):
        # These cells work at any enval, and push it down.
        hardy = {"enval_sigma_min": 1000, "enval_sigma_max": 1000, "enval_stress_factor": 0, "base_enval": 1}
        run = busy(width=width, height=35, initial_cells=70, sensing_radius=radius, **hardy, **where)
        run.step(3).edit("set_enval", np.arange(width * 35), value=-64)
        return outcome(run.step(20))

    expected = story(device=tiles)
    assert expected[1]["saturations"] > 0
    assert story() == expected


@pytest.mark.parametrize("radius", [1, 2])
@pytest.mark.parametrize("width", [40, 530])
def test_a_patchwork_of_held_enval_and_walls_gives_the_same_world(width, radius, tiles):
    """Its rows have from one stretch to more than are listed, and some walls lie on a band's rim or the seam."""
    height = 34
    y, x = np.mgrid[:height, :width]
    patches = x * (y + 1) // width
    is_wall = (np.random.default_rng(1).random(x.shape) < y / 400) | ((x == 0) & (y > 20)) | ((y == 16) & (x > 9))

    def story(**where):
        world = {"width": width, "height": height, "initial_cells": 2 * width, "sensing_radius": radius}
        run = busy(**world, hold_rate_swing=0.5, season_length=16, **where)
        run.edit("hold_enval", value=np.sin(x + y), rate=patches % 3 / 4, swing=patches // 2 % 2 / 5)
        run.step(6).edit("build_wall", is_wall)
        run.step(6).edit("reset_landscape", (y % 5 == 0) & (x > 20))
        run.edit("remove_wall", y > 30)
        run.step(6).set(hold_rate=0.3)
        return outcome(run.step(6))

    assert story() == story(device=tiles)


@pytest.mark.parametrize("members", [1, 2, 3, 20])
def test_a_crew_of_any_size_gives_the_same_world_through_flow_walls_and_halts(members, tiles, monkeypatch):
    def story(**where):
        run = busy(width=48, height=40, initial_cells=400, flow_rate=0.01, hold_rate=0.1, dispersal=0.1, **where)
        run.step(35).edit("build_wall", np.arange(48 * 7 + 5, 48 * 7 + 30))
        return outcome(run.step(45)), run.phylogeny().taxa["taxon"].tolist()

    expected = story(device=tiles)
    force_crew(monkeypatch, members)
    monkeypatch.setattr(layout, "origin_room", lambda tiles: 8)
    assert story() == expected


def test_a_cpu_runs_many_ticks_in_one_launch():
    run = busy(sample_every=1000)
    with run.device.traffic.during() as counted:
        run.step(64)
    assert counted.launches < 64
