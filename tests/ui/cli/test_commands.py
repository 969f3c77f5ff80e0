import json
import os
import pty
import signal
import subprocess
import termios
import time

import numpy as np
import pytest
from support.worlds import BUSY_FLAGS, COMMAND, busy, microcosm, python, read_csv
from workbench.ui.cli import run as run_command
from workbench.ui.cli.main import main

import workbench
from workbench.models.microcosm.layout import TICK_KERNELS

RUN = ["run", *BUSY_FLAGS]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cli(capsys):
    """Runs a command that must succeed, and returns its output."""

    def call(*arguments):
        assert main(list(arguments)) == 0
        return capsys.readouterr().out

    return call


def assert_one_message(stderr, *words):
    assert len(stderr.splitlines()) == 1
    assert stderr.startswith("microcosm: ")
    assert all(word in stderr for word in words)


def test_the_csv_has_a_row_for_each_seed_and_sampled_tick(cli, tmp_path):
    cli(*RUN, "--steps=25", "--stats-every=10", "--replicates=2", "--csv=a.csv")
    rows = read_csv(tmp_path / "a.csv")
    assert [(row["seed"], row["tick"]) for row in rows] == [
        (s, t) for t in ("0", "10", "20", "25") for s in ("42", "42-r2")
    ]
    assert list(rows[0])[:2] == ["seed", "tick"]
    assert {name: float(text) for name, text in list(rows[-2].items())[2:]} == busy().step(25).statistics()


def test_replicates_beyond_one_batch(cli, monkeypatch):
    together = cli(*RUN, "--steps=9", "--replicates=5")
    monkeypatch.setattr(run_command, "BATCH_TILES", 500)
    assert cli(*RUN, "--steps=9", "--replicates=5") == together


def test_a_mean_over_no_cells_is_blank(cli, tmp_path):
    cli("run", "--width=8", "--height=8", "--initial-cells=0", "--steps=0", "--csv=a.csv")
    (row,) = read_csv(tmp_path / "a.csv")
    assert (row["population"], row["mean_energy"]) == ("0", "")


@pytest.mark.parametrize(("seed", "written"), [("=1+1", "'=1+1"), ("@a", "'@a"), ("-5", "-5"), ('a,"b" é', 'a,"b" é')])
def test_a_seed_stays_text_in_the_csv_and_repeats_its_run(cli, tmp_path, seed, written):
    first = cli(*RUN, "--steps=5", f"--seed={seed}", "--csv=a.csv")
    assert read_csv(tmp_path / "a.csv")[0]["seed"] == written
    assert cli(*RUN, "--steps=5", f"--seed={written}") == first


def test_steps_count_from_where_a_snapshot_stands(cli, tmp_path):
    cli(*RUN, "--steps=15", "--stats-every=10", "--snapshot-out=a.microcosm")
    cli(
        "run",
        "--snapshot-in=a.microcosm",
        "--steps=10",
        "--stats-every=10",
        "--snapshot-out=a.microcosm",
        "--force",
        "--csv=a.csv",
    )
    described, straight = json.loads(cli("inspect", "a.microcosm", "--json")), busy().step(25)
    assert (described["model"], described["tick"], described["digest"]) == ("microcosm", 25, straight.digest())
    assert described["statistics"] == straight.statistics()
    assert [row["tick"] for row in read_csv(tmp_path / "a.csv")] == ["15", "20", "25"]
    assert straight.digest() in cli("inspect", "a.microcosm")


def test_replicates_of_a_saved_world_differ_through_a_logged_reseed(cli):
    cli(*RUN, "--steps=10", "--snapshot-out=a.microcosm")
    resume = ["run", "--snapshot-in=a.microcosm", "--steps=10", "--no-predation", "--json"]
    lines = cli(*resume, "--replicates=3", "--snapshot-out=b.microcosm").splitlines()
    assert len({json.loads(line)["statistics"]["enval_std"] for line in lines}) == 3
    assert cli(*resume, "--seed=42-r3").strip() == lines[2]
    assert json.loads(cli("inspect", "b-r3.microcosm", "--json"))["edits"] == [
        {"tick": 10, "kind": "set_parameters", "predation": False},
        {"tick": 10, "kind": "reseed", "seed": "42-r3"},
    ]


def test_export(cli, tmp_path):
    cli(*RUN, "--steps=20", "--stats-every=10", "--snapshot-out=a.microcosm", "--csv=live.csv")
    cli("export", "a.microcosm", "--csv=s.csv", "--cells=c.csv", "--fields=f.npz")
    run = busy().step(20)
    assert read_csv(tmp_path / "s.csv") == read_csv(tmp_path / "live.csv")
    assert [float(row["energy"]) for row in read_csv(tmp_path / "c.csv")] == run.cells()["energy"].tolist()
    assert (np.load(tmp_path / "f.npz")["mass"] == run.channel("mass")).all()


def test_bench(cli):
    result = json.loads(cli("bench", *BUSY_FLAGS, "--steps=30", "--json", "--profile"))
    assert result["cell_steps"] == busy().step(30).statistics()["cell_steps"]
    assert result["kernel_seconds"].keys() >= set(TICK_KERNELS)
    assert 0 < sum(result["kernel_seconds"].values()) < result["seconds"]


def test_bench_beside_a_peer(cli, tmp_path, capsys):
    (peer := tmp_path / "a peer").write_text("""#!/usr/bin/env python3
import os, sys, time
open("calls", "a").write(f"{len(os.sched_getaffinity(0))} {sys.argv[1:]}\\n")
ballast = b"x" * 200_000_000; time.sleep(0.2)
print("tick=0 enval_avg=-0.25\\nbench elapsed_sec=12.5 final_cells=3 actual_cell_steps=77")
""")
    peer.chmod(0o755)
    job = ["bench", "--width=20", "--seed=a; b", "--steps=30", f"--peer={peer}", "--json"]
    result = json.loads(cli(*job))
    assert (result["base_enval"], result["peer"]["cell_steps"], result["speedup"]) == (
        -0.25,
        77,
        12.5 / result["seconds"],
    )
    assert result["peer"]["peak_bytes"] > 200_000_000
    flags = ["bench", "--seed", "a; b", "--width", "20", "--height", "240", "--initial-cells", "32", "--steps", "30"]
    assert (tmp_path / "calls").read_text().splitlines()[-1] == f"1 {flags}"
    for unequal in ("base_enval=0.5", "dt=0.5"):
        assert main([*job, f"--set={unequal}"]) == 2
        assert_one_message(capsys.readouterr().err, "the peer")


def test_devices(cli):
    assert [row["status"] for row in json.loads(cli("devices", "--json"))].count("default") == 1
    assert "Portable Computing Language" in cli("devices")


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--set mutaton_rate=0.1", "did you mean mutation_rate"),
        ("--set mutation_rate=2", "from 0 to 1"),
        ("--set base_enval=nan", "base_enval must be a number"),
        ("--set base_enval=-inf", "base_enval must be a number"),
        ("--set base_enval=0,5", "not '0,5'"),
        ("--set base_enval=1e-9", "would round to 0"),
        ("--set maintenance_cost_per_sec=1e-5", "would round to 0"),
        ("--set predation=maybe", "true or false"),
        ("--set dt", "NAME=VALUE"),
        ("--set repro_threshold_min=9", "above repro_threshold_max"),
        ("--set enval_energy_fraction=0.9", "more than 1"),
        ("--width 7", "from 8 to 4096"),
        ("--height 4097", "from 8 to 4096"),
        ("--width 8.5", "whole number"),
        ("--width 9 --set width=10", "set twice"),
        ("--width 8 --height 8 --initial-cells 65", "64 tiles"),
        ("--model plankton", "unknown model"),
        ("--preset livly", "did you mean lively"),
        ("--device abacus", "no OpenCL device matches"),
        ("--scenario missing.toml", "No such file"),
        ("--snapshot-in old.txt", "not a Microcosm Workbench run"),
        ("--snapshot-in cut.microcosm", "cut off"),
        ("--snapshot-in .", "Is a directory"),
        ("--snapshot-in good.microcosm --width 30", "cannot change during a run"),
        ("--snapshot-in good.microcosm --csv good.microcosm --force", "two different things"),
        ("--csv old.txt", "--force"),
        ("--snapshot-out old.txt", "--force"),
        ("--csv old.txt --force --width 1", "from 8"),
        ("--csv a --snapshot-out a", "two different things"),
        ("--snapshot-out nowhere/a.microcosm", "folder is missing"),
        ("--checkpoint-every 5", "needs --snapshot-out"),
    ],
)
def test_bad_input_gets_one_message_and_exit_code_2_and_nothing_is_lost(flags, words, tmp_path, capsys):
    (tmp_path / "old.txt").write_text("precious")
    busy().save("good.microcosm")
    (tmp_path / "cut.microcosm").write_bytes((tmp_path / "good.microcosm").read_bytes()[:5000])
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert main(["run", "--steps=1", *flags.split()]) == 2
    output = capsys.readouterr()
    assert_one_message(output.err, words)
    assert (output.out, {path: path.read_bytes() for path in tmp_path.iterdir()}) == ("", before)


def test_a_misspelt_command(capsys):
    assert main(["rnu"]) == 2
    assert_one_message(capsys.readouterr().err, "did you mean run")


@pytest.mark.parametrize("command", [["devices"], ["run", "--steps=1"]])
def test_no_opencl_device(command, tmp_path):
    # pyopencl's loader also looks beside itself, where its wheel holds no driver.
    result = microcosm(*command, OCL_ICD_VENDORS=str(tmp_path))
    assert result.returncode == 1
    assert_one_message(result.stderr, "no OpenCL device", "pocl-opencl-icd")


def test_a_world_too_big_for_the_device():
    result = microcosm("run", "--steps=1", "--width=4096", "--height=4096", POCL_MEMORY_LIMIT="1")
    assert result.returncode == 1
    assert_one_message(result.stderr, "4096 × 4096", "too big", "MiB")


def test_a_full_disk_under_the_csv_still_lets_the_snapshot_be_written(capsys):
    assert main([*RUN, "--steps=5", "--csv=/dev/full", "--snapshot-out=a.microcosm"]) == 1
    assert_one_message(capsys.readouterr().err, "/dev/full", "No space left")
    assert workbench.load("a.microcosm").tick == 0


def test_a_disk_that_fills_leaves_whole_rows_and_the_old_snapshot(tmp_path):
    busy().save("a.microcosm")
    before = (tmp_path / "a.microcosm").read_bytes()
    # The limit starts after a first run, since compiling kernels writes files too.
    program = f"""
import resource, sys
from workbench.ui.cli.main import main
main({[*RUN, "--steps=1", "--snapshot-out=warm.microcosm"]})
resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
sys.exit(main({[*RUN, "--steps=500", "--stats-every=1", "--csv=a.csv", "--snapshot-out=a.microcosm", "--force"]}))
"""
    result = python(program)
    assert result.returncode == 1
    assert_one_message(result.stderr, "cannot write a.csv")
    rows = read_csv(tmp_path / "a.csv")
    assert (len(rows) > 10, rows[-1]["saturations"], (tmp_path / "a.csv").read_text()[-1]) == (True, "0", "\n")
    assert (tmp_path / "a.microcosm").read_bytes() == before
    assert {path.name for path in tmp_path.iterdir()} == {"a.csv", "a.microcosm", "warm.microcosm"}


def test_a_full_disk_under_stdout():
    result = microcosm(*RUN, "--steps=1", prefix=["sh", "-c", '"$@" > /dev/full', "sh"])
    assert result.returncode == 1
    assert_one_message(result.stderr, "No space left")


def start_long_run(tmp_path, *flags):
    arguments = [*RUN, "--steps=100000000", "--csv=a.csv", "--snapshot-out=a.microcosm", *flags]
    process = subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    deadline = time.monotonic() + 120
    while not (tmp_path / "a.csv").exists() or len(read_csv(tmp_path / "a.csv")) < 4:
        assert process.poll() is None
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return process


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_keeps_the_csv_and_writes_the_snapshot(number, tmp_path):
    with start_long_run(tmp_path) as process:
        process.send_signal(number)
        assert process.wait(60) == 1
        run = workbench.load("a.microcosm")
        assert_one_message(process.stderr.read(), number.name, f"tick {run.tick}")
    assert read_csv(tmp_path / "a.csv")[-1]["tick"] == str(run.tick)
    assert run.digest() == busy().step(run.tick).digest()


def test_after_a_kill_amid_checkpoints_the_last_good_one_opens(tmp_path):
    with start_long_run(tmp_path, "--checkpoint-every=25") as process:
        process.kill()
    run = workbench.load("a.microcosm")
    assert (run.tick >= 275, run.tick % 25, run.digest()) == (True, 0, busy().step(run.tick).digest())


def test_a_terminal_shows_a_progress_bar_and_stdout_stays_clean():
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    result = subprocess.run([*COMMAND, *RUN, "--steps=50", "--json"], stdout=subprocess.PIPE, stderr=theirs, check=True)
    assert b"/50 [" in os.read(ours, 10_000)
    assert json.loads(result.stdout)["tick"] == 50
    os.close(ours)
    os.close(theirs)


def test_replicates_of_a_run_saved_in_its_past_all_leave_its_later_edits_behind(capsys):
    run = busy().step(20)
    run.edit("kill")
    run.step(5).seek(10).save("past.microcosm")
    assert main(["run", "--snapshot-in=past.microcosm", "--steps=20", "--replicates=2", "--json"]) == 0
    output = capsys.readouterr()
    assert [json.loads(line)["statistics"]["population"] > 0 for line in output.out.splitlines()] == [True, True]
    assert_one_message(output.err, "without its 1 later edit")
