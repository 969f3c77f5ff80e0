"""Making a plant from Python: writing its genome, previewing it, and putting it in a world."""

import itertools
import re

import numpy as np
import pytest

import workbench
from workbench import InputError
from workbench.making import plants
from workbench.making.plants import Do, Genome
from workbench.models.plants import nursery
from workbench.models.plants.genes import SIDES
from workbench.models.plants.model import PLANTS
from workbench.models.plants.tables import WALL


def bush(**options):
    genome = Genome(**options)
    genome.grow(0, left="leaf", ahead=1, right="leaf")
    genome.grow(1, left=0, ahead=0, right="root")
    return genome


def one_gene(**children):
    genome = Genome()
    genome.grow(0, **children)
    return genome


def plot(**parameters):
    return workbench.new(model="plants", **{"width": 32, "height": 24, "founder_spacing": 0} | parameters)


def test_a_genome_reads_as_it_was_written():
    genome = bush()
    then = [Do("shoot_offspring", then=1, if_it_fails=2), Do("turn_left", then=1)]
    genome.decide(2, ("block_charge_above", 900), ("chance", 64), then=then, otherwise=[Do("fly_off_as_seed"), 1])
    assert repr(genome).splitlines() == [
        "Gene 0: Grow leaf on the left, sprout at gene 1 ahead, leaf on the right.",
        "Gene 1: Grow sprout at gene 0 on the left, sprout at gene 0 ahead, root on the right.",
        "Gene 2: If the charge around it is above 900 and a chance of 64 in 256 comes up: "
        "attached, shoot offspring, then gene 1 (gene 2 if that fails); lone, turn left, then gene 1. "
        "Otherwise: attached, fly off as a seed; lone, go to gene 1. It cannot be reached, because no other gene "
        "leads to it. Choose it as another gene's sprout or next gene.",
    ]
    assert Genome.of(genome.specimen()) == genome


@pytest.mark.parametrize(
    ("write", "refusal"),
    [
        (lambda genome: genome.grow(32, left="leaf"), "a gene's number"),
        (lambda genome: genome.grow(0, left="flower"), "flower"),
        (lambda genome: genome.grow(0, left="leaf", ahead=32), "a gene's number"),
        (lambda genome: genome.decide(0), "one or two conditions"),
        (lambda genome: genome.decide(0, "free_ahaed"), "free_ahead"),
        (lambda genome: genome.decide(0, "energy_above"), "needs one amount"),
        (lambda genome: genome.decide(0, ("free_ahead", 3)), "takes no amount"),
        (lambda genome: genome.decide(0, ("energy_above", 101)), "give 100 or 102"),
        (lambda genome: genome.decide(0, ("energy_above", 512)), "510"),
        (lambda genome: genome.decide(0, "always", then=Do("jump")), "jump"),
        (lambda genome: genome.decide(0, "always", otherwise=1), "otherwise"),
        (lambda genome: genome.decide(0, "always", then=[Do("step"), Do("bite")]), "at most one"),
        (lambda genome: genome.decide(0, "always", then=[Do("step"), Do("wait"), 1]), "both kinds"),
        (lambda genome: genome.decide(0, "always", then=Do("wait", if_it_fails=1)), "cannot fail"),
        (lambda genome: genome.decide(0, "always", then=Do("fly_off_as_seed", then=1)), "no gene follows"),
    ],
)
def test_a_faulty_gene_is_refused_by_name_and_changes_nothing(write, refusal):
    genome = bush()
    with pytest.raises(InputError, match=refusal):
        write(genome)
    assert genome == bush()


def test_the_preview_is_what_a_real_run_does_and_leaves_the_run_alone():
    like = plot(light_base=9, mutation_chance=0.5)
    digest = like.digest()
    growth = plants.preview(bush(), like)
    assert like.digest() == digest

    run = plot(width=nursery.SIDE, height=nursery.SIDE, light_base=9, mutation_chance=0, seed=nursery.SEED)
    plants.sow(run, bush())
    assert run.table("cells")["facing"].tolist() == ["north"]
    last = growth.types[-1]
    np.testing.assert_array_equal(run.step(nursery.TICKS).trait_map("type"), np.where(last < WALL, last, np.nan))
    statistics = run.statistics()
    assert growth.fate.startswith(f"It is alive at tick 600, with {statistics['population']:,} cells in ")


def self_sacrificing():
    genome = one_gene(ahead=1)
    genome.decide(1, "always", then=Do("feed_parent_and_die"))
    return genome


@pytest.mark.parametrize(
    ("genome", "parameters", "told"),
    [
        (Genome(energy=10), {}, "It never grew. Its last sprout starved at tick 12."),
        (bush(energy=50), {}, "It never grew.*short of the 60 energy that gene 0 needs to grow"),
        (bush(), {"body_cost": 200}, "It never grew.*short of the 615 energy"),
        (one_gene(left="leaf", ahead=0, right=0), {}, "starved.*touched another leaf"),
        (one_gene(ahead=0), {}, "It grew to 4 cells, but died out.*starved.*no leaf, root or antenna"),
        (one_gene(left="leaf", ahead="leaf"), {}, "at tick 1, as gene 0 grows no new sprout.*touched another leaf"),
        (bush(), {"initial_organic": 600}, "poisoned by organic matter at tick 1"),
        (bush(), {"initial_charge": 600}, "poisoned by charge at tick 1"),
        (self_sacrificing(), {}, "died at tick 2, by its own command"),
        (one_gene(left="root", ahead=0, right="antenna"), {}, "no room for a new sprout.*right across"),
    ],
)
def test_the_preview_says_what_became_of_the_plant(genome, parameters, told):
    growth = plants.preview(genome, plot(**parameters))
    assert not growth.is_alive
    assert re.search(told, growth.fate), growth.fate


def test_a_stem_that_is_stunted_by_touching_leaves_is_told_so():
    assert "touched another leaf" in plants.preview(one_gene(left="leaf", ahead=0, right="leaf")).fate
    assert "touched another leaf" not in plants.preview(bush()).fate


@pytest.mark.parametrize(("leaf", "sprout"), list(itertools.permutations(SIDES, 2)))
@pytest.mark.parametrize("next_leaf", SIDES)
def test_a_gene_says_that_its_leaf_will_touch_the_next_just_when_it_does(leaf, sprout, next_leaf):
    genome = one_gene(**{leaf: "leaf", sprout: 1})
    genome.grow(1, **{next_leaf: "leaf"})
    run = plot(mutation_chance=0)
    plants.sow(run, genome)
    cells = run.step(2).cells()
    one, other = np.column_stack([cells["x"], cells["y"]])[cells["type"] == "leaf"].astype(int)
    assert bool(genome.remarks(0)) == (abs(one - other).max() == 1)


def test_a_bare_command_or_a_name_for_a_specimen_is_told_what_to_write():
    with pytest.raises(InputError, match=r'given as Do\("detach"\)'):
        Genome().decide(0, "always", then="detach")
    with pytest.raises(InputError, match=r"library.read\(name\) give, not 'Bramble'"):
        Genome.of("Bramble")


def test_a_sprout_is_sown_where_there_is_room_or_is_refused():
    run = plot()
    run.edit("build_wall", [12 * 32 + 16])
    cell = plants.sow(run, bush())
    cells = run.cells()
    assert (cells["id"].tolist(), max(abs(cells["x"][0] - 16), abs(cells["y"][0] - 12))) == ([cell], 4)
    run.edit("set_soil", organic=600)
    with pytest.raises(InputError, match="no free tile"):
        plants.sow(run, bush())
    with pytest.raises(InputError, match="a run of plants"):
        plants.sow("garden", bush())


def test_a_genome_grows_alike_in_a_world_with_another_number_of_genes_or_is_refused():
    bramble = Genome.of(workbench.specimens("plants").read("Bramble"))
    grown = []
    for genes in (32, 25, 50):
        run = plot(genes=genes, mutation_chance=0)
        plants.sow(run, bramble)
        grown.append(run.step(80).trait_map("energy"))
    np.testing.assert_array_equal(grown, [grown[0]] * 3)
    with pytest.raises(InputError, match="uses gene 24"):
        plants.sow(plot(genes=24), bramble)


def test_one_plant_is_given_a_genome_through_any_of_its_cells_and_history_keeps_that(tmp_path):
    run = plot(mutation_chance=0)
    one, other = plants.sow(run, bush(), x=6, y=12), plants.sow(run, bush(), x=24, y=12)
    before = run.step(10).digest()
    assert plants.plant_of(run, one).genome == bush()  # though that cell is wood by now

    changed = bush()
    changed.grow(1, left=0, ahead="antenna", right=0)
    run.fork()
    plants.give(run, changed, one)
    assert [plants.plant_of(run, cell).genome for cell in (one, other)] == [changed, bush()]
    after = run.step(90).digest()
    assert run.statistics()["antennas"] > 0

    run.save(tmp_path / "mine.microcosm")
    loaded = workbench.load(tmp_path / "mine.microcosm")
    assert plants.plant_of(loaded.seek(9), one).genome == bush()
    assert loaded.seek(100).digest() == after
    loaded.undo()
    assert loaded.digest() == before


def test_a_plant_with_no_tip_has_no_genome_to_give():
    run = plot()
    cell = plants.sow(run, one_gene(left="root"))
    with pytest.raises(InputError, match="no sprout or seed left"):
        plants.plant_of(run.step(1), cell)


def test_every_replicate_of_a_garden_has_the_plant():
    scenario = plants.garden(bush(genes=4))
    runs = [workbench.new(scenario, seed=seed, width=32, height=32).step(30) for seed in (1, 2)]
    assert all(run.statistics()["leaves"] > 2 for run in runs)
    assert runs[0].digest() != runs[1].digest()


def test_the_manuals_example_grows():
    (code,) = re.findall(r"```python\n(.*?)```", PLANTS.home.manual.read_text("utf-8"), re.DOTALL)
    exec(code, names := {})
    assert names["growth"].is_alive
    assert "Bush" in workbench.specimens("plants").names()
