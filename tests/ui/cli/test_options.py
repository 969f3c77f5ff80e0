"""Every option of every command takes effect or is refused by name. One that has no case here fails the first test."""

import json
import re
import shutil
import sys
from types import SimpleNamespace

import pytest
from workbench.ui.cli import run as run_command
from workbench.ui.cli.main import COMMANDS, main, parser_of

import workbench
from workbench.device.discovery import open_device
from workbench.models.atoms import experiment

SMALL = "[parameters]\nwidth = 16\nheight = 12\ninitial_cells = 20\nbase_enval = 0.05\n"
WORLD_OPTIONS = {
    "--model": "--model=plants",
    "--preset": "--preset=pond",
    "--scenario": "--scenario=other.toml",
    "--snapshot-in": "--snapshot-in=other.microcosm",
    "--seed": "--seed=other",
    "--width": "--width=20",
    "--height": "--height=20",
    "--initial-cells": "--initial-cells=3",
    "--no-predation": "--no-predation",
    "--set": "--set=enval_smoothing=0.5",
    "--device": "--device=abacus",
}
"""A device changes no result, so the sign that it is looked for is that a wrong one is refused."""
STARTS = ["--scenario=small.toml", "--snapshot-in=saved.microcosm"]

# For each command: the command lines to which each option is added, and an example of each option.
CASES = {
    "run": (
        [f"--steps=4 {start} {outputs}" for start in STARTS for outputs in ("", "--snapshot-out=a --csv=b")],
        WORLD_OPTIONS
        | {
            "--steps": "--steps=5",
            "--stats-every": "--stats-every=1",
            "--csv": "--csv=c",
            "--measure": "--measure=late=tick",
            "--json": "--json",
            "--replicates": "--replicates=2",
            "--snapshot-out": "--snapshot-out=d",
            "--checkpoint-every": "--checkpoint-every=1",
            "--check-invariants": "--check-invariants",
            "--check-invariants-every": "--check-invariants-every=1",
        },
    ),
    "bench": (
        [f"--steps=4 {start}" for start in STARTS],
        WORLD_OPTIONS
        | {
            "--steps": "--steps=5",
            "--json": "--json",
            "--profile": "--profile",
            "--phylogeny": "--phylogeny",
            "--peer": "--peer=./no-peer",
        },
    ),
    "record": (
        [f"--steps=10 --out=a.mp4 {start}" for start in STARTS]
        + ["--steps=10 --out=a.png --snapshot-in=saved.microcosm --from=2"],
        WORLD_OPTIONS
        | {
            "--steps": "--steps=20",
            "--every": "--every=5",
            "--out": "--out=b.gif",
            "--from": "--from=3",
            "--size": "--size=32x32",
            "--fps": "--fps=12",
            "--channel": "--channel=mass",
            "--colour": "--colour=energy",
            "--counter": "--counter",
            "--legend": "--legend",
            "--key": "--key",
            "--no-marks": "--no-marks",
            "--no-detail": "--no-detail",
            "--plot": "--plot=births",
        },
    ),
    "film": (
        ["film.toml --out=a.toml"],
        {
            "--out": "--out=b.toml",
            "--run": "--run=other.microcosm",
            "--size": "--size=square",
            "--fps": "--fps=12",
            "--at": "--at=0",
            "--draft": "--draft",
            "--device": "--device=abacus",
        },
    ),
    "inspect": (["saved.microcosm"], {"--json": "--json"}),
    "export": (
        ["saved.microcosm --csv=a", "saved.microcosm --cells=a", "saved.microcosm --energy=a"],
        {f"--{name}": f"--{name}=b.csv" for name in ("csv", "cells", "fields", "replay", "phylogeny", "own")}
        | {f"--{name}": f"--{name}=b.csv" for name in ("molecules", "metabolism", "reactions", "energy")}
        | {f"--{name}": f"--{name}=b.csv" for name in ("food-web", "cross-feeding")}
        | {"--since": "--since=1", "--lineage": "--lineage=1", "--clade": "--clade=1"}
        | {"--device": "--device=abacus"},
    ),
    "replay": (
        ["saved.replay"],
        {"--snapshot-out": "--snapshot-out=a", "--device": "--device=abacus", "--json": "--json", "--run": "--run=0"},
    ),
    "sweep": (
        ["plan.toml --out=a"],
        {"--out": "--out=b", "--scheduler": "--scheduler=", "--device": "--device=abacus"},
    ),
    "plot": (
        ["swept --y=population --out=a.png --dpi=30", "swept --y=population --out=a.svg"],
        {
            "--y": "--y=births",
            "--out": "--out=b.pdf",
            "--view": "--view=means",
            "--by": "--by=none",
            "--width": "--width=100",
            "--height": "--height=100",
            "--dpi": "--dpi=40",
        },
    ),
    "evolve": (
        [
            "--generations=1 --out=a",
            "--generations=1 --out=a --mode=random",
            "--generations=1 --out=a --molecule=Grazer",
            "--generations=1 --out=begun --resume",
        ],
        {
            "--molecule": "--molecule=Maxwell",
            "--rule": "--rule=2",
            "--goal": "--goal=ground",
            "--set": "--set=viscosity=0.2",
            "--specimen": "--specimen=b",
            "--mode": "--mode=programmed",
            "--generations": "--generations=2",
            "--seed": "--seed=other",
            "--no-starter": "--no-starter",
            "--out": "--out=b",
            "--csv": "--csv=b",
            "--best": "--best=b",
            "--json": "--json",
            "--device": "--device=abacus",
        },
    ),
    "devices": ([""], {"--json": "--json"}),
    None: (["small.toml", "saved.microcosm", "saved.replay"], WORLD_OPTIONS | {"--safe-mode": "--safe-mode"}),
}
TRIED_ELSEWHERE = {"--help", "--version", "--force", "--resume", "--verify"}
"""test_outputs.py tries --force with every command, test_verification.py tries --verify, and a line above --resume."""


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    (folder / "small.toml").write_text(SMALL)
    (folder / "other.toml").write_text(f"seed = 7\n{SMALL}")
    (folder / "plan.toml").write_text('scenario = "small.toml"\nsteps = 2\nreplicates = 1')
    plan = {"scenario": str(folder / "small.toml"), "steps": 2, "replicates": 1, "grid": {"dt": [0.01, 0.02]}}
    workbench.sweep(plan, folder / "swept")
    run = workbench.new(folder / "small.toml").step(6)
    run.save(folder / "saved.microcosm")
    workbench.save_replay(run, folder / "saved.replay")
    run.step(1).save(folder / "other.microcosm")
    experiment.Experiment.begin("random", "42").save(folder / "begun")
    (folder / "film.toml").write_text('run = "saved.microcosm"\n[[keys]]\nat = 0\n')
    return folder


@pytest.fixture
def outcome(inputs, tmp_path, monkeypatch, capsys):
    """Runs a command line in a fresh folder, and gives its exit code, its messages, and all else that it did."""
    done = []

    class Recorder:
        def __init__(self, settings):
            self.settings = settings
            done.append(settings)

        def add(self, shot):
            (frame,) = shot.frames
            done.append((frame.tick, frame.tiles.values.tobytes(), frame.cells and frame.cells.values.tobytes()))
            done.append(frame.looks.symbols)

        def close(self):
            pass

    def show_window(begin, device, *, safe_mode, first_model):
        opened = open_device(device)
        session = SimpleNamespace(open=lambda make, *_, **__: done.append(make(opened).digest()))
        begin(SimpleNamespace(session=session, documents=SimpleNamespace(open=done.append)))
        done.append(safe_mode)

    def advance_batch(batch, goal, periods=(), advance=run_command.Batch.advance):
        for _ in advance(batch, goal, periods):
            if batch.tick == goal:
                done.append((batch.tick, bool(batch.tracers), batch.state(0).digest(), list(periods)))
            yield

    monkeypatch.setitem(sys.modules, "workbench.ui.video.recorder", SimpleNamespace(Recorder=Recorder))
    monkeypatch.setitem(sys.modules, "workbench.ui.window.app", SimpleNamespace(show_window=show_window))
    monkeypatch.setattr(run_command.Batch, "advance", advance_batch)
    monkeypatch.setattr(experiment, "TRIAL_STEPS", 0)
    for name, value in (("EGL_PLATFORM", "surfaceless"), ("QT_QPA_PLATFORM", "xcb")):
        monkeypatch.setenv(name, value)

    def call(command, line):
        done.clear()
        folder = shutil.copytree(inputs, tmp_path / str(len(list(tmp_path.iterdir()))))
        monkeypatch.chdir(folder)
        try:
            code = main([*filter(None, [command]), *line.split()])
        except SystemExit as stop:
            code = stop.code
        out, err = capsys.readouterr()
        if command == "bench":
            out = re.sub(r"[0-9.e+-]+", "", out)  # its times differ from run to run
        files = {str(path.relative_to(folder)): contents(path) for path in folder.rglob("*") if path.is_file()}
        return code, err, (out, files, list(done))

    return call


def contents(path):
    data = path.read_bytes()
    return "a saved run" if data.startswith(b"\x89HDF") else data


def test_every_option_has_a_case():
    assert CASES.keys() == {*COMMANDS, "evolve", None}
    for command, (_, examples) in CASES.items():
        flags = set(re.findall(r"^  (?:-h, )?(--[a-z-]+)", parser_of(command).format_help(), re.MULTILINE))
        assert flags - TRIED_ELSEWHERE == examples.keys()


@pytest.mark.parametrize(("command", "line"), [(name, line) for name, (lines, _) in CASES.items() for line in lines])
def test_each_option_takes_effect_or_is_refused_by_name(outcome, command, line):
    plain = outcome(command, line)
    assert (plain[0], outcome(command, line)) == (0, plain)
    for flag, example in CASES[command][1].items():
        code, message, effects = outcome(command, f"{line} {example}")
        if code:
            value = example.partition("=")[2].partition("=")[0]
            names = [flag[2:], flag[2:].replace("-", "_"), *filter(None, [value, flag.partition("--no-")[2]])]
            assert (code, any(name in message.splitlines()[-1] for name in names)) == (2, True), (example, message)
        else:
            assert (message, effects) != plain[1:], f"{example} was dropped"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("run --steps=1 --seed=a --seed=b", "--seed is given twice"),
        ("run --steps=10.000", "no separator of thousands"),
        ("evolve --seed=", "--seed is blank"),
        ("record --steps=1 --out=a.mp4 --channel=", "--channel is blank"),
        ("record --steps=1 --out=a.png --fps=10", "--fps is for videos"),
        ("bench --steps=1 --model=atoms --phylogeny", "--phylogeny: this model has no family tree"),
        ("bench --steps=1 --model=plants --peer=./no-peer", "cannot run the model plants"),
        ("export saved.microcosm --csv=a.csv --own=a.js", "--own: the model microcosm has no"),
        ("sweep plan.toml --out=a --device=abacus --force", "abacus"),
    ],
)
def test_options_that_cannot_take_effect_are_refused_before_anything_is_written(outcome, line, words):
    untouched = outcome("inspect", "saved.microcosm")[2][1]
    code, message, (_, files, _) = outcome(None, line)
    assert (code, words in message, files) == (2, True, untouched)


def test_a_resumed_experiment_takes_only_the_options_that_it_began_with(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(experiment, "TRIAL_STEPS", 0)
    line = ["evolve", "--mode=random", "--no-starter", f"--out={tmp_path}/a.json"]
    assert main([*line, "--generations=2"]) == main([*line, "--generations=3", "--resume"]) == 0
    assert main([*line, "--generations=1", "--resume"]) == 2
    assert "has had 3 already" in capsys.readouterr().err


def test_a_new_seed_and_parameters_apply_at_the_tick_that_a_recording_starts_from(outcome, inputs):
    changes = "--from=2 --seed=other --set=anabolase_rate=0"
    *_, (_, _, done) = outcome("record", f"--snapshot-in=saved.microcosm {changes} --steps=10 --out=a.mp4")
    steps = [entry for entry in done if isinstance(entry, tuple) and isinstance(entry[1], bool)]
    run = workbench.new(inputs / "small.toml").step(2)
    run.set(anabolase_rate=0)
    run.reseed("other")
    assert steps[-1][2] == run.step(10).digest()


def test_a_value_that_the_world_has_already_holds_against_a_later_edit(outcome, inputs, tmp_path_factory):
    run = workbench.new(inputs / "small.toml").step(5)
    run.set(predation=False)
    run.step(5).save(saved := tmp_path_factory.mktemp("saved") / "a.microcosm")
    _, message, _ = outcome("record", f"--snapshot-in={saved} --from=2 --set=predation=true --steps=10 --out=a.mp4")
    assert "from tick 2, without the run's 1 later edit" in message


def test_a_parameter_for_a_saved_run_is_refused_if_its_scenario_will_override_it(tmp_path, capsys):
    (tmp_path / "a.toml").write_text(f'{SMALL}[[edits]]\ntick = 9\nkind = "set_parameters"\nenval_smoothing = 0')
    line = ["run", f"--snapshot-in={tmp_path}/a.microcosm", "--steps=1", "--set=enval_smoothing=0.5", "--json"]
    workbench.new(tmp_path / "a.toml").step(8).save(tmp_path / "a.microcosm")
    assert main(line) == 2
    assert "enval_smoothing cannot be given" in capsys.readouterr().err
    workbench.new(tmp_path / "a.toml").step(9).save(tmp_path / "a.microcosm")
    assert main(line) == 0
    assert json.loads(capsys.readouterr().out)["tick"] == 10
