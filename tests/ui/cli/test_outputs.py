"""A command claims all its outputs before it starts."""

import os
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import pytest
from support.worlds import BUSY_FLAGS, COMMAND, busy, microcosm
from workbench.ui.cli.main import COMMANDS, main, parser_of
from workbench.ui.video.background import BackgroundRecorder
from workbench.ui.video.settings import VideoSettings

import workbench
from workbench import InputError, OutputError
from workbench.outputs import Output, claiming

RUN = ["run", *BUSY_FLAGS, "--steps=1"]
WRITERS = [
    *(f"run --width=8 --height=8 --steps=1 --{flag}=out.csv" for flag in ("csv", "snapshot-out")),
    *(f"export in.microcosm --{flag}=out.csv" for flag in ("csv", "cells", "fields", "replay", "phylogeny")),
    "export rule.microcosm --own=out.csv",
    "replay in.replay --snapshot-out=out.csv",
    *(f"evolve --generations=1 --{flag}=out.csv" for flag in ("out", "csv", "best")),
    "record --width=8 --height=8 --steps=0 --out=out.gif",
    "film in.toml --out=out.toml",
    "plot swept --y=population --out=out.svg",
]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def files():
    return {path: path.read_bytes() for path in Path().rglob("[!.]*") if path.is_file()}


@pytest.fixture
def refusal(capsys):
    """Runs a command that must be refused with nothing changed, and returns its message."""

    def call(*arguments):
        before = files()
        assert main(list(arguments)) == 2
        output = capsys.readouterr()
        assert (output.out, len(output.err.splitlines()), files()) == ("", 1, before)
        return output.err

    return call


def test_every_command_that_writes_is_tried():
    forced = {name for name in (*COMMANDS, "evolve") if "--force" in parser_of(name).format_help()}
    assert forced == {line.split()[0] for line in WRITERS} | {"sweep"}


@pytest.mark.parametrize("line", WRITERS)
def test_an_output_that_exists_needs_force_and_one_that_is_claimed_is_refused(line, refusal, monkeypatch):
    monkeypatch.setattr("workbench.outputs._LONGEST_PAUSE_SECONDS", 0)
    monkeypatch.setattr("workbench.models.atoms.experiment.TRIAL_STEPS", 0)
    busy().save("in.microcosm")
    workbench.save_replay(busy(), "in.replay")
    workbench.new(model="pair-rules", preset="contact", width=8, height=8).save("rule.microcosm")
    Path("in.toml").write_text('run = "in.microcosm"\n[[keys]]\nat = 0\n')
    if line.startswith("plot"):
        workbench.sweep({"steps": 1, "replicates": 1, "parameters": {"width": 8, "height": 8}}, "swept")
    (output := Path(line.rpartition("=")[2])).write_text("precious")
    os.link(output, "twin")
    assert "give --force" in refusal(*line.split())
    with claiming([output], force=True):
        assert "being written by another job" in refusal(*line.split(), "--force")
    forced = [*line.split(), "--force"]
    assert (microcosm(*forced).returncode if line.startswith("record") else main(forced)) == 0
    assert (output.read_bytes() != b"precious", Path("twin").read_text()) == (True, "precious")
    assert not list(Path().glob(".*"))


def test_the_windows_recorder_keeps_its_claim_until_it_is_closed(refusal):
    with closing(BackgroundRecorder(VideoSettings(Path("a.png"), (16, 16)))):
        assert "another job" in refusal("record", "--steps=0", "--out=a.png", "--force")
    assert not list(Path().iterdir())


def test_a_sweeps_files_are_claimed(refusal):
    Path("plan.toml").write_text("steps = 1\nreplicates = 1\n[parameters]\nwidth = 8\nheight = 8")
    Path("out").mkdir()
    with claiming(["out/results.csv"]):
        assert "another job" in refusal("sweep", "plan.toml", "--out=out")


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_a_link_to_an_input_or_to_another_output_is_the_same_file(link, refusal):
    busy().save("a.microcosm")
    link("a.microcosm", "b")
    resume = ["run", "--snapshot-in=a.microcosm", "--steps=1", "--force"]
    assert "the same file as a.microcosm" in refusal(*resume, "--csv=b")
    assert "two different things" in refusal(*RUN, "--force", "--csv=b", "--snapshot-out=a.microcosm")
    assert "two different things" in refusal("export", "a.microcosm", "--cells=b", "--force")


def test_the_snapshots_of_later_replicates_are_claimed_too(refusal):
    busy().save("a-r3.microcosm")
    replicates = ["--replicates=3", "--snapshot-out=a.microcosm"]
    assert "a-r3.microcosm exists" in refusal(*RUN, *replicates)
    assert "two different" in refusal("run", "--steps=1", "--snapshot-in=a-r3.microcosm", *replicates, "--force")
    assert "two different" in refusal(*RUN, *replicates, "--csv=a-r2.microcosm", "--force")


def test_frames_are_found_across_gaps_and_all_replaced(refusal):
    for name in ("a-000001.png", "a-000007.png", "a-1.png", "a-b-000000.png"):
        Path(name).write_text("old")
    line = ["record", *BUSY_FLAGS, "--steps=0", "--size=19x16", "--out=a.png"]
    assert "a-000001.png exists" in refusal(*line)
    assert microcosm(*line, "--force").returncode == 0
    assert sorted(map(str, files())) == ["a-000000.png", "a-1.png", "a-b-000000.png"]


@pytest.mark.parametrize("first", [Output("a.png", numbered=True), "a-000009.png"])
def test_a_sequence_and_one_of_its_frames_exclude_each_other(first):
    second = Output("a.png", numbered=True) if isinstance(first, str) else "a-000009.png"
    with claiming([first]), pytest.raises(InputError, match="another job"), claiming([second]):
        pass
    with claiming([first]), claiming([Output("b.png", numbered=True), "a.png"]):
        assert len(list(Path().glob(".*.names"))) == 2


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("~no-such-user/x.csv", "folder is missing"),
        ("loop", "symbolic links"),
        ("loop/x.csv", "symbolic links"),
        ("x" * 300, "too long"),
        (".", "is a folder"),
        ("dangling", "folder is missing"),
    ],
)
def test_a_path_that_leads_nowhere_gets_a_message(path, words, refusal):
    Path("loop").symlink_to("loop")
    Path("dangling").symlink_to("nowhere/x")
    assert words in refusal(*RUN, f"--csv={path}")
    assert words in refusal(*RUN, f"--snapshot-out={path}", "--replicates=2")
    for flag in ("--scenario", "--snapshot-in"):
        refusal("run", "--steps=1", f"{flag}={path}")
    with pytest.raises((InputError, OutputError), match="cannot write"):
        busy().save(path)


def test_a_snapshot_cannot_go_to_a_device_but_a_csv_can(refusal):
    assert "not an ordinary file" in refusal(*RUN, f"--snapshot-out={os.devnull}")
    assert main([*RUN, f"--csv={os.devnull}"]) == 0


@pytest.mark.parametrize(("locked", "mode"), [("folder", 0o555), ("folder/a.microcosm", 0o444)])
def test_a_read_only_place_is_refused_before_the_first_tick(locked, mode):
    Path("folder").mkdir()
    busy().save("folder/a.microcosm")
    Path(locked).chmod(mode)
    # Root may write anywhere, unless it gives up that right.
    prefix = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    result = microcosm("run", "--steps=2000000000", "--snapshot-out=folder/a.microcosm", "--force", prefix=prefix)
    assert (result.returncode, "read-only" in result.stderr) == (2, True)


def test_a_claim_holds_against_another_process_until_its_own_is_killed(refusal):
    holder = "from workbench.outputs import claiming\nwith claiming(['a.microcosm']): print(flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", holder], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        assert "another job" in refusal(*RUN, "--snapshot-out=a.microcosm", "--force")
        process.kill()
    assert main([*RUN, "--snapshot-out=a.microcosm"]) == 0
    assert [path.name for path in Path().iterdir()] == ["a.microcosm"]


def test_of_two_runs_at_once_one_is_refused_and_the_other_is_kept():
    lines = {seed: [*COMMAND, *RUN, f"--seed={seed}", "--snapshot-out=a.microcosm"] for seed in "ab"}
    processes = {seed: subprocess.Popen(line, stdout=subprocess.DEVNULL) for seed, line in lines.items()}
    codes = {process.wait(): seed for seed, process in processes.items()}
    assert (codes.keys(), workbench.load("a.microcosm").seed) == ({0, 2}, codes[0])


def test_jobs_that_start_at_the_same_instant_never_share_an_output():
    start, end, holders = threading.Barrier(4), threading.Barrier(4), []

    def job():
        start.wait()
        try:
            with claiming(["a"]):
                holders.append(1)
                end.wait()
        except InputError:
            end.wait()

    threads = [threading.Thread(target=job) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert holders == [1]


def test_the_result_is_printed_even_if_the_snapshot_cannot_be_saved(monkeypatch, capsys):
    def fail(path, _):
        raise OutputError(f"cannot write {path}: No space left on device")

    monkeypatch.setattr("workbench.ui.cli.run.write_run", fail)
    assert main([*RUN, "--snapshot-out=a.microcosm"]) == 1
    assert busy().step(1).digest() in capsys.readouterr().out
