"""The package works outside the checkout, however it is installed."""

import json
import os
import runpy
import shutil
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from support.videos import decoded
from support.worlds import BUSY_FLAGS, COMMAND, busy, read_csv

from workbench.models.registry import BUILT_IN


def call(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.fixture(scope="module")
def repository(request, tmp_path_factory):
    """The working tree as a repository of its own, so that building leaves the checkout alone."""
    root, copy = request.config.rootpath, tmp_path_factory.mktemp("repository")
    for name in call("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=root).splitlines():
        if (root / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            (copy / name).write_bytes((root / name).read_bytes())
    for command in (
        ["init", "-q"],
        ["add", "."],
        ["-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-qm", "all"],
    ):
        call("git", *command, cwd=copy)
    return copy


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    call(sys.executable, "-m", "build", "--outdir", folder, repository)
    return next(folder.glob("*.whl"))


def install(folder, *requirements):
    """Makes an environment with these in it, and returns its Python and its `microcosm`."""
    call(sys.executable, "-m", "venv", "--without-pip", folder / "env")
    python = folder / "env" / "bin" / "python"
    call(sys.executable, "-m", "pip", "--python", python, "install", "--quiet", "--no-deps", *requirements)
    # It borrows our dependencies. A path in a .pth file brings none of that folder's own hooks, such as the checkout's.
    (packages,) = folder.glob("env/lib/python*/site-packages")
    (packages / "dependencies.pth").write_text("\n".join(path for path in sys.path if path.endswith("site-packages")))
    assert call(python, "-c", "import workbench; print(workbench.__file__)", cwd=folder).startswith(str(folder))
    return python, folder / "env" / "bin" / "microcosm"


def assert_runs_once_installed(requirement, folder):
    _, command = install(folder, requirement)
    assert (
        json.loads(call(command, "run", *BUSY_FLAGS, "--steps=20", "--json", cwd=folder))["digest"]
        == busy().step(20).digest()
    )
    call(command, "record", "--preset=pond", "--steps=0", "--out=a.gif", cwd=folder)


def test_the_wheel_holds_every_shipped_file_and_runs(repository, wheel, tmp_path):
    homes = {"workbench": "", "ui": "ui/", "kernels": "kernels/", "resources": "resources/", "docs": "manual/"}
    shipped = call("git", "ls-files", ":!docs/example-model", cwd=repository).splitlines()
    tracked = (name.partition("/") for name in shipped)
    expected = {f"workbench/{homes[top]}{rest}" for top, _, rest in tracked if top in homes}
    assert {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name} == expected
    assert_runs_once_installed(wheel, tmp_path)


def test_installing_from_git(repository, tmp_path):
    assert_runs_once_installed(f"git+file://{repository}", tmp_path)
    assert list(tmp_path.glob("env/**/example-model")) == []


EDITING = """
import workbench
run = workbench.load("heap.microcosm")
before = run.digest()
run.edit("pour", {"x": 9, "y": 9}, grains=100)
after = run.step(50).digest()
assert run.statistics()["grains"] == workbench.load("heap.microcosm").step(50).statistics()["grains"] + 100
assert run.seek(700).digest() == workbench.new(model="sandpile", preset="heap").step(700).digest()
assert run.seek(2050).digest() == after
run.undo()
assert run.digest() == before
"""


def topplings_one_at_a_time(pile, side):
    """The sandpile is abelian, so any order of toppling takes as many as the kernel's."""
    grains, count = np.zeros((side + 2, side + 2), int), 0
    grains[side // 2 + 1, side // 2 + 1] = pile
    while len(unstable := np.argwhere(grains[1:-1, 1:-1] >= 4)):
        y, x = unstable[0] + 1
        grains[y, x] -= 4
        grains[[y - 1, y + 1, y, y], [x, x, x - 1, x + 1]] += 1
        count += 1
    return count


def test_the_example_model_does_everything_beside_a_wheel(repository, wheel, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = shutil.copytree(repository / "docs" / "example-model", tmp_path / "example")
    python, command = install(tmp_path, wheel, example)
    shutil.copy(example / "test_contract.py", tmp_path)
    shutil.rmtree(example)

    world = ["--model=sandpile", "--preset=heap"]
    call(command, "run", *world, "--steps=2000", "--check-invariants", "--snapshot-out=heap.microcosm")
    call(python, "-c", EDITING)
    assert int(call(command, "settle", "200")) == topplings_one_at_a_time(200, 65)

    call(command, "record", *world, "--steps=400", "--every=200", "--size=320x240", "--legend", "--out=a.mp4")
    first, _, last = decoded(tmp_path / "a.mp4")
    assert np.abs(first.astype(int) - last).max() > 50

    plan = 'model = "sandpile"\npreset = "heap"\nsteps = 900\nreplicates = 1\n'
    (tmp_path / "plan.toml").write_text(f"{plan}[grid]\nwidth = [9]\nheight = [9]\npile = [64, 300]")
    call(command, "sweep", "plan.toml", "--out=sweep")
    topplings = [int(row["topplings"]) for row in read_csv(tmp_path / "sweep" / "results.csv")]
    assert topplings == [topplings_one_at_a_time(pile, 9) for pile in (64, 300)]

    with_support = os.environ | {"PYTHONPATH": str(repository / "tests")}
    call(python, "-m", "support.sandpile_in_the_window", "heap.microcosm", "window.png", env=with_support)

    only_pytest = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    report = call(python, "-m", "pytest", "test_contract.py", env=only_pytest).splitlines()[-1]
    assert ("passed" in report, "skipped" in report) == (True, False)


def test_a_built_in_model_adds_its_own_files_and_edits_no_other(repository, tmp_path):
    checkout = tmp_path / "checkout"
    call("git", "clone", "--quiet", repository, checkout)
    example = checkout / "docs" / "example-model" / "sandpile"
    model = (example / "__init__.py").read_text().replace("in_package(__name__)", 'built_in("sandpile")')
    for path, text in {
        "workbench/models/sandpile/__init__.py": "",
        "workbench/models/sandpile/model.py": model,
        "ui/models/sandpile/__init__.py": "",
        "ui/models/sandpile/commands.py": (example / "commands.py").read_text(),
        "kernels/sandpile/topple.cl": (example / "topple.cl").read_text(),
        "resources/sandpile/presets/heap.toml": (example / "presets" / "heap.toml").read_text(),
        "docs/sandpile.md": (example / "manual.md").read_text(),
    }.items():
        (checkout / path).parent.mkdir(parents=True, exist_ok=True)
        (checkout / path).write_text(text)
    python, command = install(tmp_path, checkout)
    call(python, checkout / "packaging" / "make_reference.py", cwd=tmp_path)
    assert "`topplings`" in (checkout / "docs" / "reference" / "sandpile.md").read_text("utf-8")
    assert call("git", "diff", "--name-only", cwd=checkout) == ""
    assert int(call(command, "settle", "16", cwd=tmp_path)) == topplings_one_at_a_time(16, 65)


def test_no_shared_setting_names_a_model(repository):
    for path in ("pyproject.toml", "packaging/frozen/microcosm.spec", "tests/support/lively.py"):
        text = (repository / path).read_text("utf-8").replace("_", "-")
        assert [name for name in BUILT_IN if name in text] in ([], ["microcosm"])  # which is also the program's name


def test_the_installers_smoke_test_passes_on_this_source(request, tmp_path):
    smoke_test = runpy.run_path(request.config.rootpath / "packaging" / "frozen" / "smoke_test.py")["smoke_test"]
    smoke_test(COMMAND, tmp_path)
    assert (tmp_path / "café.mp4").exists()
