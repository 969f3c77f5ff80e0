import numpy as np
import pytest
from support.scene import Scene, enzyme, fighter
from support.worlds import busy

import workbench
from workbench.models.microcosm.tables import ATOMS, ENZYME_TYPES


@pytest.fixture(scope="module")
def run():
    return busy(width=37, height=29).step(40)


def test_statistics_agree_with_the_tables(run):
    cells, enzymes, molecules = run.cells(), run.table("enzymes"), run.table("molecules")
    enval = run.table("tiles")["enval"]
    shares = np.unique(cells["lineage"], return_counts=True)[1] / len(cells["id"])
    expected = {
        "population": len(cells["id"]),
        "occupancy": len(cells["id"]) / (37 * 29),
        "lineages": len(shares),
        "lineage_entropy": -(shares * np.log(shares)).sum(),
        "dominant_lineage_share": shares.max(),
        "mean_enzymes": cells["enzyme_count"].mean(),
        "molecules": len(molecules["tile"]),
        "molecules_in_cells": molecules["held"].sum(),
        "atoms": sum(molecules[name].sum() for name in ATOMS),
        **{
            f"{end}_{name}": getattr(np, end)(cells[name])
            for end in ("mean", "min", "max")
            for name in ("energy", "age")
        },
        **{f"mean_{name}": cells[name].mean() for name in ("generation", "attack", "defense", "optimal_enval")},
        **{f"enval_{end}": getattr(np, end)(enval) for end in ("mean", "std", "min", "max")},
        **{f"{name}s": (enzymes["enzyme_type"] == name).sum() for name in ENZYME_TYPES},
        **{name: molecules[name].sum() for name in ATOMS},
    }
    statistics = run.statistics()
    assert len(shares) > 5
    assert {name: statistics[name] for name in expected} == pytest.approx(expected, rel=1e-9)


def test_the_spread_of_a_large_saturated_field_does_not_overflow():
    run = workbench.new(width=512, height=512, base_enval=64, initial_cells=0)
    run.edit("set_enval", {"x": 0, "y": 0, "width": 256, "height": 512}, value=-64)
    assert (run.statistics()["enval_std"], run.statistics()["enval_mean"]) == (64, 0)


def test_means_over_no_cells_are_blank():
    statistics = busy(initial_cells=0).statistics()
    blank = {name for name, value in statistics.items() if value is None}
    assert blank == {name for name in statistics if name.startswith(("mean_", "min_", "max_", "dominant_"))}
    assert (statistics["population"], statistics["lineage_entropy"]) == (0, 0)


def test_channels_and_trait_maps_agree_with_the_tables(run):
    cells, molecules = run.cells(), run.table("molecules")

    def lying(weights):
        return np.bincount(molecules["tile"], weights * ~molecules["held"], 37 * 29)

    elemental = sum(molecules[name] * energy for name, energy in zip(ATOMS, (0.5, 1, 0.9, 4, 3, -0.2), strict=True))
    expected = {
        "enval": run.table("tiles")["enval"],
        "occupancy": np.bincount(cells["tile"], minlength=37 * 29),
        "mass": lying(sum(molecules[name] for name in ATOMS)),
        "molecules": lying(1),
        "bond_energy": lying(np.maximum(0, (molecules["bond_multiplier"] - 1) * elemental)),
        **{f"element_{name[-1]}": lying(molecules[name]) for name in ATOMS},
    }
    landscape = {"wall", "flow_rate", "feed", "held_enval", "hold_rate"}
    assert expected.keys() | landscape == {channel.name for channel in run.channels}
    assert [name for name in landscape if run.channel(name).any()] == []
    for name, values in expected.items():
        assert values.any()
        assert run.channel(name).ravel() == pytest.approx(values, abs=1e-5), name
    for trait in run.traits:
        values = run.trait_map(trait.name)
        assert np.isfinite(values).sum() == len(cells["id"])
        assert values[cells["y"], cells["x"]] == pytest.approx(cells[trait.name], rel=1e-6), trait.name


def test_every_birth_and_death_is_reported_in_order_without_changing_the_digest():
    size = {
        "width": 150,
        "height": 140,
        "initial_cells": 8000,
        "post_divide_mortality": 0.6,
        "repro_threshold_max": 0.5,
    }
    run = busy(**size, sample_every=0)
    alive = set(run.cells()["id"])
    run.listen(lives=True)
    lives, statistics = run.step(200).take_events()["lives"], run.statistics()
    assert len(lives["tick"]) > run.engine._memory.arrays["life_events"].size, (
        "the buffer should have had to be emptied"
    )
    assert (np.diff(lives["tick"] * 2**24 + lives["tile"]) >= 0).all()
    born = lives["kind"] == "born"
    assert set(lives["kind"]) == {"born", "out_of_energy", "decayed", "died_dividing", "eaten"}
    assert (born.sum() + 8000, (~born).sum()) == (statistics["births"], statistics["deaths"])
    assert np.bitwise_count(lives["enzymes_passed"]).sum() == statistics["enzyme_transfers"]
    assert (alive | set(lives["cell"][born])) - set(lives["cell"][~born]) == set(run.cells()["id"])
    assert run.digest() == busy(**size).step(200).digest()
    assert len(run.take_events()["lives"]["tick"]) == 0


def test_a_watched_cell_reports_its_reactions_and_its_death():
    scene = Scene().cell(4, 4, [enzyme("anabolase")]).molecules("A", "B", "C").cell(5, 4, fighter(9, 9))
    run = scene.cell(0, 0, [enzyme("anabolase")]).molecules("A", "B", x=0, y=0).start()
    _, prey, predator = run.cells()["id"]
    run.listen(watched=[prey])
    events = run.step().take_events()
    reactions, lives = events["reactions"], events["lives"]
    assert (reactions["cell"], reactions["tick"], reactions["enzyme_type"]) == ([prey], [1], ["anabolase"])
    assert reactions["substrates"].reshape(3, 6).tolist() == np.eye(3, 6).tolist()
    assert reactions["products"].reshape(2, 6).tolist() == [[1, 1, 1, 0, 0, 0], [0] * 6]
    assert (reactions["energy"][0], reactions["enval"][0]) == pytest.approx((-0.1874, -0.54), abs=1e-4)
    assert (lives["cell"], lives["kind"], lives["other"], lives["enzymes_passed"]) == (
        [prey],
        ["eaten"],
        [predator],
        [1],
    )
