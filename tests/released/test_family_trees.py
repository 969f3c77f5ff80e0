"""Runs that version 0.2.0 saved, with the tables that it exported. `pruned` is at tick 250, after two prunings."""

from pathlib import Path

import h5py
import pytest
from support.worlds import read_csv

import workbench

HERE = Path(__file__).parent / "trees"


def exported(run, tmp_path):
    run.phylogeny().save(tmp_path / "tree.csv")
    return read_csv(tmp_path / "tree.csv")


def by_rows(table):
    """With each taxon called by its row, as that version did."""
    rows = {row["id"]: str(place) for place, row in enumerate(table)} | {"": "", "none": "none"}
    return [
        row
        | {"id": rows[row["id"]], "ancestor_list": f"[{rows[row['ancestor_list'][1:-1]]}]"}
        | {"donor_id": rows[row["donor_id"]]}
        for row in table
    ]


def test_its_tree_opens_whole(tmp_path):
    run = workbench.load(HERE / "pruned.microcosm")
    assert (run.digest()[:16], by_rows(exported(run, tmp_path))) == ("7f95e991069cb47b", read_csv(HERE / "pruned.csv"))
    taxa = run.phylogeny().taxa
    assert [run.in_clade(number).sum() for number in taxa["taxon"]] == taxa["clade_cells"].tolist()


def test_its_numbers_last_through_prunings_and_saving(tmp_path):
    run = workbench.load(HERE / "pruned.microcosm")
    before = {row["id"]: (row["origin_time"], row["genotype"]) for row in exported(run, tmp_path)}
    run.step(60).save(tmp_path / "a.microcosm")
    again = workbench.load(tmp_path / "a.microcosm").step(40)
    after = exported(again, tmp_path)
    assert (again.digest()[:16], after) == ("5d526f29e2e657a9", exported(run.step(40), tmp_path))
    kept = {row["id"]: (row["origin_time"], row["genotype"]) for row in after if int(row["origin_time"]) <= 250}
    assert 1 < len(kept) < len(before)
    assert kept.items() <= before.items()


def test_its_numbers_are_those_of_a_replay_whatever_is_rewound(tmp_path):
    run = workbench.load(HERE / "pruned.microcosm")
    workbench.save_replay(run, tmp_path / "a.replay")
    expected = exported(workbench.replay(tmp_path / "a.replay"), tmp_path)
    assert exported(run, tmp_path) == expected
    for tick in (130, 0):
        assert exported(run.seek(tick).step(250 - tick), tmp_path) == expected


REWORDED = {
    "its tile's organic < 2p": "its tile's organic matter is below 2p",
    "more organic on the left than ahead": "there is more organic matter on the left than ahead",
    "more charge on the left than on the right": "there is more charge on the left than on the right",
}
"""The conditions of plants that these tables name, in that version's words and in ours."""


def as_exported_then(model):
    table = read_csv(HERE / f"{model}.csv")
    for row in table:
        for old, new in REWORDED.items():
            row["difference"] = row["difference"].replace(old, new)
    return table


both = pytest.mark.parametrize("model", ["microcosm", "plants"])


@both
def test_packed_marks_give_the_same_genotypes_and_differences_in_words(model, tmp_path):
    run, expected = workbench.load(HERE / f"{model}.microcosm"), as_exported_then(model)
    assert {row["cause"] for row in expected} == {"root", *run.model.genealogy.causes}
    assert exported(run, tmp_path) == expected
    run.save(tmp_path / "a.microcosm")
    assert exported(workbench.load(tmp_path / "a.microcosm"), tmp_path) == expected
    with h5py.File(tmp_path / "a.microcosm") as file:
        stored = set(file["state/ancestry/taxa"])
    assert "mark_a" not in stored
    assert stored >= run.model.genealogy.all_marks.keys()


@both
def test_unpacked_marks_are_those_that_the_kernels_and_edits_now_give(model, tmp_path):
    run = workbench.load(HERE / f"{model}.microcosm")
    workbench.save_replay(run, tmp_path / "a.replay")
    replayed = workbench.replay(tmp_path / "a.replay")
    assert exported(replayed, tmp_path) == as_exported_then(model)
    for name in run.model.genealogy.all_marks:
        assert run.phylogeny().taxa[name].tolist() == replayed.phylogeny().taxa[name].tolist()


def test_a_damaged_packed_mark_is_refused(tmp_path):
    (tmp_path / "a.microcosm").write_bytes((HERE / "plants.microcosm").read_bytes())
    with h5py.File(tmp_path / "a.microcosm", "r+") as file:
        file["state/ancestry/taxa/mark_c"][-1] = 256 + 12
    with pytest.raises(workbench.InputError, match=r"damaged.*taxa/genes"):
        workbench.load(tmp_path / "a.microcosm")
