"""Spoiled files. benchmarks/fuzz.py tries many more, and times them."""

import shutil

import pytest
from support.fuzzing import READERS, is_accepted
from support.samples import STORIES
from support.worlds import python

from workbench.models.registry import MODELS

COSTLY = {"film", "plan", "sweep_folder", "run_attachments", "run_series", "journal"}


@pytest.mark.parametrize("reader", READERS)
def test_a_reader_gives_a_result_or_a_refusal(reader, tmp_path):
    outcomes = []
    while len(outcomes) < (5 if reader in COSTLY else 30) or len(set(outcomes)) < 2:
        assert len(outcomes) < 100, f"every file was {'accepted' if outcomes[0] else 'refused'}"
        outcomes.append(is_accepted(reader, tmp_path, len(outcomes)))


CRAFTING = """
from pathlib import Path
from support.fuzzing import is_accepted
print(sum(is_accepted("run_state", Path({folder!r}), case, model={model!r}) for case in range({cases})))
"""


@pytest.mark.parametrize(
    ("model", "cases"),
    [*((model, 8) for model in MODELS), *(pytest.param(story, 200, marks=pytest.mark.slow) for story in STORIES)],
)
def test_no_crafted_run_sends_a_kernel_out_of_bounds(model, cases, tmp_path, request):
    checked = python(
        CRAFTING.format(folder=str(tmp_path), model=model, cases=cases),
        prefix=[shutil.which("oclgrind"), "--build-options", "-cl-opt-disable"],
        MICROCOSM_DEVICE="oclgrind",
        PYOPENCL_NO_CACHE="1",
        PYTHONPATH=str(request.config.rootpath / "tests"),
    )
    assert (checked.returncode, checked.stderr) == (0, "")
    assert 0 < int(checked.stdout) < cases
