"""A device that does not give a model's known results is passed over. The faults are planted in real kernels."""

import json
import shutil
import subprocess
import time
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
from distributed import LocalCluster
from support.faulty_driver import TWO_DEVICES, builders, with_fault
from support.lively import contract_of
from support.plugins import add_plugin
from support.worlds import COMMAND, microcosm
from workbench.ui.cli import devices as devices_command
from workbench.ui.cli.main import main

import workbench
from workbench.device.discovery import open_device
from workbench.folders import user_folder
from workbench.models.registry import BUILT_IN
from workbench.runs.verification import verdicts
from workbench.runs.verification.trials import trials_of

JOB = ["run", "--model=pair-rules", "--width=16", "--height=16", "--steps=40", "--replicates=2", "--json"]
FAULTS = {
    "wrong digest": "as it gave a wrong digest for 1 of the 4 worlds of the trial story.",
    "wrong statistic": "as it gave a wrong value of ",
    "build error": "as the kernels do not compile on ",
    "crash": "as it crashed in a trial (",
    "hang": "as it did not finish a trial within 4 seconds.",
}


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    """What the job prints on the sound device, and the home that holds its verdict."""
    home = tmp_path_factory.mktemp("home")
    result = microcosm(*JOB, "--device=1", MICROCOSM_HOME=str(home), **TWO_DEVICES)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout, home


@pytest.fixture
def right_output(sound):
    output, home = sound
    shutil.copytree(home, user_folder(), dirs_exist_ok=True)
    return output


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_device_is_passed_over_with_a_message_and_the_next_gives_the_result(fault, right_output, tmp_path):
    result = microcosm(*JOB, **with_fault(fault, tmp_path))
    assert (result.returncode, result.stdout) == (0, right_output)
    (message,) = result.stderr.splitlines()
    assert message.startswith("microcosm: device 0, ")
    assert f"was passed over, {FAULTS[fault]}" in message
    assert "runs on device 1, " in message
    log = tmp_path / "builds"
    assert not any(map(psutil.pid_exists, builders(tmp_path) if log.exists() else []))


@pytest.mark.slow
def test_a_verdict_is_remembered_and_a_named_device_is_tried_again_but_never_replaced(right_output, tmp_path):
    faulty = with_fault("wrong digest", tmp_path)
    first, later = microcosm(*JOB, **faulty), microcosm(*JOB, **faulty)
    assert (later.stdout, later.stderr, len(builders(tmp_path))) == (right_output, first.stderr, 1)

    named = microcosm(*JOB, "--device=0", **faulty)
    assert (named.returncode, named.stdout, len(builders(tmp_path))) == (1, "", 2)
    assert "the model pair-rules cannot run on device 0, " in named.stderr

    mended = microcosm(*JOB, "--device=0", **with_fault("none", tmp_path))
    assert (mended.stdout, mended.stderr) == (right_output, "")


@pytest.mark.slow
def test_a_clusters_worker_passes_over_a_faulty_device_and_says_so(right_output, tmp_path, caplog, monkeypatch):
    plan = {"model": "pair-rules", "steps": 40, "replicates": 2, "parameters": {"width": 16, "height": 16}}
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    for name, value in with_fault("wrong digest", tmp_path).items():
        monkeypatch.setenv(name, value)
    with LocalCluster(n_workers=1, threads_per_worker=1, **options) as cluster:
        table = workbench.sweep(plan, tmp_path / "sweep", scheduler=cluster.scheduler_address)
    assert list(table["digest"]) == [json.loads(line)["digest"] for line in right_output.splitlines()]
    (notice,) = (record.getMessage() for record in caplog.records if record.name == "workbench.devices")
    assert notice.startswith("on the worker tcp://127.0.0.1:")
    assert "was passed over, as it gave a wrong digest" in notice


@pytest.mark.slow
def test_a_hung_trial_ends_when_the_program_is_killed(tmp_path, monkeypatch):
    for name, value in with_fault("hang", tmp_path).items():
        monkeypatch.setenv(name, value)
    with subprocess.Popen([*COMMAND, *JOB]) as program:
        while not (tmp_path / "builds").exists() and program.poll() is None:
            time.sleep(0.05)
        (examiner,) = psutil.Process(program.pid).children()
        program.kill()
    examiner.wait(60)


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_golden_digest_is_among_a_models_trials(name):
    model = BUILT_IN[name]
    golden = contract_of(name).digests[model.rules_version]
    assert golden in [trial.known.digests[0] for trial in trials_of(model)]


def test_another_driver_release_or_kernel_needs_a_new_verdict(tmp_path, monkeypatch):
    device, model = open_device().handle, BUILT_IN["pair-rules"]
    monkeypatch.setattr(verdicts, "_found_here", {})
    verdicts._store(device, model, verdicts.Verdict())
    verdicts._found_here.clear()
    assert verdicts.known_verdict(device, replace(model)) == verdicts.Verdict()

    kernels = shutil.copytree(model.home.kernels, tmp_path / "kernels")
    (kernels / "sweep.cl").write_text("// Changed.")
    assert verdicts.known_verdict(device, replace(model, home=replace(model.home, kernels=kernels))) is None
    with monkeypatch.context() as patch:
        patch.setattr(verdicts, "version", lambda _: "99")
        assert verdicts.known_verdict(device, replace(model)) is None
    with monkeypatch.context() as patch:
        identity = verdicts.identity_of(device)
        patch.setattr(verdicts, "identity_of", lambda _: identity | {"driver": "99"})
        assert verdicts.known_verdict(device, model) is None

    (stored,) = user_folder("verdicts").iterdir()
    stored.write_text('{"probl')
    assert verdicts.known_verdict(device, model) is None


def test_the_report_gives_each_models_verdict_and_speed_and_names_no_user(monkeypatch, capsys):
    monkeypatch.setattr(devices_command, "MODELS", {"atoms": BUILT_IN["atoms"]})
    assert main(["devices", "--verify", "--json"]) == 0
    text = capsys.readouterr().out
    (device,) = (row for row in json.loads(text)["devices"] if row["name"] == open_device().name)
    result = device["models"]["atoms"]
    assert (result["passes"], result["trials_passed"]) == (True, len(trials_of(BUILT_IN["atoms"])))
    assert result["speed"]["ticks_per_second"] > 0
    assert device["driver"] == open_device().handle.driver_version
    assert str(Path.home()) not in text


@pytest.mark.slow
def test_verifying_tries_every_model_on_every_device_and_the_list_then_shows_the_failure(tmp_path):
    faulty = with_fault("wrong digest", tmp_path)
    result = microcosm("devices", "--verify", **faulty)
    verdict_lines = [line.split()[:2] for line in result.stdout.splitlines() if line.startswith(" ")]
    on_first = [[name, "FAILS:" if name == "pair-rules" else "passes;"] for name in BUILT_IN]
    assert (result.returncode, verdict_lines) == (0, on_first + [[name, "passes;"] for name in BUILT_IN])
    assert "failed the trials of pair-rules" in microcosm("devices", **faulty).stdout.splitlines()[0]


@pytest.mark.slow
def test_a_plugin_is_verified_by_the_trials_that_it_brings(tmp_path):
    record = add_plugin(tmp_path, "dunes") / "trials" / "rain.json"
    job = ["run", "--model=dunes", "--steps=1"]
    record.write_text(json.dumps(json.loads(record.read_text()) | {"digests": ["0" * 16]}))
    result = microcosm(*job, PYTHONPATH=str(tmp_path), MICROCOSM_TRIALS="on")
    assert result.returncode == 1
    assert "a wrong digest for 1 of the 1 worlds of the trial rain" in result.stderr


@pytest.mark.slow
def test_under_a_read_only_home_the_verdict_and_the_drivers_caches_are_kept_in_a_temporary_folder(tmp_path):
    (tmp_path / "home").touch()  # Not even root can write below a file.
    (tmp_path / "temporary").mkdir()
    folders = {name: str(tmp_path / "home" / name) for name in ("HOME", "MICROCOSM_HOME", "XDG_CACHE_HOME")}
    machine = with_fault("none", tmp_path) | folders | {"TMPDIR": str(tmp_path / "temporary")}
    results = [microcosm(*JOB, **machine) for _ in range(2)]
    assert [(result.returncode, result.stderr) for result in results] == [(0, "")] * 2
    assert len(builders(tmp_path)) == 3, "two launches and one trial"


def test_a_module_in_the_current_folder_is_not_run_by_the_trial(tmp_path, monkeypatch):
    (tmp_path / "numpy.py").write_text("raise SystemExit(9)")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", [place for place in verdicts.sys.path if place])
    assert verdicts.examine(open_device().handle, None).problem == ""


def test_a_trial_that_cannot_start_is_no_lasting_verdict(monkeypatch):
    monkeypatch.setenv("MICROCOSM_TRIALS", "on")
    monkeypatch.setattr(verdicts, "_found_here", {})
    monkeypatch.setattr("sys.executable", str(user_folder("no python")))
    with pytest.raises(workbench.DeviceError, match="did not start"):
        workbench.new(width=8, height=8)
    assert not user_folder("verdicts").exists()
