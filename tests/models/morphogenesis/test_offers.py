"""Whatever the editor offers to add does something as it comes, beginning with the blank organism."""

from functools import partial

import numpy as np
import pytest

import workbench
from workbench.models.morphogenesis import offers
from workbench.models.morphogenesis.genome import ACTION_KINDS, CONDITION_KINDS
from workbench.models.morphogenesis.model import MORPHOGENESIS
from workbench.models.morphogenesis.workshop import Workshop
from workbench.runs.exports import write_own_file
from workbench.runs.scenario import choose_scenario, presets

GROW, BAND = "Grow while there is Fuel", "Colour a band by a new morphogen"


def blank(**parameters):
    return workbench.new(model="morphogenesis", preset="blank", sample_every=0, **parameters)


def make(run, job):
    workshop = Workshop(run.parameters, run.cell_columns)
    made = job(workshop)
    run.set(genome=workshop.genome)
    return made, workshop.colouring


def add_gene(run, words):
    make(run, next(offer for offer in offers.gene_offers(run.parameters) if offer.words == words).make)


@pytest.fixture(scope="module")
def banded():
    """A small body that has stopped growing, with a blue band round a plain middle."""
    run = blank(width=48, height=44)
    add_gene(run, GROW)
    add_gene(run, BAND)
    return run.step(120)


def changes_what_is_seen(run, job):
    """Whether the view, coloured as the editor leaves it, soon differs from that of the run without the change."""
    tick = run.tick
    _, colouring = make(run, job)
    after = run.step(3).trait_map(colouring or "type")
    run.undo()
    if colouring not in (None, *(trait.name for trait in run.traits)):
        return len(np.unique(after[np.isfinite(after)])) > 1
    before = run.step(3).trait_map(colouring or "type")
    run.seek(tick)
    return not np.array_equal(before, after, equal_nan=True)


def test_the_blank_organism_is_one_cell_that_does_nothing():
    run = blank().step(10)
    assert (run.parameters["genome"]["genes"], run.cells()["morphogen_0"].tolist()) == ([], [100])


def test_every_new_gene_changes_what_is_seen(banded):
    for offer in offers.gene_offers(banded.parameters):
        assert changes_what_is_seen(banded, offer.make), offer.words


def test_every_new_action_changes_what_is_seen(banded):
    for offer in offers.action_offers(banded.parameters):
        assert changes_what_is_seen(banded, partial(offers.action_with_a_gene, offer)), offer.words


def test_every_new_condition_parts_the_cells(banded):
    for offer in offers.condition_offers(banded.parameters):
        if offer.words != "The cell is alive":
            assert changes_what_is_seen(banded, partial(offers.shown_condition, offer)), offer.words


@pytest.mark.parametrize("preset", presets(MORPHOGENESIS))
def test_a_new_morphogen_is_made_in_every_preset(preset):
    run = workbench.new(model="morphogenesis", preset=preset, sample_every=0)
    morphogen, colouring = make(run, Workshop.signal)
    assert colouring == f"morphogen_{morphogen}"
    assert run.step(1).cells()[colouring].max() > 0


def test_no_first_gene_is_without_effect_unless_it_says_that_the_cell_must_first_divide():
    run = blank(width=12, height=12)
    said = []
    for offer in offers.gene_offers(run.parameters):
        make(run, offer.make)
        said += [(offer.words, idle.reason) for idle in run.idle_entries()]
        run.undo()
    assert said == [("Die when enclosed", "there is only one cell, and no active gene divides it")]


@pytest.mark.parametrize("ticks_between", [0, 60])
def test_four_choices_make_a_body_of_a_set_size_with_four_bands(ticks_between):
    run = blank()
    for words in (GROW, BAND, "Colour a band by Signal", "Colour a band by Signal"):
        add_gene(run, words)
        run.step(ticks_between)
    size = run.step(200).statistics()["population"]
    cells = run.step(20).cells()
    reach = np.hypot((cells["x"] - cells["x"].mean()) * 0.866, cells["y"] - cells["y"].mean())
    assert (1000 < size == len(reach), run.take_notices(), run.idle_entries()) == (True, [], [])
    assert np.bincount(cells["type"]).min() > 50
    assert (np.diff([reach[cells["type"] == cell_type].mean() for cell_type in range(4)]) > 0).all()


@pytest.mark.parametrize(
    ("list_name", "kind"),
    [*(("conditions", one) for one in CONDITION_KINDS), *(("actions", one) for one in ACTION_KINDS)],
)
def test_an_entry_of_another_kind_still_does_something_though_the_genome_had_no_morphogen(list_name, kind):
    genome = {"types": [{"id": 0}]}
    run = blank(width=12, height=12, genome=genome, cells=[{"type": 0}, {"type": 0, "q": 1}])
    add_gene(run, "Grow without end")
    make(run, lambda workshop: offers.change_kind(workshop, list_name, 0, kind))
    assert (run.parameters["genome"][list_name][0]["kind"], run.idle_entries()) == (kind, [])


def test_a_usual_name_follows_what_its_entry_does_and_the_users_own_name_stays():
    run = blank(width=12, height=12)
    add_gene(run, BAND)
    make(run, lambda workshop: workshop.change("conditions", 0, name="Outside"))
    make(run, lambda workshop: workshop.change("conditions", 0, neighbours=4))
    make(run, lambda workshop: workshop.change("morphogens", 1, name="Ink"))
    make(run, lambda workshop: workshop.change("conditions", 1, comparison="below"))
    make(run, lambda workshop: offers.change_kind(workshop, "actions", 2, "change morphogens"))
    genome = run.parameters["genome"]
    assert [one["name"] for one in genome["conditions"]] == ["Outside", "Little Ink", "Is Blue"]
    assert [one["name"] for one in genome["actions"]] == ["Make Ink", "Become Stem", "Make Ink 2"]


@pytest.mark.parametrize("ceiling", [0.001, 30_000])
def test_every_offer_is_taken_at_any_ceiling_and_with_the_longest_names(ceiling):
    genome = {"morphogens": [{"id": 5, "name": "m" * 200, "decay": 0}], "types": [{"id": 3, "name": "t" * 200}]}
    cells = [{"type": 3, "amounts": {"5": ceiling}}]
    run = blank(width=200, height=200, max_concentration=ceiling, genome=genome, cells=cells)
    workshop = Workshop(run.parameters, run.cell_columns)
    offered = [
        one
        for some in (offers.gene_offers, offers.condition_offers, offers.action_offers)
        for one in some(run.parameters)
    ]
    for offer in offered:
        offer.make(workshop)
    run.set(genome=workshop.genome)
    genome = run.parameters["genome"]
    assert sum(len(genome[list_name]) for list_name in ("genes", "conditions", "actions")) > len(offered)


def test_a_designed_organism_goes_through_cellular_swarms_file(banded, tmp_path):
    write_own_file(banded, tmp_path / "mine.csim")
    opened = workbench.new(tmp_path / "mine.csim")
    assert (opened.parameters["genome"], opened.take_notices()) == (banded.parameters["genome"], [])
    assert np.bincount(opened.cells()["type"]).tolist() == np.bincount(banded.cells()["type"]).tolist()


def test_a_designed_organism_is_swept_by_its_bands_threshold(banded, tmp_path):
    choose_scenario("morphogenesis", "blank").changed(None, banded.parameters).save(tmp_path / "mine.toml")
    threshold = "genome.conditions.2.threshold"
    plan = {"scenario": str(tmp_path / "mine.toml"), "steps": 120, "replicates": 2, "grid": {threshold: [20, 60]}}
    results = workbench.sweep(plan, tmp_path / "sweep")
    wide, narrow = (results["type_1"][results[threshold] == value] for value in (20, 60))
    assert (wide[0], len(set(results["digest"]))) == (banded.statistics()["type_1"], 4)
    assert wide.min() > narrow.max() > 0
