import json
import weakref

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit
from support.driver import choose, click, file_named, pixels_of, type_into
from support.scene import Scene, enzyme, fighter
from support.worlds import SQUARE, garden

from workbench.models.microcosm.genomes import check_patch
from workbench.sdk.inspection import Node


@pytest.fixture
def app(app):
    app.panel("Inspector")
    return app


def row(app, *path):
    """Opens the way to a row, and returns it."""
    tree = app.settle().panels["Inspector"].tree
    item = tree.findItems(path[0], Qt.MatchFlag.MatchExactly)[0]
    for name in path[1:]:
        item.setExpanded(True)
        item = next(child for child in map(item.child, range(item.childCount())) if child.text(0) == name)
    tree.scrollToItem(item)
    return item


def click_value(app, *path, **how):
    item, tree = row(app, *path), app.panels["Inspector"].tree
    click(tree.viewport(), tree.visualRect(tree.indexFromItem(item, 1)).center(), **how)
    return tree


def enter(app, text, *path):
    tree = click_value(app, *path, times=2)
    type_into(next(line for line in tree.findChildren(QLineEdit) if line.isVisible()), text)


def pick_from_menu(app, entry, *path):
    tree = click_value(app, *path)
    tree.customContextMenuRequested.emit(tree.visualItemRect(tree.currentItem()).center())
    menu = QApplication.activePopupWidget()
    click(menu, menu.actionGeometry(next(action for action in menu.actions() if action.text() == entry)).center())


def turn_to(app, index):
    tabs = app.settle().panel("Inspector").tabs.tabBar()
    click(tabs, tabs.tabRect(index).center())
    return app.settle().panels["Inspector"]


def test_it_shows_the_world_then_a_tile_then_a_cell(app):
    assert row(app, "Population").text(1) == "20"
    click(app.view, app.at(30, 10))
    assert (row(app, "tile").text(1), row(app, "tile", "molecules", "A").text(1)) == ("30, 10", "× 1")
    click(app.view, app.at(5, 5))
    assert [
        row(app, *path).text(1) for path in (("cell", "energy"), ("genome", "repro_threshold"), ("enzymes", "1"))
    ] == [
        "10",
        "50",
        "catabolase ABC",
    ]


def test_a_gene_is_edited_for_one_cell_and_zero_stays_zero(app):
    click(app.view, app.at(5, 5))
    enter(app, "0", "genome", "mutation_rate")
    assert app.run.cells()["mutation_rate"].round(3).tolist() == [0] + [0.06] * 19
    assert (row(app, "genome", "mutation_rate").text(1), len(app.run.log)) == ("0", 1)


def test_an_enzyme_is_edited_for_the_whole_selection(app):
    click(app.view, app.at(5, 5), times=2)
    click(app.panels["Inspector"].whole_selection)
    enter(app, "d, e", "enzymes", "0", "specificity")
    assert (app.run.table("enzymes")["specificity"] == "DE").sum() == len(SQUARE)


def test_a_faulty_value_is_refused_with_the_reason(app):
    click(app.view, app.at(5, 5))
    enter(app, "1.5", "genome", "mutation_rate")
    assert "from 0 to 1" in app.settle().panels["Inspector"].problem.text()
    assert (app.run.log, row(app, "genome", "mutation_rate").text(1)) == ((), "0.06")


def test_enzymes_are_added_changed_and_removed(app):
    click(app.view, app.at(5, 5))
    pick_from_menu(app, "Add attackase", "enzymes")
    choose(click_value(app, "enzymes", "1", "enzyme_type", times=2).findChild(QComboBox), "transmutase")
    pick_from_menu(app, "Remove this enzyme", "enzymes", "0")
    assert app.run.table("enzymes")["enzyme_type"][:3].tolist() == ["transmutase", "attackase", "anabolase"]
    assert (len(app.run.log), row(app, "enzymes", "1", "combat_level").text(1)) == (3, "100")


def test_any_of_it_is_copied_as_json_and_the_genome_saved_as_a_patch(app, tmp_path):
    click(app.view, app.at(5, 5))
    pick_from_menu(app, "Copy as JSON", "genome")
    assert json.loads(QApplication.clipboard().text())["repro_threshold"] == 50
    click(app.panels["Inspector"].copy)
    assert json.loads(QApplication.clipboard().text())["enzymes"]["0"]["bond_multiplier"] == 1.18
    app.will_answer(file_named(tmp_path / "patch.json"))
    click(app.panels["Inspector"].patch)
    patch = json.loads((tmp_path / "patch.json").read_text())
    assert (check_patch(patch), len(patch["enzymes"])) == (patch, 2)


def test_the_response_curves_stand_against_the_local_enval(launch):
    app = launch(Scene(0.7).cell(enzymes=[enzyme("transmutase", enval_sigma=0.2), *fighter(1, 1)]).start())
    click(app.view, app.at(4, 4))
    plot = turn_to(app, 1).chart
    (curve,) = plot.item.listDataItems()
    assert np.interp([0.5, 0.7], *curve.getData()) == pytest.approx([0.36, 0.2184], abs=1e-3)
    assert plot.item.items[-1].value() == pytest.approx(0.7, abs=1e-5)
    assert (pixels_of(plot.grab().toImage()) == (0xD5, 0x5E, 0)).all(axis=2).any()


def test_the_last_64_reactions_read_as_equations_and_follow_a_rewind(launch):
    join, split = (enzyme(kind, secretion_prob=0, enval_sigma=1000) for kind in ("anabolase", "catabolase"))
    app = launch(
        Scene(scatter_radius=0, diffusion_max=0.0001).cell(enzymes=[join, split]).molecules("A", "B", "C").start()
    )
    click(app.view, app.at(4, 4))
    app.press("Step")
    listing = turn_to(app, 2).events
    assert [listing.topLevelItem(1).text(place) for place in range(5)] == [
        "1",
        "A + B + C → ABC",
        "-0.1874",
        "-0.5400",
        "0 anabolase",
    ]
    app.ask(lambda open_run: open_run.advance(49))
    assert (listing.topLevelItemCount(), listing.topLevelItem(0).text(0), listing.topLevelItem(63).text(0)) == (
        64,
        "50",
        "19",
    )
    app.session.seek(30)
    app.settle()
    assert listing.topLevelItem(0).text(0) == "30"


def test_selection_follows_the_cell_and_says_when_and_why_it_died(launch):
    app = launch(Scene(dt=1).cell(energy=3, maintenance_cost_per_sec=1).start())
    click(app.view, app.at(4, 4))
    app.press("Step")
    assert row(app, "cell", "energy").text(1) == "2"
    app.ask(lambda open_run: (open_run.advance(9), open_run.run.edit("place_founders")))
    assert app.panels["Inspector"].heading.text().endswith("died at tick 3: it ran out of energy.")
    assert app.selected == []
    app.session.seek(2)
    assert (app.selected, row(app, "cell", "energy").text(1)) == ([4 * 8 + 4], "1")


def test_watching_inspecting_and_selecting_never_change_the_digest(app):
    titles = [title for title, dock in app.window.docks.docks.items() if not dock.isHidden()]
    for turn, title in enumerate(titles):
        app.panel(title)
        click(app.view, app.at(5 + turn % 4, 5), times=1 + turn % 2)
        choose(app.window.legend.tiles.chooser, app.run.channels[turn].label)
        app.ask(lambda open_run: open_run.advance(20))
    assert app.run.digest() == garden().step(20 * len(titles)).digest()


def test_a_cell_that_appears_on_the_clicked_tile_can_be_edited(app):
    click(app.view, app.at(30, 10))
    app.ask(lambda open_run: open_run.run.edit("place_founders", {"x": 30, "y": 10}))
    pick_from_menu(app, "Add attackase", "enzymes")
    assert app.run.trait_map("attack")[10, 30] == 100


def test_an_edit_is_refused_if_the_enzyme_moved_while_it_was_typed(app):
    click(app.view, app.at(5, 5))
    tree = click_value(app, "enzymes", "0", "enval_sigma", times=2)
    app.ask(lambda open_run: open_run.run.edit("patch_genome", patch={"enzymes": [{"op": "remove", "index": 0}]}))
    type_into(next(line for line in tree.findChildren(QLineEdit) if line.isVisible()), "0.77")
    assert (len(app.run.log), "changed meanwhile" in app.panels["Inspector"].problem.text()) == (1, True)
    assert row(app, "enzymes", "0").text(1) == "catabolase ABC"


def test_rows_that_are_no_longer_shown_are_freed(app):
    tree, rows = app.panels["Inspector"].tree, weakref.WeakSet()
    for _ in range(3):
        tree.show_nodes([Node("genome", children=[Node("gene")])] * 4)
        rows.update(tree.findItems("gen", Qt.MatchFlag.MatchStartsWith | Qt.MatchFlag.MatchRecursive))
        assert len(rows) == 8
        tree.show_nodes([])
        assert len(rows) == 0
