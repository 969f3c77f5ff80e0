import numpy as np
import pytest
from support.food_chain import rows
from support.plot import SIDE, Plot, commanding

import workbench
from workbench.models.plants.model import PLANTS
from workbench.runs.chemistry import Chemistry, Whose
from workbench.runs.tally import Capacity, Tally
from workbench.sdk.flows import Chosen


def thicket():
    return workbench.new(model="plants", preset="original", width=48, height=48, founder_spacing=1, seed="web")


def meddled(run):
    run.step(1).edit("kill", {"x": 0, "y": 0, "width": 5, "height": 5})
    return run.step(59)


@pytest.fixture(scope="module")
def run():
    return meddled(thicket())


def web_of(chemistry):
    return rows(chemistry.table("food_web"), "predator", "prey", "meals", "energy")


def test_the_meals_add_up_to_the_cells_eaten(run):
    chemistry = run.chemistry()
    assert chemistry.names == ["food_web", "living"]
    assert chemistry.table("food_web")["meals"].sum() == run.statistics()["eaten"] > 20
    assert chemistry.table("living")["cells"].sum() == run.statistics()["population"]


def test_watching_changes_nothing_and_lasts_through_edits(run):
    watched = thicket()
    watch = watched.watch_chemistry()
    meddled(watched)
    assert web_of(watch.read()) == web_of(run.chemistry())
    assert run.chemistry(1).table("food_web")["meals"].sum() > 0
    assert watched.digest() == run.digest()


def test_a_founders_clade_has_its_clans_meals(run):
    taxa = run.phylogeny().taxa
    founders = np.flatnonzero(taxa["parent"] == -1)
    predator = founders[taxa["kin"][founders] == run.chemistry().table("food_web")["predator"][0]][0]
    meals = web_of(run.chemistry(clade=taxa["taxon"][predator]))
    assert meals == web_of(run.chemistry(lineage=taxa["kin"][predator])) != []


def test_a_clade_is_followed_as_its_cells_move_and_grow():
    run = workbench.new(model="plants", preset="meadow", width=48, height=48).step(90)
    taxa = run.phylogeny().taxa
    largest = taxa["clade_cells"].argmax()
    living = run.chemistry(clade=taxa["taxon"][largest]).table("living")
    assert living["cells"][living["lineage_chosen"]].tolist() == [taxa["clade_cells"][largest]]
    assert taxa["clade_cells"][largest] > 5


def test_two_biters_share_the_energy_of_a_meal_that_counts_once():
    biting = commanding(lone=16)
    plot = Plot().add(10, 10, gene=biting).add(12, 10, gene=biting).add(11, 11, energy=6).step(0)
    tally = Tally(plot.engine, Chosen(np.array([10 * SIDE + 10])), None, Capacity(2**20))
    tally.before_step()
    plot.step()
    web = Chemistry(PLANTS, Whose(cells=(10 * SIDE + 10,)), tally.counted()).table("food_web")
    assert rows(web, "predator_chosen", "prey_chosen", "energy") == [(True, False, pytest.approx(10, abs=0.1))]
    assert Chemistry(PLANTS, Whose(), tally.counted()).table("food_web")["meals"].sum() == 1
