"""Specimens are kept, pictured, described and placed with the mouse."""

import copy

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from support.driver import button_named, choose, click, drop, pixels_of, wait_until
from workbench.ui.docks.specimen_box import SpecimenBox

import workbench

MARKUP = "<b>Quick</b> & <img src=x> keen"


@pytest.fixture
def atoms(launch):
    """Maxwell around the cell 5, 5 of a world without food."""
    run = workbench.new(model="atoms", width=20, height=16, maxwell=False, patches_min=0, patches_max=0)
    run.edit("place_maxwell", x=5, y=5)
    return launch(run)


def pick(panel, name):
    (item,) = panel.shelf.findItems(name, Qt.MatchFlag.MatchExactly)
    panel.shelf.scrollToItem(item)
    click(panel.shelf.viewport(), panel.shelf.visualItemRect(item).center())
    return item


def write(panel, text):
    click(panel.card.description.viewport())
    panel.card.description.selectAll()
    QTest.keyClicks(panel.card.description, text)


def test_a_molecule_is_kept_described_and_placed_with_a_click(atoms):
    library = workbench.specimens("atoms")
    click(atoms.view, atoms.at(5, 6))
    click(atoms.panel("Inspector").keep)
    panel = atoms.settle().panel("Specimens")
    assert (panel.catalogue.chosen, panel.chosen()) == ("Molecule, tick 0", library.read("Maxwell"))
    assert panel.card.facts.text() == "8 atoms and 24 rules. This world has all its rules."

    write(panel, MARKUP)
    pick(panel, "Grazer")
    assert library.description("Molecule, tick 0") == MARKUP
    assert panel.card.description.toPlainText() == library.description("Grazer") != MARKUP
    assert "adds 4 rules" in panel.card.facts.text()
    click(panel.place)
    click(atoms.view, atoms.at(14, 10))
    assert (len(atoms.run.parameters["rules"]), atoms.run.trait_map("type")[11, 14]) == (28, 1)

    box = atoms.panel("Brush").forms["place_specimen"].findChild(SpecimenBox)
    choose(box.combo, "Molecule, tick 0")
    assert (box.description.text(), panel.catalogue.chosen) == (MARKUP, "Molecule, tick 0")
    assert "&lt;img" in box.combo.currentData(Qt.ItemDataRole.ToolTipRole)


def test_each_picture_is_that_of_its_own_specimen_and_follows_what_python_adds(atoms):
    panel = atoms.panel("Specimens")
    workbench.specimens("atoms").add("Dot", {"atoms": [{"type": "c"}]})
    wait_until(lambda: "Dot" in panel.shelf.names() and not panel.catalogue.pictures.is_busy)

    def has_orange_and_blue(name):
        pick(panel, name)
        pixels = pixels_of(panel.card.picture.pixmap().toImage()).astype(int)
        excess_of_red = pixels[..., 0] - pixels[..., 2]
        return bool((excess_of_red > 100).any()), bool((excess_of_red < -100).any())

    assert [has_orange_and_blue(name) for name in ("Dot", "Maxwell")] == [(True, False), (True, True)]


@pytest.mark.parametrize(
    ("answer", "strength", "atoms_after"),
    [("Use the specimen's rules", 4, 16), ("Keep the world's rules", 2, 16), ("Cancel", 2, 8)],
)
def test_dropping_a_molecule_with_another_version_of_a_rule_asks_which_holds(atoms, answer, strength, atoms_after):
    panel = atoms.panel("Specimens")
    hasty = copy.deepcopy(workbench.specimens("atoms").read("Maxwell"))
    hasty["rules"][21]["strength"] = 4
    panel.keep_specimen("Hasty", hasty)
    atoms.will_answer(button_named(answer))
    drop(atoms.view, panel.shelf.mimeData([panel.shelf.currentItem()]), atoms.at(14, 10))
    run = atoms.settle().run
    assert (run.parameters["rules"][21]["strength"], run.statistics()["population"]) == (strength, atoms_after)


def test_a_description_that_is_being_typed_is_saved_when_another_model_opens(atoms):
    panel = atoms.panel("Specimens")
    write(panel, "Mine")
    atoms.open(workbench.new(width=8, height=8))
    assert workbench.specimens("atoms").description("Grazer") == "Mine"
    assert "Mine" not in map(workbench.specimens().description, workbench.specimens().names())
