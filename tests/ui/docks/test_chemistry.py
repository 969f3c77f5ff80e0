import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor
from support.driver import choose, click, clipped_labels, file_named, type_into, wait_until
from support.figures import rows_beside, save_figure, words_in
from support.food_chain import EATER, HUNT, HUNTER, PREY, food_chain
from support.worlds import busy, read_csv
from workbench.ui.kit.sankey import Lettering, Link, Node, Sankey, drawn

import workbench


@pytest.fixture
def ui(launch):
    return launch(food_chain().step(HUNT + 10))


def links_of(sankey):
    return {(link.source.label, link.target.label): link.amount for link in sankey.links}


def click_node(panel, label):
    bar = next(placed.bar for placed in panel.view.drawing.nodes if placed.node.label == label)
    click(panel.view, QPoint(round((bar.left + bar.right) / 2), round((bar.top + bar.bottom) / 2)))


def test_a_click_on_a_cell_shows_what_its_lineage_eats(ui, tmp_path):
    ui.press("Metabolism: What They Eat")
    panel = ui.panel("Metabolism")
    assert panel.title.text() == "The world in ticks 0 to 40"
    click(ui.view, ui.at(4, 4))
    split = ui.run.statistics()["catabolase_reactions"]
    assert panel.title.text() == f"Lineage {EATER} in ticks 0 to 40"
    assert panel.summary.text().startswith(f"Lineage {EATER} ate AB (100%). The energy came from splitting")
    matter, _ = panel.view.sankeys
    assert links_of(matter) == {
        ("AB", "catabolase AB"): 2 * split,
        ("catabolase AB", "A"): split,
        ("catabolase AB", "B"): split,
    }
    assert clipped_labels(ui.window) == []

    save_figure(ui, panel, tmp_path / "diet.svg")
    assert "catabolase AB" in words_in(tmp_path / "diet.svg")
    assert rows_beside(tmp_path / "diet.svg")[0]["unit"] == "atoms"

    choose(panel.subject, "The world")
    click(panel.recycling)
    ui.settle()
    assert links_of(panel.view.sankeys[0])["AB", "catabolase AB"] == 2 * split
    click(panel.recycling)
    ui.settle()
    assert ("AB", "catabolase AB") not in links_of(panel.view.sankeys[0])

    click(panel.recycling)
    ui.settle()
    click_node(panel, "catabolase AB")
    cells = ui.settle().view.frame.cells
    assert (cells.layer.label, np.count_nonzero(cells.values == 1)) == ("Catabolase AB", 8)


def test_the_food_web_selects_a_lineage_and_saves_the_table_of_a_past_span(ui, tmp_path):
    panel = ui.panel("Food web")
    meals, fed = panel.view.sankeys
    assert links_of(meals) == {("Lineage 4", "Lineage 3"): 3}
    assert links_of(fed)["Lineage 1", "Lineage 2"] == ui.run.statistics()["catabolase_reactions"]
    click_node(panel, f"Lineage {HUNTER}")
    assert ui.selected == [10 * 24 + 17]
    assert panel.summary.text() == f"Lineage {HUNTER} ate 3 cells, and lost 0 to predators."

    ui.will_answer(file_named(tmp_path / "web.csv"))
    panel.save_button.menu().actions()[0].trigger()
    assert ui.message.lower() == "saved web.csv"
    assert [row["meals"] for row in read_csv(tmp_path / "web.csv")] == ["3"]

    choose(panel.span, "Between ticks")
    type_into(panel.end.lineEdit(), str(HUNT))
    ui.settle()
    assert panel.view.sankeys[0].links == []
    assert ui.run.tick == HUNT + 10
    type_into(panel.start.lineEdit(), "35")
    assert "is after end" in ui.message


def test_the_food_web_says_why_a_lineage_has_nothing_to_show(ui):
    panel = ui.panel("Food web")
    click(ui.view, ui.at(4, 4))
    ui.settle()
    assert panel.view.sankeys[0].nothing == "They caught no prey, and were not eaten"
    ui.ask(lambda open_run: open_run.selection.select_kin(("lineage", PREY)))
    assert panel.summary.text() == f"Lineage {PREY} ate 0 cells, and lost 3 to predators. It has died out."
    ui.session.seek(HUNT - 1)
    ui.settle()
    assert panel.summary.text() == f"There is no trace of lineage {PREY} in ticks 0 to {HUNT - 1}."


def test_the_food_web_always_names_the_lineage_that_is_asked_about_and_no_ribbon_is_white(launch):
    ui = launch(busy().step(60))
    panel = ui.panel("Food web")
    links = [link for sankey in panel.view.sankeys for link in sankey.links]
    assert max(QColor(link.colour).lightness() for link in links) < 200
    web = ui.run.chemistry().table("food_web")
    hunters = np.intersect1d(web["predator"], web["prey"])
    greediest = int(max(hunters, key=lambda lineage: web["meals"][web["predator"] == lineage].max()))
    ui.ask(lambda open_run: open_run.selection.select_kin(("lineage", greediest)))
    for sankey in panel.view.sankeys:
        for column in (0, 1):
            assert next(iter(sankey.limited(2).amounts(column))).label == f"Lineage {greediest}"


def test_choosing_a_formula_maps_it_until_it_is_unmapped(launch):
    ui = launch(busy().step(30))
    panel, usual = ui.panel("Molecules"), ui.view.layer_choice
    assert panel.rows.table["count"].sum() == ui.run.statistics()["molecules"]
    formula = panel.rows.table["formula"][1]
    click(panel.view.viewport(), panel.view.visualRect(panel.rows.index(1, 0)).center())
    assert ui.settle().view.frame.tiles.layer.name == f"{formula} lying"
    assert ui.view.frame.tiles.values.max() == ui.run.engine.count_formula(formula, np.arange(247), held=False).max()
    click(panel.unmap)
    assert ui.settle().view.layer_choice == usual
    assert not panel.view.selectionModel().hasSelection()

    click(panel.view.viewport(), panel.view.visualRect(panel.rows.index(1, 0)).center())
    web = ui.settle().panel("Food web")
    assert (web.unmap.isVisible(), ui.view.layer_choice == usual) == (True, False)
    click(web.unmap)
    assert (ui.settle().view.layer_choice, web.unmap.isVisible()) == (usual, False)


def test_counting_follows_rewinds_and_ends_when_no_panel_shows_it(launch):
    ui = launch(busy().step(60))
    digest, panel = ui.run.digest(), ui.panel("Food web")
    assert ui.run.digest() == digest
    assert ui.run.playhead.batch.tally is not None
    ui.session.seek(45)
    assert panel is ui.panel("Food web")
    assert sum(links_of(panel.view.sankeys[0]).values()) == ui.run.statistics()["predations"] > 0
    choose(panel.subject, "Selected clade")
    ui.settle()
    assert panel.summary.text() == "Click a clade in the Tree or in the Muller plot."
    choose(panel.subject, "The world")
    ui.settle().window.docks.docks["food-web"].hide()
    wait_until(lambda: ui.run.playhead.batch.tally is None)


def test_a_panel_that_is_opened_on_a_running_world_catches_up_and_stays_exact(launch):
    ui = launch(busy().step(200))
    panel = ui.panel("Food web")
    ui.session.play(True)
    choose(panel.span, "Since tick 0")
    wait_until(lambda: panel.answer.chemistry.end > 230)
    ui.session.play(False)
    meals = ui.run.statistics()["predations"]
    assert sum(links_of(panel.view.sankeys[0]).values()) == meals


def test_a_clade_and_a_group_of_cells_are_counted_apart_from_their_lineages(launch):
    ui = launch(busy().step(40))
    panel, taxa = ui.panel("Metabolism"), ui.run.phylogeny().taxa
    row = np.argmax(taxa["clade_cells"] * (taxa["origin"] > 0))
    ui.ask(lambda open_run: open_run.selection.select_kin(("clade", int(taxa["taxon"][row]))))
    assert panel.title.text() == f"Clade {taxa['taxon'][row]} in ticks {taxa['origin'][row]} to 40"
    ui.ask(lambda open_run: open_run.selection.select_where([], lambda cells: cells["tile"] < 60))
    assert panel.title.text() == f"The {len(ui.selected)} cells selected in ticks 0 to 40"
    assert [node.label for node in ui.panel("Food web").view.sankeys[0].amounts(1) if "Selected of" in node.label]


def test_plants_have_the_first_half_of_the_food_web(launch):
    ui = launch(workbench.new(model="plants", preset="original", width=48, height=48, founder_spacing=1).step(40))
    panel = ui.panel("Food web")
    (meals,) = panel.view.sankeys
    assert sum(links_of(meals).values()) == ui.run.statistics()["eaten"] > 0
    assert len(panel.save_button.menu().actions()) == 1


@pytest.mark.parametrize("size", [(420, 150), (900, 600)])
def test_a_diagram_keeps_every_amount_and_no_label_covers_another(size):
    amounts = np.random.default_rng(1).pareto(0.5, (25, 25))
    links = [Link(0, Node(f"from {i}"), Node(f"to {j}"), amounts[i, j], "#000000") for i, j in np.ndindex(25, 25)]
    sankey = Sankey(("One", "Other"), links, "meals", "")
    assert sum(sankey.limited(4).amounts(1).values()) == pytest.approx(amounts.sum())
    assert list(sankey.limited(4).amounts(0))[-1].label == "22 others"
    drawing = drawn([sankey], size, Lettering(16, lambda text: 7 * len(text)), across=True)
    for side in ("left", "right"):
        heights = sorted(words.y for words in drawing.words if words.style == "plain" and words.side == side)
        assert min(np.diff(heights)) >= 16
        assert heights[-1] <= size[1] - 8
