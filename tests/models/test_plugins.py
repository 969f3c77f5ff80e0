"""Plug-ins that are sound, broken or missing. Each is tried in a process of its own."""

import json

import pytest
from support.plugins import add_plugin
from support.worlds import microcosm, python
from workbench.ui.cli.main import main

import workbench
from workbench.errors import MissingModelError
from workbench.models.registry import BUILT_IN
from workbench.runs.journal import Journal

COMMAND = "from workbench.ui.terminal.command import Command\nCOMMANDS = [Command({})]"
VARIANT = "import dataclasses, sound\nMODEL = dataclasses.replace(sound.MODEL, {})"
LOST = {
    "raises": ({"__init__.py": "import no_such_library"}, "No module named 'no_such_library'"),
    "exits": ({"__init__.py": "print('noise'); raise SystemExit(3)"}, "SystemExit: 3"),
    "syntax": ({"__init__.py": "def"}, "SyntaxError"),
    "nothing": ({"__init__.py": ""}, "has no attribute 'MODEL'"),
    "text": ({"__init__.py": "MODEL = 'a model'"}, "text:MODEL is a str, not a Model"),
    "misnamed": ({"__init__.py": "from sound import MODEL"}, "must have its model's name, 'sound'"),
    "preset": ({"presets/other.toml": "[parameters]\nrain = 2"}, "the preset other.toml: rain must be"),
    "foreign": ({"presets/other.toml": "model = 'plants'"}, "a scenario of plants, not of foreign"),
    "showcase": ({"presets/heap.toml": None}, "its showcase, heap.toml, is not in"),
    "layers": (
        {"__init__.py": VARIANT.format("name='layers', channels=lambda _: 1 / 0")},
        "ZeroDivisionError",
    ),
    "suffix": (
        {"__init__.py": VARIANT.format("name='suffix', own_file=sound.sdk.OwnFile('Piles', ('.js',), print, print)")},
        "takes the suffix .js, which is in use",
    ),
    "manual": ({"manual.md": None}, "it has no manual page"),
}
"""Plug-ins that cannot be loaded, with their files and the cause that is given."""
LAME = {
    "crashes": ({"commands.py": "import no_such_library"}, "No module named 'no_such_library'"),
    "usurps": ({"commands.py": COMMAND.format("'run', '', print")}, "the command 'run' takes a name that is in use"),
    "options": ({"commands.py": COMMAND.format("'odd', '', print, lambda parser: 1 / 0")}, "ZeroDivisionError"),
    "strings": ({"commands.py": "COMMANDS = ['odd']"}, "COMMANDS holds a str, not a Command"),
}
"""Plug-ins that only lose their commands."""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    add_plugin(folder, "sound", {"commands.py": COMMAND.format("'greet', 'Say 100% hello.', lambda _: print('hello')")})
    (folder / "sound" / "specimens").mkdir()
    (folder / "sound" / "specimens" / "dune.json").write_text('{"grains": 3}')
    add_plugin(folder, "impostor", entry="plants = impostor:MODEL")
    for name, (files, _) in (LOST | LAME).items():
        add_plugin(folder, name, files)
    return {"PYTHONPATH": str(folder)}


def test_each_broken_plugin_is_named_once_and_the_rest_run(site):
    result = microcosm("run", "--model=sound", "--steps=2", "--json", **site)
    assert (result.returncode, json.loads(result.stdout)["model"]) == (0, "sound")
    causes = {name: cause for name, (_, cause) in (LOST | LAME).items()} | {"plants": "takes a name that is in use"}
    lines = [line for line in result.stderr.splitlines() if line != "noise"]
    assert len(lines) == len(causes)
    for name, cause in causes.items():
        (line,) = (line for line in lines if line.startswith(f"microcosm: the plug-in '{name}' "))
        assert cause in line


def test_a_plugin_can_be_imported_before_the_workbench_and_follows_the_built_in_models(site):
    program = (
        "import sound\nfrom workbench.models.registry import MODELS\nprint(*MODELS, MODELS['sound'] is sound.MODEL)"
    )
    assert python(program, **site).stdout.split() == [*BUILT_IN, *sorted([*LAME, "sound"]), "True"]


IMPORTING = """
import importlib, pkgutil, workbench.ui
from workbench.models import registry
registry.entry_points = None
for package in (workbench, workbench.ui):
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        if not module.name.endswith("__main__"):
            importlib.import_module(module.name)
"""


def test_no_module_looks_for_plugins_as_it_is_imported():
    """If one did, a plug-in that imports it would be loaded while it was half made."""
    result = python(IMPORTING)
    assert result.returncode == 0, result.stderr


def test_a_plugins_specimens_stock_its_library(site):
    program = "from workbench.runs.specimens import Library\nimport sound\n"
    program += "library = Library(sound.MODEL)\nlibrary.stock()\nprint(library.path('Dune').read_text())"
    assert json.loads(python(program, **site).stdout) == {"grains": 3}


def test_a_plugins_command_is_listed_and_runs(site):
    assert "greet     Say 100% hello." in microcosm("--help", **site).stdout
    assert microcosm("greet", **site).stdout == "hello\n"


def test_asking_for_a_broken_plugins_model_gives_the_cause(site):
    result = microcosm("run", "--model=raises", "--steps=1", **site)
    assert result.returncode == 2
    assert "needs the model 'raises', but the plug-in 'raises' was not loaded: Module" in result.stderr.splitlines()[-1]


STORING = """
import os, workbench
from workbench.runs.journal import Journal
os.chdir({folder!r})
run = workbench.new(model="sound", width=9, height=9).step(5)
run.edit("pour")
run.save("a.microcosm")
workbench.save_replay(run, "a.replay")
run.history.scenario.save("a.toml")
Journal.begin(run.history.scenario).note(run.history, run.tick)
open("plan.toml", "w").write('model = "sound"\\nsteps = 2\\nreplicates = 1\\n[grid]\\npile = [4, 8]')
workbench.sweep("plan.toml", "sweep")
print(run.digest())
"""
RECOVERING = "from workbench.runs.journal import Journal; print(Journal.abandoned()[0].recover().resume().digest())"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_file_whose_model_is_not_installed_says_which_it_needs_and_is_kept(site, tmp_path, monkeypatch, capsys):
    digest = python(STORING.format(folder=str(tmp_path)), **site).stdout
    monkeypatch.chdir(tmp_path)
    before = contents(tmp_path)
    for line in (
        "inspect a.microcosm",
        "run --snapshot-in=a.microcosm --steps=1",
        "replay a.replay",
        "run --scenario=a.toml --steps=1",
        "sweep plan.toml --out=other",
        "sweep sweep/plan.toml --out=sweep",
    ):
        assert main(line.split()) == 2
        assert "'sound': this needs its plug-in, which is not installed" in capsys.readouterr().err, line
    with pytest.raises(MissingModelError, match=r"a\.microcosm: .*'sound'"):
        workbench.load("a.microcosm")
    (journal,) = Journal.abandoned()
    with pytest.raises(MissingModelError, match="'sound'"):
        journal.recover()
    journal.release()
    assert contents(tmp_path) == before
    assert (len(digest), python(RECOVERING, **site).stdout) == (65, digest)
