"""With the chance `dispersal`, a child lands on an empty tile anywhere."""

import numpy as np
from support.scene import assert_share, fighter

import workbench

PARENT = {"energy": 5, "genome": {"repro_threshold": 4, "mutation_rate": 0}, "enzymes": fighter(0, 1)}
Y, X = np.mgrid[:200, :200]


def divided(parents, dispersal, walls=None, seed="1"):
    """The run, a tick after each of the parents began to divide, and the x and y of each child and of its parent."""
    height, width = parents.shape
    run = workbench.new(width=width, height=height, initial_cells=0, dispersal=dispersal, seed=seed, sample_every=0)
    if walls is not None:
        run.edit("build_wall", walls)
    run.edit("place_specimen", parents, specimen=PARENT)
    cells = run.step(1).cells()
    run.check_invariants()
    born = cells["generation"] == 1
    homes = np.searchsorted(cells["id"][~born], cells["parent"][born])
    return run, cells["x"][born], cells["y"][born], cells["x"][~born][homes], cells["y"][~born][homes]


def test_that_share_of_the_children_lands_evenly_over_the_world():
    run, x, y, home_x, home_y = divided((X % 3 == 2) & (Y % 3 == 2) & (X < 100) & (Y < 197), 0.6)
    far = np.maximum(abs(x - home_x), abs(y - home_y)) > 2
    assert_share(far, 0.6)
    assert 0 <= run.statistics()["migrants"] - far.sum() < 8
    for half in (x < 100, y < 100, x % 2 == 0, (x - home_x) % 200 < 100):
        assert_share(half[far], 0.5)


def test_migrants_find_the_empty_tiles_of_a_world_that_is_mostly_wall():
    run, x, *_ = divided((X % 5 == 2) & (Y % 10 == 2) & (X < 20), 1, walls=(X >= 20) & (X < 180))
    assert run.statistics()["migrants"] == len(x) > 70
    assert 20 < (x >= 180).sum() < 60
    assert not ((x >= 20) & (x < 180)).any()


def test_a_parent_with_no_room_beside_it_sends_no_migrant():
    walls = np.maximum(abs(X - 9), abs(Y - 9))[:20, :20] == 1
    assert len(divided(((X == 9) & (Y == 9))[:20, :20], 1, walls)[1]) == 0


def test_migrants_that_want_one_tile_have_one_winner_wherever_they_come_from():
    parents = (X % 3 != 0) | (Y % 3 != 0)
    run, _, _, home_x, home_y = divided(parents[:90, :90], 1)
    assert run.statistics()["population"] > 90 * 90 - 5
    assert_share(home_y < 45, 0.5)
    assert_share(home_x % 2 == 0, 0.5)


def test_a_migrant_and_a_neighbour_have_the_same_odds_for_a_tile():
    run, x, *_ = divided(((X % 3 != 0) | (Y % 3 != 0))[:120, :120], 0.5)
    assert_share(np.arange(len(x)) < run.statistics()["migrants"], 0.5)
