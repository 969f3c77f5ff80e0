"""Making an organism of one's own, with the mouse and the keyboard."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QScrollArea
from support.driver import button_named, choose, click, clipped_labels, pause, type_into, wait_until

import workbench


@pytest.fixture
def app(launch):
    return launch(workbench.new(model="morphogenesis", preset="blank", width=32, height=28))


def scrolled_to(widget):
    """A gene's form scrolls while a long member is open in it."""
    around = widget.parentWidget()
    while not isinstance(around, QScrollArea):
        around = around.parentWidget()
    pause(0.05)
    around.ensureWidgetVisible(widget, 0, 0)
    return widget


def add(app, button, words):
    """Presses a button that opens the list of what can be added, and takes the best match."""
    menu = app.panel("Genome").menu
    click(scrolled_to(button))
    wait_until(menu.isVisible)
    QTest.keyClicks(menu.search, words)
    QTest.keyClick(menu.search, Qt.Key.Key_Return)
    assert not menu.isVisible(), f"nothing matches {words}"
    app.settle()


def add_genes(app, *choices):
    panel = app.panel("Genome")
    for words in choices:
        add(app, panel.lists["genes"].add, words)
    return panel


def advance(app, ticks):
    app.ask(lambda open_run: open_run.advance(ticks))


def chosen_sentence(panel):
    return panel.lists["genes"].entries.currentItem().text()


def test_a_newcomer_starts_afresh_grows_a_banded_body_and_grows_it_again(launch):
    app = launch(workbench.new(model="morphogenesis", preset="healing", width=24, height=20))
    panel = app.panel("Genome")
    click(panel.afresh)
    wait_until(lambda: app.session.status.scenario.title == "Blank organism")
    app.session.play(False)
    assert app.settle().panels["Genome"].lists["genes"].hint.isVisible()

    add_genes(app, "grow while", "band new")
    assert panel.paused.isVisible()
    click(panel.gene.members["activators"].openers[0])
    type_into(panel.gene.member_form.inputs["threshold"].line, "35")
    advance(app, 60)
    assert chosen_sentence(panel) == "Blue band: When Signal is above 35: become Blue."
    assert (panel.paused.isVisible(), clipped_labels(app.window)) == (False, [])
    assert np.bincount(app.run.cells()["type"]).min() > 300

    genome = app.run.parameters["genome"]
    click(panel.regrow)
    wait_until(lambda: app.session.status.tick == 0)
    assert (app.run.parameters["genome"], app.run.statistics()["population"]) == (genome, 1)

    app.will_answer(button_named("Cancel"))
    click(panel.afresh)
    assert app.settle().run.parameters["genome"] == genome


def test_a_small_world_grows_again_without_a_prompt_unless_it_was_painted(app):
    panel = add_genes(app, "grow while")
    advance(app, 1001)
    click(panel.regrow)
    wait_until(lambda: app.session.status.tick == 0)
    app.ask(lambda open_run: open_run.run.edit("paint_cells", [0]))
    asked = []
    app.will_answer(lambda box: (asked.append(box.text()), box.reject()))
    click(panel.regrow)
    assert (len(app.settle().run.log), "Your design goes along" in asked[0]) == (1, True)


def test_conditions_actions_and_morphogens_are_made_within_a_gene_each_in_one_edit(app):
    panel = add_genes(app, "grow without")
    gene = panel.gene
    add(app, gene.adders["inhibitors"], "new morphogen")
    assert chosen_sentence(panel) == "Spread: When the cell is at the rim, unless Signal is above 20: divide."
    add(app, gene.adders["actions"], "make a new")
    assert app.window.legend.cells.chooser.currentText() == "Morphogen: Scent"
    wait_until(lambda: not gene.member_form.inputs["amounts"].lines["2"].visibleRegion().isEmpty())
    choose(scrolled_to(gene.member_form.inputs["kind"].combo), "change type")
    assert app.settle().window.legend.cells.chooser.currentText() == "Cell type"
    click(scrolled_to(gene.members["activators"].removers[0]))
    add(app, gene.adders["activators"], "At the rim 2:")
    assert gene.sharing.text() == "A change here also changes “Make Signal”."
    assert chosen_sentence(panel).endswith("unless Signal is above 20: divide, then become Blue.")
    assert len(app.run.log) == 6
    for _ in range(5):
        app.press("undo")
        app.settle()
    assert (chosen_sentence(panel), gene.opened_entry()) == ("Spread: When the cell is at the rim: divide.", None)


def test_a_new_morphogen_or_condition_colours_the_cells_and_a_new_action_gets_a_gene(app):
    panel, colourings = app.panel("Genome"), app.window.legend.cells.chooser
    click(panel.turners["Morphogens"])
    click(panel.lists["morphogens"].add)
    assert app.settle().window.legend.cells.chooser.currentText() == "Morphogen: Signal"
    click(panel.turners["Conditions"])
    add(app, panel.lists["conditions"].add, "signal is below")
    assert colourings.currentText() == "Condition: Little Signal"
    assert panel.lists["conditions"].warning.text() == "It has no effect, because no gene uses it."
    panel.forms["conditions"].new_wanted.emit("morphogen")
    assert "Scent is below" in app.settle().panels["Genome"].lists["conditions"].entries.currentItem().text()
    click(panel.turners["Actions"])
    add(app, panel.lists["actions"].add, "divide")
    advance(app, 1)
    assert app.run.statistics()["population"] == 2


def test_a_gene_says_why_it_has_no_effect_until_the_morphogen_is_painted(app):
    panel = add_genes(app, "band new")
    genes = panel.lists["genes"]
    genes.entries.setCurrentRow(1)
    assert chosen_sentence(panel).startswith("Make Signal")
    click(genes.remove)
    app.settle()
    assert (genes.warning.isVisible(), genes.entries.currentItem().icon().isNull()) == (True, False)
    assert "no active gene makes Signal, and no cell holds any until you paint some" in genes.warning.text()
    app.ask(lambda open_run: open_run.run.edit("set_morphogen", morphogen=1))
    assert (genes.warning.isVisible(), genes.entries.currentItem().icon().isNull()) == (False, True)
    app.press("undo")
    assert app.settle().panels["Genome"].lists["genes"].warning.isVisible()
