"""The study of generalists in docs/sweeps.md, and the page's other examples."""

import re
import shutil
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from support.worlds import read_csv

import workbench
from workbench.analysis.plans import read_plan

DOCS = Path(__file__).parents[2] / "docs"


def examples(page, language):
    return re.findall(f"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


def test_the_notebook_runs_in_small(tmp_path):
    notebook = nbformat.read(DOCS / "generalists.ipynb", as_version=4)
    (settings,) = (cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", ()))
    settings.source += '\nchanges = {"steps": 300, "every": 100, "replicates": 2}'
    shutil.copy(DOCS / "generalists.toml", tmp_path)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    printed = "".join(output.get("text", "") for output in outputs)
    assert ("6 runs, of which 0 died out" in printed, printed.count("n = 2")) == (True, 6)
    assert sum(any(kind.startswith("image/") for kind in output.get("data", ())) for output in outputs) == 2
    assert (tmp_path / "generalists/breadth.pdf").read_bytes().startswith(b"%PDF")


def test_each_plan_on_the_page_is_accepted_and_the_study_is_quoted_truly(tmp_path):
    plans = examples("sweeps.md", "toml")
    for text in plans:
        (tmp_path / "plan.toml").write_text(text, "utf-8")
        assert read_plan(tmp_path / "plan.toml").runs > 1
    assert plans[-1] in (DOCS / "generalists.toml").read_text("utf-8")


def test_the_example_of_measures_runs(capsys):
    exec(examples("measures.md", "python")[0], {})
    assert re.fullmatch(r"\[( *[0-9.]+){5} *\] [0-9]+ 100\.0\n", capsys.readouterr().out)


@pytest.mark.slow
def test_the_study_gives_the_answer_on_the_page(tmp_path):
    workbench.sweep(DOCS / "generalists.toml", tmp_path)
    page = (DOCS / "sweeps.md").read_text("utf-8").replace("−", "-")
    rows = [row for row in read_csv(tmp_path / "contrasts.csv") if re.search("breadth|tolerance", row["measure"])]
    assert len(rows) == 6
    for row in rows:
        assert (
            "{:+.2f} ({:.2f} to {:.2f})".format(*(float(row[name]) for name in ("difference", "low", "high"))) in page
        )
