import ast
import inspect
import re
from pathlib import Path
from typing import get_origin

import pytest

import workbench
from workbench import sdk
from workbench.analysis.plans import read_plan
from workbench.files import parse_json
from workbench.models.registry import BUILT_IN
from workbench.runs.scenario import presets
from workbench.sdk.reference import reference

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def example(page, language):
    return re.search(f"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)[1]


def test_the_reference_is_up_to_date():
    pages = {path.stem: path.read_text("utf-8") for path in (ROOT / "docs" / "reference").iterdir()}
    assert pages == {name: reference(model) for name, model in BUILT_IN.items()}, "run packaging/make_reference.py"
    assert (ROOT / "docs" / "reference.md").read_text("utf-8").startswith("# Reference\n")


def test_the_python_examples_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(example("python.md", "python"), {})
    exec(example("files.md", "python"), {})
    ours, from_the_file, tick = capsys.readouterr().out.splitlines()[:3]
    assert (ours.split()[1], tick) == (from_the_file, "1000")


def test_the_scenario_and_patch_examples_run(tmp_path):
    (tmp_path / "a.toml").write_text(example("scenarios.md", "toml"))
    assert workbench.new(tmp_path / "a.toml").statistics()["attackases"] == 13
    run = workbench.new(preset="pond")
    run.edit("patch_genome", patch=parse_json(example("microcosm.md", "json")))
    assert run.statistics()["mean_attack"] == 150


def test_the_landscape_examples_run(tmp_path, capsys):
    (tmp_path / "a.toml").write_text(example("landscapes.md", "toml"))
    assert workbench.new(tmp_path / "a.toml").step(20).statistics()["atoms_fed"] > 0
    exec(example("landscapes.md", "python"), {})
    assert re.fullmatch(r"\d+ 0.008\d*\n", capsys.readouterr().out)


def test_the_rule_plan_and_assay_examples_run(tmp_path, capsys):
    (tmp_path / "a.js").write_text(example("pair-rules.md", "js"))
    ours, preset = workbench.new(tmp_path / "a.js"), workbench.new(model="pair-rules", preset="contact")
    assert ours.step(2).statistics() == preset.step(2).statistics()
    (tmp_path / "plan.toml").write_text(example("sweeps.md", "toml"))
    assert read_plan(tmp_path / "plan.toml").runs == 48
    exec(example("analysis.md", "python"), {})
    assert re.fullmatch(r"-\d+ ± \d+ cells\n", capsys.readouterr().out)


def test_the_figure_and_screen_examples_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(example("figures.md", "python"), {})
    exec(example("why-it-won.md", "python"), {})
    assert capsys.readouterr().out.startswith("The founder of cell")
    assert {"growth.pdf", "reversions.pdf"} < {path.name for path in tmp_path.iterdir()}


def test_the_example_of_a_molecule_runs(capsys):
    exec(example("atoms.md", "python"), {})
    warning, verdict, fitness = capsys.readouterr().out.splitlines()
    assert warning.startswith("Rule 5 (push) has no effect, because its tendency is not above 0")
    assert (verdict, float(fitness) > 0) == ("As the world stands, it matches at 3 atoms, and pushes.", True)


def test_the_chemistry_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(example("chemistry.md", "python"), {})
    counted, due = re.match(r"(\d+) meals of (\d+)\n", capsys.readouterr().out).groups()
    assert int(counted) == int(due) > 0
    assert (tmp_path / "diet.csv").read_text().startswith("enzyme_type,specificity,formula,eaten,made\n")


def test_the_example_model_is_short_and_its_page_quotes_it_truly():
    example = ROOT / "docs" / "example-model"
    paths = [path for path in example.rglob("*") if path.suffix in (".py", ".cl", ".toml", ".md")]
    whole = "".join(path.read_text("utf-8") for path in paths if "build" not in path.relative_to(example).parts)
    assert whole.count("\n") < 200
    page = (ROOT / "docs" / "writing-a-model.md").read_text("utf-8")
    quotations = re.findall("```(?:python|c|toml)\n(.*?)```", page, re.DOTALL)
    assert quotations
    assert [quotation for quotation in quotations if quotation not in whole] == []


def test_all_that_the_sdk_offers_has_a_docstring_of_its_own():
    offered = [getattr(sdk, name) for name in sdk.__all__]
    defined = [one for one in offered if inspect.isfunction(one) or (inspect.isclass(one) and not get_origin(one))]
    sources = {one.__name__: ast.parse(inspect.getsource(one)).body[0] for one in defined}
    assert [name for name, source in sources.items() if not ast.get_docstring(source)] == []


@pytest.mark.parametrize("model", BUILT_IN.values(), ids=BUILT_IN)
def test_each_model_has_a_page_with_its_presets(model):
    page = (ROOT / "docs" / f"{model.name}.md").read_text("utf-8")
    assert [name for name in presets(model) if f"`{name}`" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub("```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall("^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
