"""Experiments of format 1, as versions 0.2.0 and 0.4.0 wrote them, with the curves that those versions went on to."""

import json
from pathlib import Path

import pytest
from support.worlds import read_csv

from workbench.making import atoms
from workbench.models.atoms.subjects import PAPERS_MAXWELL
from workbench.tabular import write_csv

STORED = sorted((Path(__file__).parent / "experiments").glob("*.json"))


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_it_opens_whole_and_goes_on_as_it_would_have(path, tmp_path):
    old, experiment = json.loads(path.read_text()), atoms.Experiment.load(path)
    assert (old["format_version"], experiment.subject) == (1, PAPERS_MAXWELL)
    experiment.save(tmp_path / "new.json")
    new = json.loads((tmp_path / "new.json").read_text())
    assert new == {"starter": None, **old, "format_version": 2, "subject": None}
    write_csv(tmp_path / "a.csv", atoms.evolve(atoms.Experiment.load(tmp_path / "new.json"), 4).table())
    assert read_csv(tmp_path / "a.csv") == read_csv(path.with_name(f"{path.stem}-at-4.csv"))
