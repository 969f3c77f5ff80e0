"""A taxon has one number, in the API and both exports, for as long as the tree holds it."""

import re

import numpy as np
import pytest
from support.lively import edit_in_every_way, lively

import workbench

both = pytest.mark.parametrize("model", ["microcosm", "plants"])
EVOLVING = {
    "microcosm": {"maintenance_cost_per_sec": 0.1, "breakdown_prob": 0.3, "decay_time_max": 9, "mutation_rate": 0.5},
    "plants": {"width": 40, "height": 30},
}


def world(model):
    return workbench.new(lively(model, **EVOLVING[model]))


def identities(run):
    table = run.phylogeny().table()
    columns = (table[name].tolist() for name in ("ancestor_list", "origin_time", "cause", "kin", "genotype"))
    return dict(zip(table["id"].tolist(), zip(*columns, strict=True), strict=True))


@both
def test_a_number_outlasts_prunings_and_is_never_given_again(model):
    run, known = world(model), {}
    for _ in range(6):
        for number, identity in identities(run.step(70)).items():
            assert known.setdefault(number, identity) == identity
    assert len(identities(run)) < len(known)


@both
def test_numbers_are_the_same_after_rewinds_saving_and_a_replay_and_however_often_they_are_read(model, tmp_path):
    run = edit_in_every_way(world(model).step(130)).step(70)
    run.save(tmp_path / "just-pruned.microcosm")
    expected = identities(run.step(90))
    workbench.save_replay(run, tmp_path / "a.replay")
    assert identities(workbench.replay(tmp_path / "a.replay")) == expected
    assert identities(workbench.load(tmp_path / "just-pruned.microcosm").step(90)) == expected
    run.seek(0)
    while run.tick < 290:
        run.step(10).phylogeny()
    assert identities(run) == expected


@both
def test_the_table_the_newick_tree_and_in_clade_agree(model):
    run = world(model).step(250)
    tree = run.phylogeny()
    ids = tree.table()["id"].tolist()
    assert ids == [0, *tree.taxa["taxon"]] != list(range(len(ids)))
    assert sorted(map(int, re.findall(r"(\d+)[:;]", tree.newick()))) == ids
    assert [run.in_clade(number).sum() for number in ids] == [len(run.cells()["id"]), *tree.taxa["clade_cells"]]


def test_a_number_that_is_not_in_the_tree_is_refused():
    run = world("microcosm").step(250)
    ids = run.phylogeny().table()["id"]
    pruned = np.setdiff1d(np.arange(ids[-1]), ids)[0]
    for number, cause in (
        (10**9, "no taxon 1000000000"),
        (pruned, f"taxon {pruned} has died out, and is pruned"),
        *((bad, "a taxon's number must be") for bad in (-1, 1.5, None, True, [1])),
    ):
        with pytest.raises(workbench.InputError, match=cause):
            run.in_clade(number)


@both
def test_writing_over_a_phylogeny_leaves_the_run_alone(model):
    run = world(model).step(100)
    for tree in (run.phylogeny(), run.step(30).phylogeny()):
        for column in (*tree.taxa.values(), *tree.samples.values(), *tree.table().values(), *tree.layout):
            column[:] = 0
    untouched = world(model).step(130)
    assert identities(run) == identities(untouched)
    assert np.array_equal(run.step(100).phylogeny().samples["cells"], untouched.step(100).phylogeny().samples["cells"])
