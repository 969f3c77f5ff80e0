"""The presets show what they claim to, and a genome can be redesigned while it runs."""

import numpy as np
import pytest

import workbench
from workbench.models.morphogenesis import designing, wording


def grown(preset, steps):
    return workbench.new(model="morphogenesis", preset=preset, sample_every=0).step(steps)


def test_a_body_stops_at_a_set_size():
    run = grown("set-size", 300)
    assert run.statistics()["population"] == run.step(300).statistics()["population"] == pytest.approx(1000, rel=0.05)


def test_one_gradient_makes_three_bands():
    types = grown("three-bands", 400).trait_map("type")[6:42, 7:66]
    assert [np.unique(types[:, columns]).tolist() for columns in (slice(17), slice(21, 37), slice(40, None))] == [
        [2],
        [1],
        [0],
    ]


def test_spots_stand_apart():
    run = grown("spots", 450)
    cells = run.cells()
    centres = np.stack([cells["x"] * 0.866, cells["y"]], axis=1)[cells["type"] == 2]
    distances = np.hypot(*(centres[:, None] - centres).T)
    spots = (~np.tril(distances < 5, -1).any(axis=1)).sum()
    assert (spots > 20, (cells["type"] == 0).mean() > 0.8, run.take_notices()) == (True, True, [])


def test_a_body_heals():
    run = grown("healing", 250)
    whole = run.statistics()["population"]
    run.edit("cut", {"x": 40, "y": 0, "width": 32, "height": 56})
    assert run.statistics()["population"] < 0.65 * whole
    assert run.step(250).statistics()["population"] == pytest.approx(whole, rel=0.1)
    assert np.isfinite(run.trait_map("type")[20:36, 40:52]).all()


def test_a_gene_reads_as_a_sentence():
    genome = grown("healing", 0).parameters["genome"]
    assert wording.gene_sentence(genome, genome["genes"][-1]) == (
        "When Signal is above 1.2 and Age is above 3, unless the cell is Organiser: "
        "divide (the daughter gets 0% of Age)."
    )


@pytest.mark.parametrize(
    ("table", "identity", "users"),
    [
        ("conditions", 1, "the condition 'Strong' is used by the gene 'Near' and the gene 'Between'"),
        ("morphogens", 1, "the condition 'Ripe', the action 'Split' and the action 'Ripen'"),
        ("types", 3, "the condition 'Is the source', the palette's cell 'Organiser' and the starting cells"),
    ],
)
def test_deleting_what_is_in_use_says_where(table, identity, users):
    with pytest.raises(workbench.InputError, match=users):
        designing.without_entry(grown("healing", 0).parameters, table, identity)


def test_a_type_that_living_cells_have_cannot_go():
    run = grown("healing", 5)
    run.set(**designing.with_new_entry(run.parameters, "types", {"name": "Scar"}))
    run.edit("paint_cells", [0, 1], type=4)
    with pytest.raises(workbench.InputError, match="'Scar' is used by 2 living cells"):
        run.set(**designing.without_entry(run.parameters, "types", 4))


def test_concentrations_follow_their_morphogens_through_a_redesign():
    run = grown("healing", 20)
    signal = run.cells()["morphogen_0"]
    for _ in range(4):
        run.set(**designing.with_new_entry(run.parameters, "morphogens", {}))
    run.set(**designing.with_entries(run.parameters, "morphogens", run.parameters["genome"]["morphogens"][::-1]))
    assert (run.cells()["morphogen_0"].tolist(), run.cells()["morphogen_5"].any()) == (signal.tolist(), False)
    assert run.step(20).cells()["morphogen_0"].tolist() == grown("healing", 40).cells()["morphogen_0"].tolist()


def test_a_scattering_of_cells_is_the_same_in_an_enlarged_world():
    run = workbench.new(model="morphogenesis", width=32, height=32)
    run.edit("paint_cells", {"x": 16, "y": 16, "radius": 9}, density=0.5)
    before, after = run.cells(), run.enlarged().cells()
    assert 100 < len(before["x"]) < 170
    assert [(after[axis] - 16).tolist() for axis in "xy"] == [before[axis].tolist() for axis in "xy"]
