"""Lines of descent, against a record of every cell at every tick."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from support.figures import rows_beside, words_in
from support.lively import lively
from support.worlds import busy

import workbench
from workbench.analysis.descent import past
from workbench.lineage import tracing
from workbench.models.microcosm.alignment import EnzymeAlignment, enzymes_of, kind_of
from workbench.models.microcosm.genomes import Enzyme, check_specimen, class_defaults
from workbench.models.microcosm.parameters import PARAMETERS
from workbench.models.microcosm.tables import GENES
from workbench.sdk.columns import ID_PLACED
from workbench.sdk.heredity import Ancestor

FIGHTING = {"maintenance_cost_per_sec": 0.3, "decay_time_min": 2, "enzyme_gain_weight": 1, "max_enzymes": 6}


def genomes_of(run):
    """Each living cell's parent and genome, by its id, straight from the tables."""
    cells, enzymes = run.table("cells"), run.table("enzymes")
    columns = [enzymes[name].tolist() for name in ("enzyme_type", "specificity", "enval_sigma", "combat_level")]
    owned = {}
    for cell, kind, specificity, sigma, level in zip(enzymes["cell"].tolist(), *columns, strict=True):
        owned.setdefault(cell, []).append((kind, level) if sigma != sigma else (kind, specificity, round(sigma, 4)))
    genes = np.round([cells[name] for name in GENES], 4).T.tolist()
    rows = zip(cells["id"].tolist(), cells["parent"].tolist(), genes, strict=True)
    return {cell: (parent, (own, owned[cell])) for cell, parent, own in rows}


def as_genome(specimen):
    stored = {name: GENES[name].encode(value) * GENES[name].scale for name, value in specimen["genome"].items()}
    enzymes = [
        (one["enzyme_type"], one["combat_level"])
        if "combat_level" in one
        else (one["enzyme_type"], one["specificity"], round(round(one["enval_sigma"] * 2**20) / 2**20, 4))
        for one in enzymes_of(specimen)
    ]
    return np.round([stored[name] for name in GENES], 4).tolist(), enzymes


def recorded(ticks, **changes):
    """A run with edits on the way, and every genome as each tick left it."""
    run, record = busy(**FIGHTING | changes), []
    for tick in range(ticks + 1):
        if tick == 0:
            run.edit("patch_genome", patch={"enzymes": [{"op": "append", "enzyme": {"enzyme_type": "attackase"}}]})
        if tick == 30:
            run.edit("kill", range(60))
            run.edit("place_founders", range(60), density=0.3)
        if tick % 25 == 20:
            run.edit("patch_genome", patch={"genome": {"enval_stress_factor": tick / 1000}})
        record.append(genomes_of(run))
        run.step(min(1, ticks - tick))
    return run, record


def assert_line_is_the_recorded_one(line, record):
    carriers = [line.cell]
    parents = {cell: parent for cells in record for cell, (parent, _) in cells.items()}
    while parents[carriers[-1]] in parents:
        carriers.append(parents[carriers[-1]])
    assert list(dict.fromkeys(one.cell for one in line.ancestors)) == carriers[::-1]
    assert line.ancestors[-1].generation == len(carriers) - 1
    for tick in range(line.ancestors[0].tick, len(record)):
        latest = [one for one in line.ancestors if one.tick <= tick][-1]
        if latest.cell in record[tick]:
            assert as_genome(latest.specimen) == record[tick][latest.cell][1], (tick, latest)


@pytest.fixture(scope="module")
def fought():
    return recorded(90)


def test_a_line_has_the_genome_of_its_carrier_at_every_tick(fought, monkeypatch):
    run, record = fought
    digest, causes = run.digest(), set()
    monkeypatch.setattr(past, "_ROWS_BEFORE_PRUNING", 20)
    cells = run.cells()
    dead = [cell for cell in record[70] if cell not in record[-1]]
    for cell in (*cells["id"][np.argsort(-cells["generation"])[:2]].tolist(), *dead[::25][:3]):
        line = workbench.line_of_descent(run, cell)
        assert_line_is_the_recorded_one(line, record)
        causes |= set(line.table()["cause"])
    assert (causes, run.digest()) == ({"mutation", "predation", "edit"}, digest)


def test_a_line_is_right_where_children_land_anywhere_cells_wash_out_and_every_gene_mutates():
    steps = {name: 1 for name, field in PARAMETERS.items() if name.endswith("_step") and field.default is None}
    run, record = recorded(60, dispersal=0.7, flow_rate=0.005, **steps)
    cells = run.cells()
    line = workbench.line_of_descent(run, cells["id"][cells["generation"].argmax()])
    assert_line_is_the_recorded_one(line, record)
    assert (len(steps), run.statistics()["cells_washed"] > 0) == (5, True)
    assert "mutation_rate" in line.table()["part"]


def test_a_placed_cell_is_its_own_founder(fought):
    run, record = fought
    line = workbench.line_of_descent(run, next(cell for cell in record[30] if cell & ID_PLACED and cell >> 25))
    assert (line.ancestors[0].cause, line.ancestors[0].tick) == ("placed", 30)


def test_what_a_newborn_takes_from_its_prey_is_not_called_a_mutation():
    run = busy(mutation_rate=0, maintenance_cost_per_sec=0.3, decay_time_min=2, combat_level_keep=1)
    attack = {"enzymes": [{"op": "append", "enzyme": {"enzyme_type": "attackase"}}]}
    run.edit("patch_genome", run.cells()["tile"][::4], patch=attack)
    run.listen(lives=True)
    lives = run.step(60).take_events()["lives"]
    meals = (lives["enzymes_passed"] > 0) & (lives["other"] >> 25 == lives["tick"]) & (lives["other"] & 2**24 == 0)
    tick, prey, predator = (int(lives[name][meals][0]) for name in ("tick", "cell", "other"))
    table = workbench.line_of_descent(run, predator).table()
    assert set(table["part"][table["cause"] == "mutation"]) <= {"optimal_enval"}
    fed = (table["tick"] == tick) & (table["cause"] == "predation")
    assert fed.any()
    assert all(str(prey) in donors.split() for donors in table["donors"][fed])


def test_every_change_can_be_reverted_or_says_why_not(fought):
    run, _ = fought
    cells = run.cells()
    line = workbench.line_of_descent(run, cells["id"][cells["generation"].argmax()])
    last, reverted = line.specimen(), 0
    for change in (*line.changes, *line.net_changes()):
        try:
            specimen = line.alignment.reverted(change)
        except workbench.InputError:
            continue
        reverted += 1
        assert check_specimen(specimen) != last
        assert len(specimen["enzymes"]) <= 6
    assert reverted > 10
    founder = line.specimen(0)["genome"]
    for change in line.net_changes():
        if change.part in GENES:
            assert line.alignment.reverted(change)["genome"] == last["genome"] | {change.part: founder[change.part]}


def aligned(*genomes, most=10):
    def enzyme(text):
        kind, *rest = text.split()
        if kind in ("attackase", "defensase"):
            return {"enzyme_type": kind, "combat_level": int(rest[0])}
        blank = Enzyme.of(class_defaults(kind, {name: one.default for name, one in PARAMETERS.items()})).to_json()
        return blank | {"specificity_elements": list(rest[0]), "enval_sigma": float(rest[1]), "enval_throughput": 0.1}

    ancestors = [
        Ancestor(place, place, place, cause, {"genome": {}, "enzymes": [enzyme(text) for text in enzymes]})
        for place, (cause, *enzymes) in enumerate(genomes)
    ]
    alignment = EnzymeAlignment(ancestors, {"max_enzymes": most})
    return alignment, {f"{one.locus}: {alignment.words(one)}": one for one in alignment.differences}


def kinds(specimen):
    return [(kind_of(one), one.get("enval_sigma", one.get("combat_level"))) for one in enzymes_of(specimen)]


def test_an_enzyme_is_followed_as_it_moves_into_a_lost_ones_slot_and_changes():
    alignment, changes = aligned(
        ("founder", "anabolase AB 0.2", "catabolase ABC 0.3", "anabolase DE 0.4"),
        ("mutation", "anabolase DE 0.5", "catabolase ABC 0.3"),
        ("mutation", "anabolase DEF 0.55", "catabolase ABC 0.3"),
        ("mutation", "catabolase ADEF 0.55", "catabolase ABC 0.3"),
    )
    assert list(changes) == [
        "anabolase AB: lost",
        "catabolase ADEF, enval_sigma: 0.4 → 0.5",
        "catabolase ADEF, specificity: DE → DEF",
        "catabolase ADEF, enval_sigma: 0.5 → 0.55",
        "catabolase ADEF, enzyme_type: anabolase → catabolase",
        "catabolase ADEF, specificity: DEF → ADEF",
    ]
    lost, sigma, gained_f, _, turned, _ = (kinds(alignment.reverted(change)) for change in changes.values())
    assert lost[2] == ("anabolase AB", 0.2)
    assert (sigma[0], gained_f[0], turned[0]) == (
        ("catabolase ADEF", 0.45),
        ("catabolase ADE", 0.55),
        ("anabolase ADEF", 0.55),
    )


def test_an_enzyme_that_a_meal_displaced_takes_its_slot_back_in_a_full_genome():
    alignment, changes = aligned(
        ("founder", "anabolase AB 0.2", "attackase 100"),
        ("predation", "defensase 90", "attackase 100"),
        ("predation", "attackase 120", "attackase 100"),
        most=2,
    )
    assert kinds(alignment.reverted(changes["anabolase AB: lost"])) == [("anabolase AB", 0.2), ("attackase", 100)]
    assert kinds(alignment.reverted(changes["attackase: gained"])) == [("attackase", 100)]
    with pytest.raises(workbench.InputError, match="lost since"):
        alignment.reverted(changes["defensase: gained"])


def test_a_line_follows_the_branch_that_the_run_is_on_and_outlasts_saving(tmp_path):
    run = busy(**FIGHTING).step(40)
    cell = run.cells()["id"][0]
    plain = workbench.line_of_descent(run, cell).table()
    run.edit("patch_genome", patch={"genome": {"mutation_rate": 0.5}})
    run.save(tmp_path / "edited.microcosm")
    edited = workbench.line_of_descent(workbench.load(tmp_path / "edited.microcosm"), cell).table()
    assert edited["change"].tolist() == [*plain["change"], "0.8 → 0.5"]
    run.step(5).undo()
    assert workbench.line_of_descent(run, cell).table()["change"].tolist() == plain["change"].tolist()


def test_what_has_no_line_is_refused():
    run = busy().step(5)
    for attempt, cause in (
        (lambda: workbench.line_of_descent(run, 10**12), "no cell with the id 1000000000000 has lived"),
        (lambda: workbench.line_of_descent(run, 1.5), "id must be"),
        (lambda: workbench.line_of_descent(run, 1, progress=3), "progress is a function"),
        (lambda: workbench.line_of_descent(workbench.new(lively("plants")), 5 << 25), "no cell with the id"),
        (lambda: workbench.line_of_descent(workbench.new(lively("atoms")), 1), "atoms has no genomes"),
    ):
        with pytest.raises(workbench.InputError, match=cause):
            attempt()


def meadow():
    run = workbench.new(model="plants", preset="meadow", width=48, height=48, mutation_chance=0.3).step(100)
    run.edit("patch_genome", patch=[{"gene": 31, "byte": 20, "value": 7}])
    return run.step(200)


def deepest_sprout(run):
    cells, tree = run.cells(), run.phylogeny()
    sprouts = np.flatnonzero(cells["type"] == "sprout")
    assert len(tree) > 10
    return int(cells["id"][sprouts[cells["genome"][sprouts].argmax()]])


def test_a_plants_mutations_add_up_to_its_genome_whether_or_not_the_tree_kept_them(monkeypatch):
    run = meadow()
    cell = deepest_sprout(run)
    line = workbench.line_of_descent(run, cell)
    genes = np.array([one.specimen["genes"] for one in line.ancestors])
    assert genes[-1].tolist() == run.describe(int(run.locate(np.array([cell]))[0])).specimen["genes"]
    assert all((old != new).sum() <= 1 for old, new in pairwise(genes))
    assert set(line.table()["cause"]) == {"mutation", "edit"}

    monkeypatch.setattr(tracing, "MOST_EXTINCT", 4)
    monkeypatch.setattr(past, "_ROWS_BEFORE_PRUNING", 20)
    merged = meadow()
    assert merged.phylogeny().taxa["skipped"].any()
    assert workbench.line_of_descent(merged, cell).ancestors == line.ancestors
    merged.edit("kill")
    assert workbench.line_of_descent(merged.step(3), cell).ancestors == line.ancestors


def test_a_lines_figure_names_its_parts_and_causes_and_has_every_change_beside_it(fought, tmp_path):
    run, _ = fought
    cells = run.cells()
    line = workbench.line_of_descent(run, cells["id"][cells["generation"].argmax()])
    line.figure("optimal_enval").save(tmp_path / "line.svg")
    assert all(word in words_in(tmp_path / "line.svg") for word in ("optimal_enval", "mutation", "edit", "tick"))
    assert len(rows_beside(tmp_path / "line.svg")) == len(line.changes)
    assert line.course("optimal_enval")[1][-1] == line.specimen()["genome"]["optimal_enval"]


@pytest.mark.parametrize(
    ("name", "begins"),
    [
        ("0.2.0/plants", "was there at tick 0"),
        ("trees/pruned", "was there at tick 0"),
        ("0.2.0/faulty/edits-out-of-order", "begins at tick 350"),
    ],
)
def test_a_file_of_an_earlier_version_is_traced_as_far_back_as_it_can_be_replayed(name, begins):
    run = workbench.load(Path(__file__).parents[1] / "released" / f"{name}.microcosm").step(2)
    cells = run.cells()
    line = workbench.line_of_descent(run, cells["id"][cells["birth_tick"].argmax()])
    assert begins in line.summary()
