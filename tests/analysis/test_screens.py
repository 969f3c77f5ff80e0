"""Assays of clades and selections, their selection coefficients and forks, and ranked screens."""

import math

import numpy as np
import pytest
from support.figures import rows_beside, words_in
from support.worlds import busy

import workbench
from workbench.analysis.assays import Outcome, Ranking
from workbench.analysis.intervals import critical_t
from workbench.analysis.significance import holm, p_of_zero_mean, two_sided_p
from workbench.runs.scenario import Scenario

GROWER = {
    "energy": 3,
    "genome": {"repro_threshold": 1.5, "mutation_rate": 0, "optimal_enval": 0.3},
    "enzymes": [{"enzyme_type": "anabolase"}, {"enzyme_type": "catabolase"}],
}


def append(enzyme_type):
    return {"enzymes": [{"op": "append", "enzyme": {"enzyme_type": enzyme_type}}]}


@pytest.fixture(scope="module")
def improved():
    """One lineage, whose founders could not feed until an edit gave them an anabolase. Another edit was of no use."""
    run = workbench.new(preset="chemostat", initial_cells=0)
    run.edit("place_specimen", range(0, 768, 11), specimen=GROWER | {"enzymes": GROWER["enzymes"][1:]})
    run.step(2).edit("patch_genome", patch=append("anabolase"))
    run.step(2).edit("patch_genome", patch=append("defensase"))
    return run.step(46)


def test_reverting_the_change_that_a_lineage_won_by_ranks_first_though_it_has_no_other_rival(improved, tmp_path):
    line = workbench.line_of_descent(improved, improved.cells()["id"][0])
    screen = workbench.revert_each(improved, line)
    ranking = screen.run(200, 6)
    table = ranking.table()
    verdicts = dict(zip(table["variant"], table["verdict"], strict=True))
    assert (table["variant"][0], table["verdict"][0]) == ("anabolase ABC: gained (tick 2)", "worse")
    assert verdicts["defensase: gained (tick 4)"] == "no effect"
    assert table["p_adjusted"][0] == pytest.approx(table["p"][0] * len(verdicts))
    assert screen.changed == math.ceil(len(improved.cells()["id"]) / 2)

    outcome = ranking.outcomes[table["variant"][0]]
    fork = screen.fork(3, table["variant"][0]).step(200)
    assert fork.statistics()["population"] == outcome.treated[3, -1] + outcome.treated_rivals[3, -1]
    ranking.figure().save(tmp_path / "ranking.svg")
    assert all(words in words_in(tmp_path / "ranking.svg") for words in ("anabolase ABC: gained", "Holm", "n = 6"))
    assert [row["variant"] for row in rows_beside(tmp_path / "ranking.svg")] == list(verdicts)


def test_each_enzyme_is_knocked_out_in_turn(improved):
    table = workbench.knock_out_each(improved, improved.cells()["id"][0]).run(200, 5).table()
    verdicts = dict(zip(table["variant"], table["verdict"], strict=True))
    assert verdicts.keys() == {"anabolase ABC", "catabolase ABC", "defensase"}
    assert (verdicts["anabolase ABC"], verdicts["defensase"]) == ("worse", "no effect")


def descendants(run, ancestors, ticks):
    """The living ones after so many ticks, from every birth."""
    run.listen(lives=True)
    lives, members = run.step(ticks).take_events()["lives"], set(ancestors.tolist())
    for cell, parent in zip(
        *(lives[name][lives["kind"] == "born"].tolist() for name in ("cell", "other")), strict=True
    ):
        if parent in members:
            members.add(cell)
    return int(np.isin(run.cells()["id"], list(members)).sum())


def test_a_selection_is_counted_with_its_descendants_through_mutations_meals_and_scheduled_edits():
    schedule = [
        {"kind": "place_founders", "density": 0.3, "tick": 25, "every": 15},
        {"kind": "patch_genome", "patch": {"genome": {"repro_threshold": 0.8}}, "tick": 30},
    ]
    world = busy(maintenance_cost_per_sec=0.3, decay_time_min=2).history.scenario.to_json()
    run = workbench.new(Scenario.from_json(world | {"edits": schedule})).step(20)
    cells = run.cells()
    chosen = cells["x"] < 9
    assay = workbench.knockout(run, chosen, "patch_genome", patch={"genome": {"repro_threshold": 0.6}})
    outcome = assay.run(50, 2)
    assert (outcome.treated[:, 0].tolist(), outcome.treated_rivals[0, 0]) == ([chosen.sum()] * 2, (~chosen).sum())
    for pair, control, counts in ((0, False, outcome.treated), (1, True, outcome.controls)):
        assert descendants(assay.fork(pair, control=control), cells["id"][chosen], 50) == counts[pair, -1] > 0


@pytest.fixture
def meadow():
    return workbench.new(model="plants", preset="meadow", width=48, height=48, mutation_chance=0.2).step(150)


def test_a_plants_clade_is_counted_as_the_tree_counts_it(meadow):
    taxa = meadow.phylogeny().taxa
    clade = taxa["taxon"][np.where(taxa["parent"] >= 0, taxa["clade_cells"], 0).argmax()]
    assay = workbench.knockout(meadow, meadow.in_clade(clade), "add_soil", organic=30)
    outcome = assay.run(40, 2)
    assert assay.fork(1).step(40).in_clade(clade).sum() == outcome.treated[1, -1] > 0
    with pytest.raises(workbench.InputError, match="no cell of the selection carries a genome"):
        workbench.knockout(meadow, meadow.cells()["type"] == "wood", "kill")


def test_a_patched_sprout_is_a_stranger_to_its_own_wood_in_the_control_too():
    """A shot feeds a cell with the shooter's genome and kills any other, so a new identity has its own effect."""
    silent = [255] * 21
    grow = [255, 1, 255, *silent[3:]]
    run = workbench.new(model="plants", width=16, height=16, founder_spacing=0)
    run.edit("place_specimen", [100], specimen={"genes": [grow, *[silent] * 31]})
    assay = workbench.knockout(run.step(1), 1, "patch_genome", patch=[{"gene": 31, "byte": 20, "value": 1}])
    identities = [assay.fork(0, control=control).cells()["genome"].tolist() for control in (False, True)]
    assert [len(set(own)) for own in identities] == [2, 2]


def test_a_plants_screen_leaves_out_what_changes_nothing(meadow):
    cells = meadow.cells()
    cell = cells["id"][np.where(cells["type"] == "sprout", cells["genome"], 0).argmax()]
    gene = meadow.specimen(cell)["genes"][0]
    meadow.edit("patch_genome", patch=[{"gene": 0, "byte": 3, "value": 0 if gene[3] else 1}])
    line = workbench.line_of_descent(meadow, cell)
    screen = workbench.revert_each(meadow, line, line.changes)
    assert len(screen.names) + len(screen.untested) == len(line.changes)
    assert "the gene does the same without it" in screen.untested.values()
    fork = screen.fork(0, screen.names[0])
    sprouts = fork.cells()["id"][np.isin(fork.cells()["type"], ("sprout", "seed"))]
    distances = [(np.array(fork.specimen(one)["genes"]) != line.specimen()["genes"]).sum() for one in sprouts]
    assert distances.count(1) >= screen.changed
    assert len(workbench.knock_out_each(meadow, cell).run(2, 2).table()["variant"]) > 20


def test_a_contests_selection_coefficient_is_the_change_in_the_log_ratio_of_its_sides(improved):
    starveling = GROWER | {"enzymes": [{"enzyme_type": "defensase"}]}
    outcome = workbench.contest(improved, GROWER, starveling, 30).run(250, 4)
    assert {*outcome.treated_rivals[:, 0], *outcome.control_rivals[:, 0]} == {30}
    own, rivals, controls, control_rivals = (
        counts[:, -1] + 0.5
        for counts in (outcome.treated, outcome.treated_rivals, outcome.controls, outcome.control_rivals)
    )
    each = 4 * (np.log(own / rivals) - np.log(controls / control_rivals))
    assert outcome.selection() == pytest.approx((each.mean(), critical_t(3) * each.std(ddof=1) / 2))
    assert sum(outcome.selection()) < 0


def test_what_cannot_be_screened_is_refused(improved):
    cell = improved.cells()["id"][0]
    line, count = workbench.line_of_descent(improved, cell), len(improved.cells()["id"])
    for attempt, cause in (
        (lambda: workbench.knockout(improved, [True, False], "kill"), f"each of the {count} rows"),
        (lambda: workbench.knockout(improved, np.zeros(count, bool), "kill"), "the selection has no living cell"),
        (lambda: workbench.knockout(improved, improved.cells()["id"][:2], "kill"), "to choose by id"),
        (lambda: workbench.knock_out_each(improved, 10**13), "no living cell has the id"),
        (lambda: workbench.knock_out_each(improved, cell, among=9), "lineage 9 has no living cell"),
        (lambda: workbench.revert_each(improved, cell), "expected a line of descent"),
        (lambda: workbench.revert_each(improved, line, []), "nothing to test"),
        (lambda: workbench.revert_each(improved, line, [3]), "not one of this line's changes"),
        (lambda: workbench.revert_each(improved, line).fork(0, "nothing"), "unknown variant"),
    ):
        with pytest.raises(workbench.InputError, match=cause):
            attempt()


@pytest.mark.parametrize("pairs", [2, 5, 6, 12])
def test_with_tied_counts_the_interval_leaves_out_zero_only_if_the_sign_test_does(pairs):
    controls = np.stack([np.full((pairs, 2), 100), np.full((pairs, 2), 500)])
    controls[0, :, 1] += np.arange(pairs)
    treated = controls - [[[0, 1]], [[0, 0]]]
    outcome = Outcome.of(list(map(str, range(pairs))), np.array([0, 50]), treated, controls, 100, "")
    is_clear = p_of_zero_mean(outcome.selections(), are_tied=outcome.is_tied) < 0.05
    assert is_clear == (pairs >= 6) == (sum(outcome.selection()) < 0)
    mean, margin = outcome.difference()
    assert (margin[0], mean[1], mean[1] + margin[1] < 0) == (0, -1, is_clear)


def test_p_values_are_students_and_holms():
    assert [two_sided_p(critical_t(freedom), freedom) for freedom in (1, 2, 11, 999)] == pytest.approx([0.05] * 4, 1e-3)
    assert two_sided_p(300, 2) == pytest.approx(1 - 300 / math.sqrt(2 + 300**2), 1e-4)
    assert (p_of_zero_mean(np.zeros(5)), p_of_zero_mean(np.ones(5))) == (1, 1 / 16)
    assert holm(np.array([0.04, 0.01, 0.03, 0.5])) == pytest.approx([0.09, 0.04, 0.09, 0.5])


def test_a_screen_of_twenty_null_variants_finds_one_about_one_time_in_twenty():
    generator, ticks, found, uncorrected = np.random.default_rng(7), np.array([0, 1000]), 0, 0
    for _ in range(100):
        controls, *treated = generator.lognormal(5, 0.5, (21, 2, 12, 2)).astype(np.int64)
        outcomes = {
            str(name): Outcome.of(["seed"] * 12, ticks, own, controls, 1, "") for name, own in enumerate(treated)
        }
        table = Ranking("", "", outcomes, {}).table()
        found += (table["verdict"] != "unclear").any()
        uncorrected += (table["p"] < 0.05).any()
    assert (1 <= found <= 10, uncorrected > 30) == (True, True)


def test_three_forks_that_each_end_one_cell_short_give_no_verdict():
    controls = np.array([[[150, 147], [150, 149], [150, 152]], [[234, 236], [234, 234], [234, 231]]])
    treated = controls + np.array([[[0, -1]], [[0, 1]]])
    outcome = Outcome.of(["seed"] * 3, np.array([0, 60]), treated, controls, 150, "")
    table = Ranking("", "", {"nudged": outcome}, {}).table()
    assert (table["p"][0], table["verdict"][0]) == (0.25, "unclear")
