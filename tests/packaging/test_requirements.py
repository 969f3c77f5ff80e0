"""What the package asks pip for is what it works with."""

import runpy
import shutil
import subprocess
import sys

import pytest
import tomli
from packaging.requirements import Requirement

LINUX_ON_ARM = {"sys_platform": "linux", "platform_machine": "aarch64"}
OTHER_PLATFORMS = [
    {"sys_platform": "linux", "platform_machine": "x86_64"},
    {"sys_platform": "darwin", "platform_machine": "arm64"},
    {"sys_platform": "win32", "platform_machine": "AMD64"},
]
SOURCES = ("workbench", "ui", "kernels", "resources", "docs")
LIBRARY_TESTS = (
    "released",
    "runs/test_runfile.py",
    "runs/test_text_files.py",
    "ui/cli/test_outputs.py",
    "ui/video/test_from_the_command.py::test_the_counter_legend_and_plot_each_take_a_corner_and_the_plot_grows",
    "ui/video/test_from_the_command.py::test_a_killed_process_leaves_a_file_that_plays",
    "ui/window/test_every_model.py",
    "ui/docks/test_console.py::test_the_run_works_as_in_a_script",
    "analysis/test_cluster.py",
    "analysis/test_figures.py",
    "models/pair_rules/test_tabulating.py",
)
"""Between them, they use every library."""


@pytest.fixture
def root(request):
    return request.config.rootpath


def requirements(root, platform):
    project = tomli.loads((root / "pyproject.toml").read_text("utf-8"))["project"]
    listed = map(Requirement, [*project["dependencies"], *project["optional-dependencies"]["cluster"]])
    return [one for one in listed if one.marker is None or one.marker.evaluate(platform)]


def qt_versions(root, platform):
    (qt,) = (one for one in requirements(root, platform | {"python_version": "3.12"}) if "PySide6" in one.name)
    return qt.specifier


def lowest(requirement):
    (bound,) = (clause.version for clause in requirement.specifier if clause.operator in (">=", "~=", "=="))
    return f"{requirement.name}=={bound}"


@pytest.mark.parametrize("platform", OTHER_PLATFORMS)
def test_a_users_own_qt_is_left_alone_except_on_linux_on_arm(root, platform):
    offered = ["6.7.3", "6.8.0.2", "6.9.1", "6.11.0"]
    assert list(qt_versions(root, platform).filter(offered)) == offered[:3]
    assert list(qt_versions(root, LINUX_ON_ARM).filter(offered)) == ["6.8.0.2"]


def test_the_scripts_and_installers_keep_the_tested_qt(root):
    pinned = Requirement((root / "packaging/constraints.txt").read_text("utf-8").splitlines()[-1])
    assert pinned.specifier == qt_versions(root, LINUX_ON_ARM)
    for name in ("packaging/setup.sh", "packaging/build-installer.sh", ".github/workflows/installers.yml"):
        lines = (root / name).read_text("utf-8").replace("\\\n", "").splitlines()
        installs = [line for line in lines if "pip install" in line]
        assert installs
        assert all("packaging/constraints.txt" in line for line in installs)


@pytest.mark.slow
def test_the_program_works_with_the_lowest_version_of_every_library(root, tmp_path):
    source, programs = tmp_path / "source", tmp_path / "env" / "bin"
    for name in SOURCES:
        shutil.copytree(root / name, source / name)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(root / name, source)
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    install = [programs / "python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    # Qt's bound is that of the platforms with a range, so that it is tried on any machine.
    bounds = [lowest(requirement) for requirement in requirements(root, OTHER_PLATFORMS[0])]
    subprocess.run(
        [*install, "--only-binary=:all:", *bounds, "pytest", "pytest-qt", "pytest-xdist", "hypothesis"], check=True
    )
    subprocess.run([*install, "--no-deps", source], check=True)

    (work := tmp_path / "work").mkdir()
    smoke_test = runpy.run_path(root / "packaging" / "frozen" / "smoke_test.py")["smoke_test"]
    smoke_test([str(programs / "microcosm")], work)
    tests = [root / "tests" / name for name in LIBRARY_TESTS]
    options = [
        "-q",
        "-p",
        "no:cacheprovider",
        "-W",
        "ignore::pytest.PytestUnknownMarkWarning",
        "-o",
        "addopts=--import-mode=importlib",
        "-m",
        "not slow",
    ]
    subprocess.run([programs / "pytest", *options, *tests], cwd=work, check=True)
