import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from support.choices import pick, search
from support.driver import button_named, click, clipped_labels, pause, pixels_of, type_into, wait_until
from workbench.ui.models.plants import preview
from workbench.ui.models.plants.graph_layout import GraphLayout

import workbench
from workbench.making import plants
from workbench.making.plants import Do, Genome
from workbench.models.plants.genes import Place
from workbench.models.plants.routes import Routes

LEFT, AHEAD, RIGHT = range(3)


def bush():
    genome = Genome()
    genome.grow(0, left="leaf", ahead=1, right="leaf")
    genome.grow(1, left=0, ahead=0, right="root")
    return genome


@pytest.fixture
def app(launch):
    return launch(workbench.new(model="plants", width=48, height=32, founder_spacing=0, mutation_chance=0))


def shown(editor):
    assert QTest.qWaitForWindowExposed(editor.dialog)
    wait_until(editor.dialog.isActiveWindow)
    return editor


def new_plant(app):
    panel = app.panel("Plant")
    click(panel.new)
    return shown(panel.editor)


def click_gene(editor, gene):
    click(editor.graph.canvas, editor.graph.box_of(gene).center().toPoint())
    assert editor.gene == gene


def fate(editor):
    wait_until(lambda: editor.preview.growth)
    return editor.preview.fate.text()


def test_a_newcomer_makes_a_plant_that_grows_keeps_it_and_plants_it(app):
    digest = app.run.digest()
    editor = new_plant(app)
    assert editor.genome == Genome()
    assert "starved" in fate(editor)
    assert "the plant never starts" in editor.remarks.text()

    for side, words in ((LEFT, "leaf"), (AHEAD, "new gene"), (RIGHT, "leaf")):
        pick(editor.form.boxes[side], words)
    click_gene(editor, 1)
    assert editor.ways_in.text() == "Gene 0 leads here by its sprout ahead."
    for side, words in ((LEFT, "gene 0"), (AHEAD, "gene 0"), (RIGHT, "root")):
        pick(editor.form.boxes[side], words)
    assert editor.genome == bush()
    assert fate(editor) == plants.preview(bush()).fate
    assert clipped_labels(editor.dialog) == []
    assert (app.run.digest(), app.run.log) == (digest, ())

    def name_it(dialog):
        type_into(dialog.name, "Bramble")
        assert "already" in dialog.problem.text()
        type_into(dialog.name, "Mine")

    app.will_answer(name_it)
    click(editor.keep)
    assert workbench.specimens("plants").read("Mine") == bush().specimen()

    click(shown(editor).sow)
    assert "press Space" in app.message
    assert (editor.isVisible(), app.selected) == (False, [16 * 48 + 24])
    assert app.ask(lambda open_run: open_run.run.step(30).statistics()["leaves"]) > 2


def test_a_decision_is_written_in_words_and_undone(app):
    editor = new_plant(app)
    form = editor.form
    click(form.decides, (8, 8))
    assert "leads only to itself" in editor.remarks.text()
    assert search(form.boxes[Place.FIRST_CONDITION], "light ahead than left") == [
        "Light",
        "there is more light ahead than on the left",
        "there is more light on the left than ahead",
    ]
    QTest.keyClick(form.boxes[Place.FIRST_CONDITION].popup.search, Qt.Key.Key_Escape)
    amount = form.amounts[Place.FIRST_CONDITION]
    type_into(amount.line, "301")
    assert "300 or 302" in amount.problem.text()
    pause(0.05)
    click(editor.sow)
    assert (editor.problem.text(), app.run.log) == ("first correct the number that was refused", ())
    type_into(amount.line, "300")
    pick(form.boxes[Place.LONE_MET], "bite")
    pick(form.boxes[Place.LONE_MET + 2], "new gene")
    pick(form.boxes[Place.ATTACHED_MET], "detach")
    expected = Genome()
    expected.decide(0, ("energy_above", 300), then=[Do("bite", if_it_fails=1), Do("detach")])
    assert editor.genome == expected
    assert editor.remarks.text() == "“Detach” has no effect, because only lone sprouts run gene 0."

    click(editor.new)
    assert editor.genome == Genome()
    QTest.keyClick(editor.dialog.windowHandle(), Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    wait_until(lambda: editor.genome == expected)


def test_a_gene_that_cannot_be_reached_is_dimmed_until_one_leads_to_it(app):
    editor = new_plant(app)
    click_gene(editor, 5)
    pick(editor.form.boxes[AHEAD], "root")
    assert "no other gene leads to it" in editor.remarks.text()

    def contrast():
        card = pixels_of(editor.graph.canvas.grab(editor.graph.box_of(5).toRect()).toImage())
        return card.max() - card.min()

    click_gene(editor, 0)
    dimmed = contrast()
    pick(editor.form.boxes[AHEAD], "gene 5")
    assert contrast() > 1.5 * dimmed


def test_only_the_newest_change_is_previewed_and_not_on_the_windows_thread(app, monkeypatch):
    may_go_on, started, threads, real = threading.Event(), [], set(), preview.growing

    def held_back(specimen, *arguments):
        started.append(specimen["genes"][0][:3])
        threads.add(threading.current_thread())
        may_go_on.wait(60)
        yield list(real(specimen, *arguments))[-1]  # A stale result arrives, though it was told to stop.

    monkeypatch.setattr(preview, "growing", held_back)
    editor = new_plant(app)
    played = []
    monkeypatch.setattr(editor.preview.time_lapse, "show_growth", played.append)
    pick(editor.form.boxes[LEFT], "leaf")
    pick(editor.form.boxes[RIGHT], "leaf")
    may_go_on.set()
    assert fate(editor).startswith("It grew to 3 cells")
    assert (started, len(played)) == ([[255, 255, 255], [64, 255, 64]], 1)
    assert threading.main_thread() not in threads

    app.ask(lambda open_run: open_run.run.set(organic_poison=100))
    assert "poisoned" in fate(editor)


def test_a_living_plant_is_edited_through_any_cell_while_it_is_alive(app):
    cell = app.ask(lambda open_run: plants.sow(open_run.run.step(2), bush(), x=10, y=10))
    before = app.ask(lambda open_run: open_run.run.step(10).digest())
    click(app.view, app.at(10, 10))
    panel = app.settle().panel("Plant")
    click(panel.graph.canvas, panel.graph.box_of(1).center().toPoint())
    editor = shown(app.settle().panel("Plant").editor)
    assert (editor.genome, editor.gene) == (bush(), 1)
    pick(editor.form.boxes[RIGHT], "antenna")

    app.session.seek(1)
    assert not (app.settle() and editor.give.isEnabled())
    app.session.seek(12)
    app.settle()
    click(editor.give)
    assert plants.plant_of(app.run, cell).genome == editor.genome != bush()
    app.press("undo")
    assert app.run.digest() == before


def test_the_draft_outlasts_other_worlds_and_the_window(app, launch):
    editor = new_plant(app)
    app.will_answer(lambda dialog: (dialog.box.choose("Moss"), dialog.accept()))
    click(editor.library)
    moss = Genome.of(workbench.specimens("plants").read("Moss"))
    assert editor.genome == moss
    app.open(workbench.new(width=16, height=16, initial_cells=0))
    assert not editor.isVisible()

    later = launch(workbench.new(model="plants", width=16, height=16, genes=8))
    later.ask(lambda open_run: open_run.run.edit("build_wall", [0]))
    panel = later.panel("Plant")
    click(panel.resume)
    editor = shown(panel.editor)
    click(editor.sow)
    later.settle()
    assert "only genes 0 to 7" in editor.problem.text()
    later.will_answer(button_named("Discard"))
    click(editor.sow_alone)
    wait_until(lambda: later.session.status.scenario.title == "My plant")
    later.session.play(False)
    assert later.run.history.scenario.schedule[0].data["specimen"] == moss.specimen()


@pytest.mark.parametrize("width", [200, 640])
def test_every_link_has_an_arrow_and_no_arrow_crosses_a_card(width):
    library = workbench.specimens("plants")
    for name in library.names():
        routes = Routes(library.read(name)["genes"])
        plan = GraphLayout(routes, width, 14)
        assert sorted(plan.cards | plan.chips) == list(range(32))
        assert {(one.source, one.target, one.by) for one in plan.arrows} == {
            (one.source, one.target, one.by) for one in routes.links
        }
        for arrow in plan.arrows:
            assert (plan.gene_at(*arrow.points[0]), plan.gene_at(*arrow.points[-1])) == (arrow.source, arrow.target)
            for (x0, y0), (x1, y1) in zip(arrow.points, arrow.points[1:], strict=False):
                shares = (step / 50 for step in range(1, 50))
                assert all(plan.gene_at(x0 + share * (x1 - x0), y0 + share * (y1 - y0)) is None for share in shares)
