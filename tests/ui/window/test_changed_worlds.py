"""New World and Save as Scenario, where a scenario's edits meet other values."""

from support.driver import file_named, wait_until

import workbench


def test_a_new_world_keeps_its_regions_at_another_size_or_says_why_not(app):
    def create(gallery, title, width, height):
        titles = [gallery.presets.item(line).text() for line in range(gallery.presets.count())]
        gallery.presets.setCurrentRow(titles.index(title))
        gallery.numbers["width"].setText(str(width))
        gallery.numbers["height"].setText(str(height))
        gallery.accept()

    def answer(gallery):
        create(gallery, "Three bands", 8, 8)
        assert "72 × 48" in gallery.problem.text()
        create(gallery, "Seasons", 64, 48)

    app.will_answer(answer)
    app.press("New World")
    wait_until(lambda: app.session.status.scenario.title == "Seasons")
    scenario = app.session.status.scenario
    assert len(scenario.edit_of(scenario.schedule[0]).sites) == 64 * 24


def test_a_run_with_a_cleared_parameter_is_saved_as_a_scenario(app, tmp_path):
    app.open(workbench.new(preset="succession"))
    app.ask(lambda open_run: (open_run.advance(3), open_run.run.set(breakdown_prob=None), open_run.advance(3)))
    app.will_answer(lambda writer: writer.accept(), file_named(tmp_path / "a.toml"))
    app.press("Save as Scenario")
    app.settle()
    assert workbench.new(tmp_path / "a.toml").step(app.run.tick).digest() == app.run.digest()
