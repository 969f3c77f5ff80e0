from pathlib import Path

import pytest
from support.food_chain import HUNT, food_chain
from support.worlds import busy, read_csv
from workbench.ui.cli.main import main

import workbench


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def export(options):
    return main(["export", "run.microcosm", *options.split()])


def total(name, column):
    return sum(int(row[column]) for row in read_csv(Path(name)))


def test_the_tables_add_up_to_the_totals_of_a_run_that_was_resumed_and_edited():
    busy().step(40).save("run.microcosm")
    run = workbench.load("run.microcosm")
    run.edit("add_molecules", formula="A2F")
    run.step(40).save("run.microcosm")
    assert export("--molecules m.csv --food-web f.csv --cells c.csv") == 0
    statistics = run.statistics()
    assert Path("m.csv").read_text().startswith("formula,count,lying,held\n")
    assert Path("f.csv").read_text().startswith("predator,prey,meals,energy\n")
    assert total("m.csv", "count") == statistics["molecules"]
    assert total("m.csv", "held") == statistics["molecules_in_cells"]
    assert total("f.csv", "meals") == statistics["predations"] > 0
    assert export("--molecules alone.csv") == 0
    assert Path("alone.csv").read_text() == Path("m.csv").read_text()


def test_a_designed_world_gives_its_known_food_web_and_a_later_span_leaves_it_out():
    food_chain().step(HUNT + 5).save("run.microcosm")
    assert export("--food-web all.csv --cross-feeding fed.csv --lineage 4") == 0
    assert [(row["predator"], row["prey"], row["meals"]) for row in read_csv(Path("all.csv"))] == [("3", "4", "3")]
    assert read_csv(Path("fed.csv")) == []
    assert export(f"--food-web late.csv --molecules m.csv --since {HUNT + 1}") == 0
    assert Path("late.csv").read_text() == "predator,prey,meals,energy\n"
    assert Path("m.csv").read_text().startswith("formula,count,lying,held,at_start,made,eaten,since\n")


@pytest.mark.parametrize(
    ("model", "options", "words"),
    [
        ("microcosm", "--cells out.csv --since 0", "--since is for the tables of the chemistry"),
        ("microcosm", "--cells c.csv --food-web out.csv --since 9", "after the present tick"),
        ("microcosm", "--molecules out.csv --lineage 999", "no trace of lineage 999"),
        ("plants", "--food-web f.csv --molecules out.csv", "--molecules: the model plants has no such table"),
        ("pair-rules", "--food-web out.csv", "--food-web: the model pair-rules has no such table"),
    ],
)
def test_what_cannot_be_given_is_refused_before_anything_is_written(model, options, words, capsys):
    workbench.new(model=model, width=16, height=16).save("run.microcosm")
    assert export(options) != 0
    assert words in capsys.readouterr().err
    assert list(Path().glob("*.csv")) == []
