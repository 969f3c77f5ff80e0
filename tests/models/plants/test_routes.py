"""Which genes can be reached, held against the real kernels."""

from dataclasses import replace

import numpy as np
import pytest

from workbench.device.discovery import open_device
from workbench.models.plants.design import Do, Genome
from workbench.models.plants.genes import BRANCHES, CONDITION_PLACES, UNUSED
from workbench.models.plants.model import PLANTS
from workbench.models.plants.opcodes import CONDITIONS
from workbench.models.plants.routes import Routes
from workbench.models.plants.tables import LONE, SPROUT
from workbench.runs.scenario import choose_scenario
from workbench.sdk.edit import Edit

SIDE, TICKS = 16, 60
SOWN = np.arange(0, SIDE * SIDE, 7, dtype=np.int32)
SETTLED = ["attached", "chance", "level_above", "level_below", "level_divides", "level_is_a_multiple", "poor_tile"]
SETTLED += ["block_charge_below", "block_organic_below", "many_free_tiles_left", "energy_above", "energy_below"]
RIVALS = [("free_left", "not_free_left"), ("energy_above", "energy_below"), ("level_below", "level_above")]
RIVALS += [("all_sides_free", "not_free_ahead"), ("energy_has_fallen", "energy_has_not_fallen")]


def lively_genes(random, count):
    """Random bytes seldom give a command, or a condition whose answer is settled. These often do."""
    genes = random.integers(256, size=(count, 21))
    for gene in genes:
        gene[list(CONDITION_PLACES)] = UNUSED
        kind = random.choice(["grows", "any", "settled", "rivals"], p=[0.35, 0.2, 0.3, 0.15])
        names = {
            "grows": [],
            "any": random.choice(CONDITIONS.names, 1),
            "settled": random.choice(SETTLED, random.integers(1, 3)),
            "rivals": random.permutation(RIVALS[random.integers(len(RIVALS))]),
        }[kind]
        for place, name in zip(random.permutation(CONDITION_PLACES), names, strict=False):
            gene[place : place + 2] = CONDITIONS.number(name), random.choice([0, 0, 1, 2, 8, 9, 60, 200])
        gene[:3] = random.integers(130, size=3)
        for branch in BRANCHES:
            gene[branch.place] = random.integers(len(branch.commands) + 4)
    return genes


def crowded_worlds(genomes):
    """A world for each genome, on uneven soil, where plants meet and commands both fail and succeed."""
    usual = {"width": SIDE, "height": SIDE, "founder_spacing": 0, "mutation_chance": 0, "genes": len(genomes[0])}
    parameters = choose_scenario("plants").changed(None, usual | {"sprout_detach": 300}).parameters
    state = PLANTS.create("routes", parameters)
    soil = np.random.default_rng(0).choice([0, 5, 200, 400, 600], (2, SIDE * SIDE), p=[0.2, 0.1, 0.4, 0.25, 0.05])
    state.tables["tiles"]["organic"][:], state.tables["tiles"]["charge"][:] = soil[0], soil[1] * 10_000
    engine = PLANTS.open_engine(open_device(), [replace(state) for _ in genomes])
    for world, genes in enumerate(genomes):
        arguments = {"specimen": {"energy": 900, "genes": genes.tolist()}, "density": 1}
        engine.apply(world, Edit("place_specimen", arguments, SOWN, (SIDE, SIDE)), 1)
    return engine


def test_changing_the_dimmed_genes_never_changes_how_a_plant_grows():
    random = np.random.default_rng(1)
    genomes = [lively_genes(random, 32) for _ in range(60)]
    scrambled, dimmed_counts = [], []
    for genes in genomes:
        dimmed = sorted(set(range(32)) - set(Routes(genes.tolist()).depths))
        scrambled.append(genes.copy())
        scrambled[-1][dimmed] = lively_genes(random, 32)[dimmed]
        dimmed_counts.append(len(dimmed))
    assert np.count_nonzero(dimmed_counts) > 50  # or the test would show little

    engine = crowded_worlds(genomes + scrambled)
    engine.step(2 * TICKS)
    for world in range(len(genomes)):
        one, other = engine.tables(world), engine.tables(world + len(genomes))
        for table in ("cells", "tiles", "totals"):
            np.testing.assert_equal(one[table], other[table])
    assert sum(statistics["births"] > 2 * len(SOWN) for statistics in engine.statistics()) > 30


def test_every_sprout_that_the_kernels_make_was_foreseen_and_most_that_were_foreseen_are_made():
    random = np.random.default_rng(2)
    genomes = [lively_genes(random, 16) for _ in range(300)]
    engine = crowded_worlds(genomes)
    seen = np.zeros((len(genomes), 16, 2), bool)
    for _ in range(TICKS):
        kind, gene, parent = (engine.memory.arrays[name].read() for name in ("type", "gene", "parent"))
        sprouts = np.flatnonzero(kind[: len(genomes) * SIDE * SIDE] == SPROUT)
        seen[sprouts // (SIDE * SIDE), gene[sprouts], (parent[sprouts] != LONE).astype(int)] = True
        engine.step(1)

    reachable = 0
    for genes, made in zip(genomes, seen, strict=True):
        routes = Routes(genes.tolist())
        assert {(gene, bool(is_attached)) for gene, is_attached in np.argwhere(made).tolist()} <= routes.sprouts
        reachable += len(routes.depths)
    assert seen.any(axis=2).sum() > 0.6 * reachable


def test_an_empty_genome_reaches_only_its_first_gene_and_says_so():
    genome = Genome()
    assert (genome.reachable(), genome.links()) == ([0], [])
    assert "the plant never starts" in genome.remarks(0)[0]
    assert "no other gene leads to it" in genome.remarks(31)[0]


def test_each_link_says_how_it_is_taken():
    genome = Genome()
    genome.grow(0, left="leaf", right=1)
    genome.decide(1, "free_ahead", then=Do("shoot_bullet", then=2, if_it_fails=3), otherwise=4)
    assert {(link.source, link.target, link.how) for link in genome.links()} == {
        (0, 1, "by its sprout on the right"),
        (1, 0, "by the seed of “shoot a bullet”"),
        (1, 2, "after “shoot a bullet”"),
        (1, 3, "if “shoot a bullet” fails"),
        (1, 0, "if its condition holds"),  # once it has lost its parent
        (1, 4, "if its condition does not hold"),
    }


@pytest.mark.parametrize(
    ("conditions", "outcomes", "reason"),
    [
        ([("level_below", 0)], {"then": 5}, "its condition never holds"),
        ([("level_above", 3)], {"then": 5}, "its condition never holds for the lone sprouts that run it"),
        ([("energy_above", 100), ("energy_below", 50)], {"then": 5}, "its condition never holds"),
        ([("chance", 256), "always"], {"otherwise": 5}, "its condition always holds"),
        (["free_ahead"], {"then": Do("wait", then=5)}, "only lone sprouts run gene 0"),
    ],
)
def test_a_gene_that_is_named_but_never_run_says_why(conditions, outcomes, reason):
    genome = Genome()
    genome.decide(0, *conditions, **outcomes)
    genome.grow(5, ahead=6)
    assert genome.reachable() == [0]
    assert f"Gene 0 names it, but never goes there, because {reason}" in genome.remarks(5)[0]
    assert genome.remarks(6) == ["It cannot be reached. Only gene 5 leads to it, which cannot be reached either."]


def test_a_part_of_a_gene_that_can_have_no_effect_says_why():
    genome = Genome()
    genome.decide(0, "free_ahead", then=[Do("detach"), 1], otherwise=1)
    genome.decide(1, ("level_below", 0), then=0, otherwise=2)
    genome.grow(2, left="leaf", ahead="leaf", right=3)
    genome.decide(3, "free_left", then=3, otherwise=3)
    assert genome.remarks(0) == [
        "“Detach” has no effect, because only lone sprouts run gene 0.",
        "Its condition has no effect, because it goes to gene 1 either way.",
    ]
    assert genome.remarks(1)[0].startswith("“Then” has no effect, because its condition never holds")
    assert "leaves that touch gain nothing" in genome.remarks(2)[0]
    assert "leads only to itself" in genome.remarks(3)[0]


def test_genes_that_only_lead_to_one_another_say_so_until_one_has_a_way_out():
    genome = Genome()
    genome.grow(0, left="root", ahead=1)
    genome.decide(1, "always", then=2)
    genome.decide(2, "free_ahead", then=1, otherwise=2)
    assert "goes round genes 1 and 2" in genome.remarks(1)[0]
    genome.decide(2, "free_ahead", then=1, otherwise=0)
    assert genome.remarks(1) == []


def test_a_living_sprout_keeps_the_genes_ahead_of_it_within_reach():
    genome = Genome()
    genome.grow(7, ahead=8)
    assert sorted(Routes(genome.genes, [(7, True)]).depths) == [0, 7, 8]
