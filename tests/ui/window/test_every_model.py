"""Each model in the one window."""

import numpy as np
import pytest
from PySide6.QtWidgets import QComboBox
from support.driver import choose, click
from support.lively import lively
from support.videos import decoded
from support.worlds import microcosm

import workbench
from workbench.models.plants.model import PLANTS
from workbench.models.registry import MODELS
from workbench.runs.scenario import presets
from workbench.runs.specimens import Library

OWN_PANELS = {
    "plants": {"Plant"},
    "pair-rules": {"Rule", "Neighbours"},
    "morphogenesis": {"Genome"},
    "atoms": {"Reactions", "Experiment"},
}


def docks_on_offer(app):
    window = app.settle().window
    return {window.panels[panel_id].spec.title for panel_id, dock in window.docks.docks.items() if not dock.isHidden()}


@pytest.mark.parametrize("model", MODELS)
def test_every_preset_is_opened_and_drawn(launch, model):
    app = launch()
    for name, scenario in presets(MODELS[model]).items():
        picture = app.open(workbench.new(scenario).step(20)).picture()
        # The background shows only where the view and the world differ in shape, so it is not counted.
        background = app.view.palette().window().color().getRgb()[:3]
        colours = [one for one in np.unique(picture.reshape(-1, 3), axis=0) if np.abs(one - background).max() > 1]
        assert (len(colours) >= 2, app.message) == (True, ""), name
        assert (
            bool(scenario.title and scenario.description),
            (MODELS[model].home.presets / f"{name}.png").exists(),
        ) == (True, True)


def test_every_layer_and_panel_of_one_model_after_another(launch):
    app = launch()
    for model in [*MODELS, "microcosm"]:
        run = app.open(workbench.new(lively(model)).step(10)).run
        assert docks_on_offer(app) & set().union(*OWN_PANELS.values()) == OWN_PANELS.get(model, set())
        assert ("Histogram" in docks_on_offer(app)) == bool(run.traits)
        y, x = divmod(int(np.append(run.cells()["tile"], 0)[0]), run.parameters["width"])
        click(app.view, app.at(x, y), times=2)
        for title in sorted(docks_on_offer(app)):
            assert app.panel(title).isVisible()
        for layers, line in ((run.channels[:4], app.window.legend.tiles), (run.traits[:12], app.window.legend.cells)):
            for layer in layers:
                choose(line.chooser, layer.label)
                assert layer in (app.settle().view.frame.tiles.layer, getattr(app.view.frame.cells, "layer", None))
        app.press("Fork and Compare")
        app.press("Step")
        app.ask(lambda open_run: open_run.compare_with(1, difference=True))
        assert app.message == ""


@pytest.mark.parametrize(
    ("model", "title", "control"), [("pair-rules", "Rule", "apply"), ("morphogenesis", "Genome", "keep")]
)
def test_an_editor_that_was_put_away_leaves_the_other_models_world_alone(launch, model, title, control, caplog):
    app = launch(workbench.new(lively(model)))
    editor = app.panel(title)
    app.open(workbench.new(lively("plants")))
    getattr(editor, control).click()
    assert (list(app.settle().run.log), editor.problem.text(), caplog.text) == ([], "", "")


def test_a_dock_that_the_user_closed_stays_closed_and_the_others_come_back(launch):
    app = launch(workbench.new(lively("atoms")))
    app.window.docks.docks["atoms/experiment"].close()
    app.open(workbench.new(lively("pair-rules"))).window.leave()
    assert docks_on_offer(launch(workbench.new(lively("atoms")))) & {
        "Rule",
        "Reactions",
        "Experiment",
        "Histogram",
    } == {"Reactions", "Histogram"}


@pytest.mark.parametrize("model", MODELS)
def test_a_video(model, tmp_path):
    lively(model).save(tmp_path / "a.toml")
    job = ["record", f"--scenario={tmp_path}/a.toml", "--steps=10", "--every=5", "--size=320x240", "--legend"]
    assert microcosm(*job, f"--out={tmp_path}/a.mp4").returncode == 0
    first, _, last = decoded(tmp_path / "a.mp4")
    assert np.abs(first.astype(int) - last).max() > 50


@pytest.fixture
def planted(launch):
    """Two plants of one clan."""
    (library := Library(PLANTS)).stock()
    run = workbench.new(model="plants", width=32, height=24, founder_spacing=0, mutation_chance=0)
    run.edit("place_specimen", [12 * 32 + 6, 12 * 32 + 22], specimen=library.read("Bramble"))
    return launch(run.step(40))


def test_a_double_click_selects_one_plant_as_it_grows(planted):
    click(planted.view, planted.at(6, 12), times=2)
    planted.ask(lambda open_run: open_run.advance(60))
    cells = planted.run.cells()
    assert planted.selected == cells["tile"][cells["organism"] == 12 * 32 + 6].tolist()
    assert 10 < len(planted.selected) < len(cells["tile"])


def test_links_are_drawn(planted):
    planted.press("detail")  # or a sprout's points would be taken for links
    cells, picture = planted.run.cells(), planted.picture()
    for x, y, parent, children in zip(cells["x"], cells["y"], cells["parent"], cells["children"], strict=True):
        across, down = planted.view.camera.to_pixel((x + 0.96, y + 0.5))
        assert (picture[int(down), int(across)].max() > 95) == (parent == "east" or bool(children & 2))


def test_a_gene_is_marked_worded_and_edited_from_a_menu(planted):
    cells = planted.run.cells()
    row = np.flatnonzero(cells["type"] == "sprout")[0]
    click(planted.view, planted.at(cells["x"][row], cells["y"][row]))
    tree = planted.panel("Inspector").tree
    genes = [tree.topLevelItem(2).child(number) for number in range(32)]
    assert [number for number, gene in enumerate(genes) if gene.text(0).startswith("▶")] == [cells["gene"][row]]
    growing = next(gene for gene in genes if ": Grow " in gene.text(0))
    growing.setExpanded(True)
    tree.scrollToItem(growing.child(1))
    click(tree.viewport(), tree.visualRect(tree.indexFromItem(growing.child(1), 1)).center(), times=2)
    choose(next(combo for combo in tree.findChildren(QComboBox) if combo.isVisible()), "antenna")
    assert (len(planted.run.log), "antenna ahead" in growing.text(0)) == (2, True)


def test_a_model_that_is_opened_in_full_screen_gets_its_own_panels(launch):
    app = launch(workbench.new(model="morphogenesis"))
    app.press("Full Screen")
    app.open(workbench.new(model="atoms"))
    docks = app.window.docks.docks
    assert (
        app.window.isFullScreen(),
        docks["morphogenesis/genome"].isHidden(),
        docks["atoms/reactions"].isHidden(),
    ) == (
        False,
        True,
        False,
    )


def test_a_name_that_looks_like_markup_is_an_axis_label_as_it_stands(launch):
    plot = launch(workbench.new(model="morphogenesis")).panel("Histogram").plot
    plot.name_axes("<h1>A<5 & x", "")
    assert plot.item.getAxis("bottom").label.toPlainText().strip() == "<h1>A<5 & x"


def test_a_hidden_parameters_panel_drops_the_last_models_rows(launch):
    app = launch(workbench.new(model="atoms"))
    assert "patches_max" in app.panel("Parameters").rows
    app.panel("Inspector")
    assert app.open(workbench.new(model="plants", preset="garden")).panels["Parameters"].rows == {}
    assert "founder_spacing" in app.panel("Parameters").rows
