"""Marks tell what happened, and depend on the tick alone, however the run got there."""

from dataclasses import replace

import h5py
import numpy as np
import pytest
from support.worlds import busy
from workbench.ui.view.camera import Camera
from workbench.ui.view.capturing import Attention, capture
from workbench.ui.view.frame import LayerChoice

import workbench
from workbench.models.microcosm import looks
from workbench.models.microcosm.looks import MARK_TICKS

WIDTH = 19
CAMERA = Camera.fitted((WIDTH, 13), (950, 650))
USUAL = LayerChoice("enval", "lineage")


def sprites(run, watched=None, choice=USUAL):
    return capture(run, choice, CAMERA, Attention(watched=watched)).sprites


def of_symbol(run, symbol, watched=None):
    drawn = sprites(run, watched)
    return drawn[drawn["symbol"] == looks.SYMBOLS.index(symbol)]


def tiles_of(drawn):
    x, y = drawn["place"].astype(int).T
    return (y * WIDTH + x).tolist()


def everything(run):
    """With each of a few cells watched in turn."""
    return np.concatenate([sprites(run, int(tile)) for tile in run.cells()["tile"][:6]])


def test_each_tile_is_marked_with_its_last_death_and_each_young_cell_with_its_birth():
    run = busy()
    run.listen(lives=True)
    lives = run.step(70).take_events()["lives"]
    last_death = {
        tile: (kind, other)
        for tile, tick, kind, other in zip(*(lives[name] for name in ("tile", "tick", "kind", "other")), strict=True)
        if kind != "born" and tick > run.tick - MARK_TICKS
    }
    eaten = {tile: other for tile, (kind, other) in last_death.items() if kind == "eaten"}
    young = (lives["kind"] == "born") & (lives["tick"] > run.tick - MARK_TICKS) & (run.locate(lives["cell"]) >= 0)
    parents = dict(zip(lives["tile"][young], lives["other"][young], strict=True))
    assert min(len(eaten), len(last_death) - len(eaten), len(parents)) > 0
    assert sorted(tiles_of(of_symbol(run, looks.DEATH))) == sorted(last_death.keys() - eaten.keys())
    for symbol, others in ((looks.KILL, eaten), (looks.BIRTH, parents)):
        drawn = of_symbol(run, symbol)
        assert sorted(tiles_of(drawn)) == sorted(others)
        for tile, angle in zip(tiles_of(drawn), drawn["angle"], strict=True):
            way = np.subtract(divmod(others[tile] % 2**24, WIDTH), divmod(tile, WIDTH))
            down, across = (way + 6) % (13, WIDTH) - 6
            assert np.exp(1j * angle) == pytest.approx((across + 1j * down) / np.hypot(across, down), abs=1e-5)


def test_a_mark_fades_with_each_tick_until_it_is_gone():
    run = workbench.new(width=WIDTH, height=13, initial_cells=1)
    run.edit("kill")
    opacities = [of_symbol(run.seek(tick), looks.DEATH)["opacity"].tolist() for tick in (0, 20, 39, 40)]
    assert [len(one) for one in opacities] == [1, 1, 1, 0]
    assert opacities[0] > opacities[1] > opacities[2] > [0]


def test_only_the_watched_cell_shows_its_latest_reaction_and_on_the_enzyme_that_made_it():
    run = busy(predation=False, decay_time_min=100, decay_time_max=100, post_divide_mortality=0)
    run.listen(watched=run.cells()["id"][:16].tolist())
    reactions, seen = run.step(20).take_events()["reactions"], set()
    for cell in np.unique(reactions["cell"]):
        if (tile := int(run.locate(np.array([cell]))[0])) < 0:
            continue
        last = np.flatnonzero(reactions["cell"] == cell)[-1]
        symbol = looks.GAIN if reactions["energy"][last] > 0 else looks.COST
        (mark,) = of_symbol(run, symbol, tile)
        organelles = of_symbol(
            run,
            looks.ORGANELLE_SYMBOLS[["anabolase", "catabolase", "transmutase"].index(reactions["enzyme_type"][last])],
        )
        assert np.abs(organelles["place"] - mark["place"]).sum(axis=1).min() < 1e-5
        seen.add(symbol)
    assert looks.GAIN in seen
    assert len(of_symbol(run, looks.GAIN)) + len(of_symbol(run, looks.COST)) == 0


def test_marks_are_the_same_after_a_rewind_an_undo_a_load_and_in_a_second_world(tmp_path):
    straight = {tick: everything(busy().step(tick)) for tick in (50, 55)}
    assert (straight[50]["symbol"] == looks.SYMBOLS.index(looks.DEATH)).any()
    run = busy().step(50)
    run.save(tmp_path / "a.microcosm")
    loaded = workbench.load(tmp_path / "a.microcosm")
    np.testing.assert_equal(everything(loaded), straight[50])
    loaded.step(40).seek(55)
    assert loaded.history.keyframe_before(loaded.history.branch, 55).state.tick == 50
    np.testing.assert_equal(everything(loaded), straight[55])
    loaded.edit("kill")
    loaded.undo()
    np.testing.assert_equal(everything(loaded), straight[55])
    np.testing.assert_equal(everything(loaded.beside(loaded.history.branch.number, 50)), straight[50])


def test_a_file_whose_recent_events_lie_outside_the_world_is_refused(tmp_path):
    busy().step(50).save(tmp_path / "a.microcosm")
    with h5py.File(tmp_path / "a.microcosm", "r+") as file:
        file["state/recent/tile"][0] = WIDTH * 13
    with pytest.raises(workbench.InputError, match="a recent event lies outside the world"):
        workbench.load(tmp_path / "a.microcosm")


def test_marks_and_detail_are_turned_off_apart():
    run = busy().step(50)

    def labels(**switches):
        frame = capture(run, replace(USUAL, **switches), CAMERA)
        return [frame.looks.symbols[place].label for place in frame.sprites["symbol"]]

    marks = {symbol.label for symbol in looks.SYMBOLS if symbol.is_mark}
    assert labels(marks=False) == [label for label in labels() if label not in marks] != []
    assert labels(detail=False) == [label for label in labels() if label in marks] != []
