import copy

import numpy as np
import pytest
from support.lively import lively

import workbench
from workbench.device.device import Device
from workbench.device.discovery import open_device

GROWER = {
    "energy": 3,
    "genome": {"repro_threshold": 1.5, "mutation_rate": 0},
    "enzymes": [{"enzyme_type": "anabolase"}, {"enzyme_type": "catabolase"}],
}
STARVELING = GROWER | {"enzymes": [{"enzyme_type": "defensase"}]}


@pytest.fixture
def run():
    """Lineage 1 lives by its enzymes, and starves in 300 ticks without them."""
    run = workbench.new(width=24, height=20, initial_cells=0, base_enval=0.1, maintenance_cost_per_sec=0.6)
    run.edit("place_specimen", range(0, 480, 23), specimen=GROWER)
    return run.step(50)


def test_a_null_change_has_no_effect_though_the_controls_differ(run):
    """Nothing attacks here, so the level of a defensase does not matter."""
    run.edit("patch_genome", patch={"enzymes": [{"op": "append", "enzyme": {"enzyme_type": "defensase"}}]})
    patch = {"enzymes": [{"op": "update", "index": 2, "fields": {"combat_level": 7}}]}
    outcome = workbench.knockout(run, 1, "patch_genome", patch=patch).run(300, 6)
    assert len({tuple(counts) for counts in outcome.controls}) == 6
    assert (outcome.treated == outcome.controls).all()
    assert outcome.ticks[[0, -1]].tolist() == [50, 350]


def test_a_lethal_change_has_one(run):
    outcome = workbench.knockout(run, 1, "knock_out", enzyme_type="anabolase").run(600, 6)
    mean, margin = outcome.difference()
    assert (mean[0], outcome.treated[:, -1].max()) == (0, 0)
    assert mean[-1] + margin[-1] < 0 < margin[-1]


def test_a_fork_can_be_repeated_and_the_run_is_untouched(run):
    digest, log = run.digest(), run.log
    outcome = workbench.knockout(run, 1, "knock_out", enzyme_type="catabolase").run(200, 2)
    assert (run.digest(), run.log, len(run.history.branches)) == (digest, log, 1)
    run.reseed(outcome.seeds[1])
    run.edit("knock_out", enzyme_type="catabolase")
    assert run.step(200).statistics()["population"] == outcome.treated[1, -1] != outcome.controls[1, -1]


def test_the_outcome_is_the_same_in_any_batches_and_ignores_the_runs_later_edits(run, monkeypatch):
    together = workbench.knockout(run, 1, "add_enval", amount=0.2).run(100, 3)
    run.step(10).edit("kill")
    monkeypatch.setattr(Device, "batch_tiles", 1)
    *_, (share, apart) = workbench.knockout(run.seek(50), 1, "add_enval", amount=0.2).outcomes(100, 3, open_device())
    assert share == 1
    assert np.array_equal([apart.treated, apart.controls], [together.treated, together.controls])


def test_a_contest_finds_the_better_specimen_and_none_between_equals(run):
    for resident, challenger, sign in ((GROWER, STARVELING, -1), (STARVELING, GROWER, 1), (GROWER, GROWER, 0)):
        outcome = workbench.contest(run, resident, challenger, 30).run(300, 6)
        mean, margin = outcome.difference()
        assert (outcome.controls[:, 0] == 30).all()
        assert np.sign(mean[-1]) * (abs(mean[-1]) > margin[-1]) == sign


def test_plants_are_assayed_by_clan():
    run = workbench.new(lively("plants")).step(20)
    outcome = workbench.knockout(run, np.bincount(run.cells()["clan"]).argmax(), "kill").run(5, 3)
    assert (outcome.treated.max(), outcome.controls[:, 0].min() > 0) == (0, True)


def test_what_cannot_be_assayed_is_refused(run):
    for attempt, cause in (
        (lambda: workbench.knockout(run, 7, "kill"), "lineage 7 has no living cell"),
        (lambda: workbench.knockout(run, 1, "knock_out", enzyme_type="lipase"), "enzyme_type must be"),
        (lambda: workbench.knockout(run, 1, "kill").run(10, 1), "pairs must be"),
        (lambda: workbench.knockout(run, 1, "kill").run(2.5, 2), "ticks must be"),
        (lambda: workbench.knockout(run, True, "kill"), "lineage must be"),
        (lambda: workbench.knockout(run, [1, 2], "kill"), "lineage must be"),
        (lambda: workbench.knockout(run, 1, "kill", where=[0]), "'where'"),
        (lambda: workbench.knockout(run, 1, "set_parameters", dt=0.1), "set_parameters applies to the whole world"),
        (lambda: workbench.contest(run, GROWER, GROWER, 400), "too few for 400"),
        (lambda: workbench.contest(run, GROWER, GROWER | {"enrgy": 1}), "the challenger: .*enrgy"),
        (lambda: workbench.contest(workbench.new(lively("atoms")), GROWER, GROWER), "no lineages"),
        (lambda: workbench.knockout(workbench.new(lively("atoms")), 1, "kill"), "no lineages"),
    ):
        with pytest.raises(workbench.InputError, match=cause):
            attempt()


@pytest.mark.parametrize(
    ("kind", "arguments"),
    [
        ("knock_out", {"enzyme_type": "transmutase", "specificity": "DEF"}),
        ("knock_out", {"enzyme_type": "anabolase", "specificity": "AB"}),
        ("patch_genome", {"patch": {"genome": {"mutation_rate": 0}}}),
        ("add_enval", {"amount": 0}),
        ("place_founders", {}),
    ],
)
def test_a_knockout_that_changes_no_cell_is_refused(run, kind, arguments):
    with pytest.raises(workbench.InputError, match=f"{kind} .*changes no cell"):
        workbench.knockout(run, 1, kind, **arguments)


def test_an_assay_says_how_many_cells_it_changed(run):
    tiles = run.cells()["tile"]
    run.edit("patch_genome", tiles[:7], patch={"enzymes": [{"op": "append", "enzyme": {"enzyme_type": "defensase"}}]})
    assay = workbench.knockout(run, 1, "knock_out", enzyme_type="defensase")
    outcome = assay.run(5, 2)
    assert (assay.changed, outcome.changed, set(outcome.table()["changed"])) == (7, 7, {7})
    for kind in ("kill", "add_enval", "add_molecules"):
        assert workbench.knockout(run, 1, kind).changed == len(tiles)
    assert workbench.contest(run, GROWER, STARVELING, 9).run(5, 2).changed == 9


def test_a_plants_patch_counts_only_the_genomes_whose_bytes_it_changes():
    run = workbench.new(lively("plants", founder_spacing=0))
    run.edit("place_specimen", [0, 5, 10, 15], specimen={"genes": [[9] * 21] * 32})
    with pytest.raises(workbench.InputError, match="changes no cell of the 4 in clan 1"):
        workbench.knockout(run, 1, "patch_genome", patch=[{"gene": 2, "byte": 1, "value": 9}])
    patch = [{"gene": 2, "byte": 1, "value": 8}]
    run.edit("patch_genome", [5], patch=patch)
    assert workbench.knockout(run, 1, "patch_genome", patch=patch).changed == 3


def test_a_contest_places_every_founder_between_the_walls():
    run, specimen = workbench.new(lively("plants", founder_spacing=0)), {"genes": [[9] * 21] * 32}
    run.edit("build_wall", range(20, 19 * 13))
    outcome = workbench.contest(run, specimen, specimen, 10).run(1, 3)
    assert [*outcome.treated[:, 0], *outcome.controls[:, 0]] == [10] * 6
    with pytest.raises(workbench.InputError, match="20 empty tiles, too few for 11"):
        workbench.contest(run, specimen, specimen, 11)


def test_nothing_that_an_assay_takes_or_gives_can_alter_it(run):
    challenger, patch = copy.deepcopy(GROWER), {"genome": {"repro_threshold": 1.0}}
    for assay, spoil in (
        (workbench.contest(run, STARVELING, challenger), lambda: challenger["enzymes"].pop()),
        (workbench.knockout(run, 1, "patch_genome", patch=patch), lambda: patch["genome"].clear()),
    ):
        first = assay.run(100, 2)
        expected = {name: column.tolist() for name, column in first.table().items()}
        spoil()
        for column in (first.ticks, first.treated, first.controls):
            column[:] = 0
        assert {name: column.tolist() for name, column in assay.run(100, 2).table().items()} == expected
