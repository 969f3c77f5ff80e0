"""Numbers as people type them, in each kind of field."""

import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtWidgets import QLineEdit
from support.driver import click, clipped_labels, pause, type_into
from support.worlds import python
from workbench.ui.kit.forms import typed
from workbench.ui.kit.numbers import parse_typed

import workbench
from workbench import InputError
from workbench.sdk.fields import Real, Whole

AMOUNT, SHARE = Real("amount", 0, "", -1e7, 1e7), Real("share", 0, "", 0, 2)
COUNT = Whole("count", 0, "", 0, 10**7)
RECURSIVELY = Qt.MatchFlag.MatchExactly | Qt.MatchFlag.MatchRecursive


@pytest.mark.parametrize(
    ("locale", "field", "readings"),
    [
        ("de_DE", AMOUNT, {"0,25": 0.25, "0.25": 0.25, " −,5 ": -0.5, "0,125": 0.125, "1,5e-3": 0.0015}),
        ("de_DE", AMOUNT, {"1.234,5": 1234.5, "1,234.5": 1234.5, "1.000.000": 1e6, "1,1250": 1.125}),
        ("de_DE", SHARE, {"1,125": 1.125}),
        ("de_DE", COUNT, {"1.000": 1000, "12": 12, "1,000,000": 10**6}),
        ("fr_FR", AMOUNT, {"1\u202f234,5": 1234.5, "10 000": 10_000}),
        ("de_CH", AMOUNT, {"1’234.5": 1234.5}),
        ("en_GB", AMOUNT, {"1.000": 1, "1.125": 1.125, "1,234.5": 1234.5}),
        ("en_GB", COUNT, {"1,000": 1000}),
    ],
)
def test_a_number_with_one_reading_is_read(german, locale, field, readings):
    QLocale.setDefault(QLocale(locale))
    assert {text: parse_typed(field, text) for text in readings} == readings


@pytest.mark.parametrize(
    ("locale", "field", "texts"),
    [
        ("de_DE", AMOUNT, ["1.000", "1,000", "-12.500", "1,2,3", "1.00.000", "1.000.5", ","]),
        ("de_DE", SHARE, ["1.000"]),
        ("de_DE", COUNT, ["1,000", "2,5", "2.5"]),
        ("en_GB", AMOUNT, ["1,000", "1,5"]),
        ("en_GB", COUNT, ["1.000", "1,5", "1,00"]),
    ],
)
def test_a_number_with_two_readings_or_none_is_refused_by_name(german, locale, field, texts):
    QLocale.setDefault(QLocale(locale))
    for text in texts:
        with pytest.raises(InputError, match=field.name):
            parse_typed(field, text)


def test_the_refusal_offers_both_readings_and_what_a_field_shows_is_read_back(german):
    with pytest.raises(InputError, match="write 1125 or 1,1250"):
        parse_typed(AMOUNT, "1.125")
    assert [parse_typed(AMOUNT, typed(AMOUNT, value)) for value in (1.125, -12.345, 1000)] == [1.125, -12.345, 1000]


def test_the_locale_is_the_users():
    program = "from workbench.ui.kit.numbers import standard_number; print(standard_number('0,25', ''))"
    assert python(program, LC_ALL="de_DE.UTF-8").stdout == "0.25\n"


def test_a_decimal_comma_is_taken_in_every_panel(german, app):
    type_into(app.panel("Parameters").rows["anabolase_rate"].input.line, "0,25")
    assert app.run.parameters["anabolase_rate"] == 0.25
    type_into(app.panel("Brush").forms["add_enval"].inputs["amount"].line, "0,25")
    click(app.panel("Brush").to_world)
    assert app.run.log[-1].edit.arguments["amount"] == 0.25
    type_into(app.window.legend.tiles.ends[1], "0,75")
    assert app.view.layer_choice.channel_range[1] == 0.75
    type_into((pause_on := app.panel("Pause on")).value.line, "20,5")
    assert pause_on.value.value() == 20.5

    click(app.view, app.at(5, 5))
    tree = app.panel("Inspector").tree
    gene = next(item for item in tree.findItems("repro_threshold", RECURSIVELY) if item.node.field)
    tree.scrollToItem(gene)
    tree.editItem(gene, 1)
    type_into(tree.findChild(QLineEdit), "2,5")
    assert app.run.cells()["repro_threshold"][0] == 2.5


def test_a_decimal_comma_is_taken_in_a_genomes_amounts(german, launch):
    app = launch(workbench.new(model="morphogenesis", preset="healing", width=24, height=20))
    panel, actions = app.panel("Genome"), app.run.parameters["genome"]["actions"]
    click(panel.turners["Actions"])
    place = next(place for place, action in enumerate(actions) if action.get("amounts"))
    panel.lists["actions"].entries.setCurrentRow(place)
    key = next(iter(actions[place]["amounts"]))
    type_into(panel.forms["actions"].inputs["amounts"].lines[key], "0,25")
    assert app.run.parameters["genome"]["actions"][place]["amounts"][key] == 0.25


def test_a_tick_with_a_decimal_comma_is_not_read_as_a_larger_one(app):
    app.ask(lambda open_run: open_run.advance(30))
    type_into(app.window.timeline.tick, "1,5")
    assert (app.run.tick, "the tick must be" in app.window.timeline.problem.text()) == (30, True)


@pytest.mark.parametrize("text", ["2,5", "500"])
def test_a_brush_size_that_cannot_be_is_refused_and_not_trimmed(app, text):
    type_into(app.panel("Brush").brush_size, text)
    app.key("B")
    click(app.view, app.at(20, 10))
    assert app.run.log == ()
    assert app.message == f"The brush's size must be a whole number from 1 to 200, not '{text}'"


def test_a_long_refusal_is_shown_whole(app):
    for title, field in (
        ("Parameters", lambda panel: panel.rows["anabolase_rate"].input),
        ("Brush", lambda panel: panel.forms["add_enval"].inputs["amount"]),
        ("Pause on", lambda panel: panel.value),
    ):
        made = field(app.panel(title))
        type_into(made.line, "a quarter, or a little more than that")
        pause(0.2)
        assert clipped_labels(app.window) == []
        assert made.problem.visibleRegion().boundingRect().height() == made.problem.height() > 0, title
