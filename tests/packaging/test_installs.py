"""The package works outside the checkout, however it is installed."""

import json
import runpy
import subprocess
import sys
import sysconfig
import zipfile

import pytest
from support.worlds import BUSY_FLAGS, COMMAND, busy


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


def assert_runs_once_installed(requirement, folder):
    call(sys.executable, "-m", "venv", "--without-pip", folder / "env")
    python = folder / "env" / "bin" / "python"
    call(sys.executable, "-m", "pip", "--python", python, "install", "--quiet", "--no-deps", requirement)
    # It borrows our dependencies. A path in a .pth file brings none of that folder's own hooks, such as the checkout's.
    (packages,) = folder.glob("env/lib/python*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    assert call(python, "-c", "import workbench; print(workbench.__file__)", cwd=folder).startswith(str(folder))
    command = folder / "env" / "bin" / "microcosm"
    assert (
        json.loads(call(command, "run", *BUSY_FLAGS, "--steps=20", "--json", cwd=folder))["digest"]
        == busy().step(20).digest()
    )
    call(command, "record", "--preset=pond", "--steps=0", "--out=a.gif", cwd=folder)


def test_the_wheel_holds_every_shipped_file_and_runs(repository, tmp_path):
    call(sys.executable, "-m", "build", "--outdir", tmp_path, repository)
    (wheel,) = tmp_path.glob("*.whl")
    homes = {"workbench": "", "ui": "ui/", "kernels": "kernels/", "resources": "resources/", "docs": "manual/"}
    tracked = (name.partition("/") for name in call("git", "ls-files", cwd=repository).splitlines())
    expected = {f"workbench/{homes[top]}{rest}" for top, _, rest in tracked if top in homes}
    assert {name for name in zipfile.ZipFile(wheel).namelist() if name.startswith("workbench/")} == expected
    assert_runs_once_installed(wheel, tmp_path)


def test_installing_from_git(repository, tmp_path):
    assert_runs_once_installed(f"git+file://{repository}", tmp_path)


def test_the_installers_smoke_test_passes_on_this_source(request, tmp_path):
    smoke_test = runpy.run_path(request.config.rootpath / "packaging" / "frozen" / "smoke_test.py")["smoke_test"]
    smoke_test(COMMAND, tmp_path)
    assert (tmp_path / "café.mp4").exists()
