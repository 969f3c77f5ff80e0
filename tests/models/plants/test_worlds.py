"""Whole worlds of plants, and edits of them."""

import numpy as np
import pytest

import workbench
from workbench.models.plants import memory
from workbench.models.plants.model import PLANTS
from workbench.runs.specimens import Library


def plants(**changes):
    return workbench.new(
        **{"model": "plants", "width": 48, "height": 40, "founder_spacing": 3, "sample_every": 0} | changes
    )


def history(ticks, seeds, **changes):
    """Cells and clans, by seed and tick."""
    runs = (plants(seed=seed, **changes) for seed in range(seeds))
    return np.array(
        [
            [[run.step(t - run.tick).statistics()[name] for name in ("population", "clans")] for t in ticks]
            for run in runs
        ]
    )


def agrees(values, mean, deviation, runs):
    return abs(values.mean() - mean) < 3.5 * deviation * (1 / len(values) + 1 / runs) ** 0.5


def test_founders_stand_on_a_lattice_each_with_a_clan_and_a_genome():
    run = plants(founder_spacing=20)
    cells = run.cells()
    assert list(zip(cells["x"], cells["y"], cells["clan"], strict=True)) == [
        (10, 10, 1),
        (30, 10, 2),
        (10, 30, 3),
        (30, 30, 4),
    ]
    assert len({row.tobytes() for row in run.table("genome_bytes")["value"].reshape(4, 672)}) == 4


def test_the_first_hundred_ticks_agree_with_the_measured_ones():
    sparse = history((10, 100), 6, width=512, height=512, founder_spacing=20).T
    dense = history((100,), 4, width=256, height=256, founder_spacing=4).T
    assert all(
        agrees(values, *known, 10)
        for values, known in zip(sparse.reshape(4, -1), [(1780, 95), (1130, 170), (512, 11), (340, 10)], strict=True)
    )
    assert all(
        agrees(values, *known, 6) for values, known in zip(dense.reshape(2, -1), [(4760, 100), (1815, 32)], strict=True)
    )


@pytest.mark.slow
def test_thousands_of_ticks_agree_with_the_measured_ones():
    cells, clans = history((1000,), 10, width=512, height=512, founder_spacing=20).T[:, 0]
    assert (250 < np.median(cells) < 3300, agrees(clans, 56, 7, 10)) == (True, True)
    cells, clans = history((1000, 2000, 5000), 10, width=256, height=256, founder_spacing=4).T
    ranges = [(2000, 17000), (4300, 28600), (1100, 23200)]
    assert all(low < np.median(values) < high for values, (low, high) in zip(cells, ranges, strict=True))
    assert (agrees(clans[0], 309, 15, 6), agrees(clans[1], 186, 15, 6), 41 < np.median(clans[2]) < 142) == (True,) * 3
    assert (np.diff(clans, axis=0) <= 0).all()


def test_the_ledger_is_exact_at_every_tick():
    run = plants(founder_spacing=2, mutation_chance=0.5)
    for _ in range(150):
        run.step().check_invariants()
    assert min(run.statistics()[name] for name in ("eaten", "mutations", "energy_from_light", "energy_forgiven")) > 0


def test_a_store_that_fills_up_changes_nothing(monkeypatch):
    digest = plants(mutation_chance=1, founder_spacing=7).step(120).digest()
    monkeypatch.setattr(memory, "_SPARE_GENOMES", 1)
    cramped = plants(mutation_chance=1, founder_spacing=7)
    first_store = cramped.engine.memory
    assert (cramped.step(120).digest(), cramped.engine.memory is first_store) == (digest, False)


def test_the_meadow_is_alive_within_half_a_minute():
    run = workbench.new(model="plants", preset=PLANTS.showcase, sample_every=0)
    assert run.step(12 * PLANTS.pace).statistics()["occupancy"] > 0.15


@pytest.mark.parametrize("name", ["Bramble", "Moss", "Creeper"])
def test_each_specimen_grows_into_a_plant(name):
    (library := Library(PLANTS)).stock()
    run = plants(founder_spacing=0, mutation_chance=0, width=96, height=72)
    run.edit("place_specimen", {"x": 48, "y": 36}, specimen=library.read(name))
    assert run.step(600).statistics()["population"] > 100


def test_an_organism_is_all_that_hangs_from_one_lone_cell():
    cells = plants().step(12).cells()
    bases = cells["tile"][cells["parent"] == "none"]
    assert set(cells["organism"]) == set(bases)
    assert all(len(set(cells["clan"][cells["organism"] == base])) == 1 for base in bases)
    assert np.bincount(cells["organism"]).max() > 5


def test_walls_kill_and_keep_out():
    run = plants().step(10)
    run.edit("build_wall", {"x": 0, "y": 0, "width": 20, "height": 40})
    run.edit("place_founders")
    assert (run.cells()["x"].min(), run.statistics()["walls"], run.channel("poison")[5, 5]) == (20, 800, 4)
    assert run.step(30).cells()["x"].min() >= 20
    run.check_invariants()


def test_a_patch_gives_the_chosen_sprouts_a_new_genome():
    run = plants(founder_spacing=0)
    run.edit("place_specimen", [1, 2, 3], specimen={"genes": [[255] * 21] * 32})
    run.edit("patch_genome", [1, 2], patch=[{"gene": 1, "byte": 2, "value": 9}])
    genomes = run.cells()["genome"]
    assert genomes[0] == genomes[1] != genomes[2]
    assert [run.engine.describe(0, tile).specimen["genes"][1][2] for tile in (1, 2, 3)] == [9, 9, 255]


@pytest.mark.parametrize(
    ("kind", "arguments", "message"),
    [
        ("place_specimen", {"specimen": {"genes": [[0] * 21] * 4}}, "4 genes, and this world's have 32"),
        ("place_specimen", {"specimen": {"genes": [[0] * 20]}}, "gene 0 must be a list of 21 bytes"),
        ("patch_genome", {"patch": [{"gene": 40, "byte": 0, "value": 0}]}, "only the genes 0 to 31"),
        ("patch_genome", {"patch": [{"gene": 0, "byte": 0, "value": 256}]}, "change 1: value must be"),
        ("set_soil", {"charge": 0.00001}, "would round to 0"),
    ],
)
def test_a_faulty_edit_changes_nothing(kind, arguments, message):
    digest = (run := plants()).digest()
    with pytest.raises(workbench.InputError, match=message):
        run.edit(kind, **arguments)
    assert run.digest() == digest
