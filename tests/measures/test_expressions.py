"""Each expression is held against the same sum, written with NumPy."""

import numpy as np
import pytest
from support.lively import lively

import workbench
from workbench.measures.sources import Declared
from workbench.models.registry import BUILT_IN

pytestmark = pytest.mark.filterwarnings("ignore:All-NaN slice")


@pytest.fixture(scope="module")
def run():
    return workbench.new(lively("microcosm")).step(60)


def per_cell(run, function):
    enzymes = run.table("enzymes")
    return np.array([function({n: c[enzymes["cell"] == one] for n, c in enzymes.items()}) for one in run.cells()["id"]])


def test_sums_over_a_table_leave_out_the_rows_that_lack_a_value(run):
    enzymes = run.table("enzymes")
    sigma = enzymes["enval_sigma"][~np.isnan(enzymes["enval_sigma"])]
    assert 0 < len(sigma) < len(enzymes["cell"])
    expected = {
        "mean": sigma.mean(),
        "median": np.median(sigma),
        "sum": sigma.sum(),
        "min": sigma.min(),
        "max": sigma.max(),
        "std": sigma.std(),
        "var": sigma.var(),
        "count": len(sigma),
        "distinct": len(set(sigma)),
    }
    assert {name: run.measure(f"{name}(enzymes.enval_sigma)") for name in expected} == pytest.approx(expected)
    for share in (0, 0.1, 0.9, 1):
        assert run.measure(f"quantile(enzymes.enval_sigma, {share})") == pytest.approx(np.quantile(sigma, share))
    assert run.measure("count(not enzymes.enval_sigma > 0.18)") == (sigma <= 0.18).sum()
    assert run.measure("count(enzymes.enval_sigma > 0 or enzymes.combat_level > 0)") == len(enzymes["cell"])


def test_filters_words_and_arithmetic(run):
    cells, enzymes, own = run.cells(), run.table("enzymes"), run.statistics()
    energy, specificities = cells["energy"], [letters for letters in enzymes["specificity"] if letters]
    expected = {
        "mean(cells.energy, where=5 <= cells.age < 50)": energy[(cells["age"] >= 5) & (cells["age"] < 50)].mean(),
        "mean(cells.x < width / 2)": (cells["x"] < run.parameters["width"] / 2).mean(),
        "count(cells, where=cells.energy > mean(cells.energy))": (energy > energy.mean()).sum(),
        'count(enzymes.enzyme_type == "catabolase")': own["catabolases"],
        'count("catabolase" != enzymes.enzyme_type)': len(enzymes["cell"]) - own["catabolases"],
        'count(enzymes.enzyme_type in ("attackase", "defensase"))': own["attackases"] + own["defensases"],
        "count(cells.lineage not in [1, 2])": (cells["lineage"] > 2).sum(),
        'count("D" in enzymes.specificity)': sum("D" in letters for letters in specificities),
        "mean(len(enzymes.specificity))": np.mean([len(letters) for letters in specificities]),
        "sum(log(cells.energy) if cells.age > 9 else -1)": np.where(cells["age"] > 9, np.log(energy), -1).sum(),
        "-2 ** 2 + births // 7 % 5 * tick": -4 + own["births"] // 7 % 5 * 60,
        "count(molecules.held)": own["molecules_in_cells"],
        "sum(tiles.mass)": run.channel("mass").sum(),
        "std(tiles.enval)": own["enval_std"],
        " 2 × count(enzymes.enzyme_type == “anabolase”)\n − 1": 2 * own["anabolases"] - 1,
    }
    assert {text: run.measure(text) for text in expected} == pytest.approx(expected, rel=1e-4)


def test_a_row_can_use_the_columns_of_its_cell_and_its_tile(run):
    cells, enzymes, molecules = run.cells(), run.table("enzymes"), run.table("molecules")
    enval = run.table("tiles")["enval"][cells["tile"]]
    of_the_old = np.isin(enzymes["cell"], cells["id"][cells["age"] > 30])
    breadths = per_cell(run, lambda own: np.nanmedian(own["enval_sigma"]))
    expected = {
        "corr(cells.optimal_enval, tiles.enval)": np.corrcoef(cells["optimal_enval"], enval)[0, 1],
        "mean(enzymes.enval_sigma, where=cells.age > 30)": np.nanmean(enzymes["enval_sigma"][of_the_old]),
        "count(enzymes, where=tiles.y < 4)": cells["enzyme_count"][cells["y"] < 4].sum(),
        "count(molecules, where=cells.energy > 0)": molecules["held"].sum(),
        "std(median(enzymes.enval_sigma, per=cells))": np.nanstd(breadths),
        "max(count(molecules, per=tiles))": np.bincount(molecules["tile"]).max(),
    }
    assert {text: run.measure(text) for text in expected} == pytest.approx(expected)


def test_an_expression_for_each_cell_sums_up_the_cells_own_rows(run):
    cells = run.cells()
    expected = {
        "energy / repro_threshold": cells["energy"] / cells["repro_threshold"],
        "energy - mean(energy) + population": cells["energy"] - cells["energy"].mean() + len(cells["id"]),
        "max(enzymes.enval_sigma)": per_cell(run, lambda own: np.nanmax(own["enval_sigma"])),
        "distinct(enzymes.enzyme_type)": per_cell(run, lambda own: len(set(own["enzyme_type"]))),
        "count(enzymes)": cells["enzyme_count"],
        "tiles.mass": run.channel("mass").ravel()[cells["tile"]],
    }
    for text, values in expected.items():
        assert run.measure_cells(text) == pytest.approx(values, nan_ok=True), text
    with pytest.raises(workbench.InputError, match="each row of enzymes, and not for each of the cells"):
        run.measure_cells("enzymes.enval_sigma")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("mean(cells.energy, where=false)", None),
        ("quantile(cells.energy, 0.5, where=false)", None),
        ("sum(cells.energy, where=false)", 0),
        ("distinct(cells.energy, where=false)", 0),
        ("population / 0", None),
        ("9 ** 9 ** 9 ** 9", None),
        ("sqrt(-1) ** 0", None),
        ("std(0.1 + 0 * cells.energy)", 0),
        ("corr(0.1 + 0 * cells.energy, cells.energy)", None),
    ],
)
def test_what_has_no_value_is_blank(run, text, value):
    assert run.measure(text) == value


@pytest.mark.parametrize("model", BUILT_IN)
def test_every_declared_column_of_every_model_reads_as_the_run_gives_it(model):
    run = workbench.new(lively(model)).step(20)
    digest, declared = run.digest(), Declared(run.model, [run.parameters])
    tables = {name: run.table(name) for name in (*run.model.tables, *run.model.optional_tables)}
    y, x = np.indices(run.channel(run.channels[0].name).shape).reshape(2, -1)
    channels = {one.name: run.channel(one.name).ravel() for one in run.channels}
    tables["tiles"] = {"tile": np.arange(len(x)), "x": x, "y": y, **channels, **tables.get("tiles", {})}
    tables["cells"] = tables.get("cells", {}) | run.cells()
    for table, columns in declared.columns.items():
        for name in columns:
            column = tables[table][name]
            if column.dtype.kind != "U":
                assert run.measure(f"sum({table}.{name})") == pytest.approx(np.nansum(column.astype(float)), abs=1e-6)
            elif len(column):
                word = max(column.tolist())
                assert run.measure(f"count({table}.{name} == {word!r})") == (column == word).sum(), name
    assert run.measure_cells("x").tolist() == (run.cells()["x"] if run.model.cells else x).tolist()
    assert run.digest() == digest


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is blank"),
        (5, "an expression is text"),
        ("mean(enzymes.enval_sigm)", "did you mean enval_sigma"),
        ("mean(enzyme.enval_sigma)", "did you mean enzymes"),
        ("mean(cells.enval_sigma)", "write enzymes.enval_sigma"),
        ("mean(energy)", "write cells.energy"),
        ("populaton", "did you mean population"),
        ("average(cells.energy)", "unknown function 'average'"),
        ("cells.energy", "a measure is one number"),
        ("mean(cells)", "cells is a table"),
        ("mean(population)", "is one number"),
        ("mean(cells.energy", "never closed"),
        ("mean(cells.energy, cells.age > 3)", "any filter as where="),
        ("mean(cells.energy, wher=cells.age > 3)", "did you mean where"),
        ("mean(cells.energy, where=true, where=false)", "write mean"),
        ("mean(cells.energy, where=cells.age)", "not a condition"),
        ("mean(cells.energy, where=cells.age = 3)", "write == to compare"),
        ("mean(cells.energy[cells.age > 3])", "chosen with where"),
        ("mean(cells.energy, where=enzymes.enval_sigma > 1)", "cannot choose among cells"),
        ("mean(enzymes.enval_sigma * molecules.atoms_a)", "do not go together"),
        ("mean(enzymes.enzyme_type)", "is text"),
        ('count(enzymes.enzyme_type == "catabolaze")', "did you mean catabolase"),
        ("count(enzymes.enzyme_type == catabolase)", "a word in quotes"),
        ('count("Z" in enzymes.specificity)', "unknown value 'Z'"),
        ('count(cells.energy == "high")', "compared with a number"),
        ("quantile(cells.energy, 90)", "from 0 to 1"),
        ("population * 0,5", "stray comma"),
        ("population ^ 2", r"write \*\*"),
        ("population # - deaths", "no #"),
        ("9" * 400, "too large"),
        ("1 + " * 300 + "1", "at most 1,000 characters"),
        ("-" * 999 + "1", "within one another"),
        ("(" * 400 + "1" + ")" * 400, "cannot read"),
        ("__import__('os').getcwd()", "has no meaning"),
        ("open('x')", "unknown function"),
        ("cells.__class__", "has no column"),
        ("(lambda: 1)()", "has no meaning"),
        ("sum(x for x in cells.energy)", "has no meaning"),
        ("1 if true else nonsense", "unknown statistic"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_expression_is_refused_by_cause(run, text, cause):
    with pytest.raises(workbench.InputError, match=cause):
        run.measure(text)
