"""Tries an installed `microcosm` command: `smoke_test.py COMMAND [--no-device]`."""

import argparse
import csv
import json
import subprocess
import tempfile
from importlib.metadata import version
from itertools import pairwise
from pathlib import Path

import av

WORLD = ["--preset=pond", "--seed=smoke"]
DIGEST = "0245cbbdd531dcaeb692b33fdd34934970bcf5a524ea8a1350c9ee5214efd2e3"
"""After 300 ticks, on every system and device. A test in the suite keeps it up to date."""
OTHER_WORLDS = {
    ("plants", "meadow"): "e7943f5b7f56cd45",
    ("pair-rules", "war"): "fc0147c00387b807",
    ("morphogenesis", "spots"): "068f5cfab0ca2024",
    ("atoms", "maxwell"): "302a73f4cd123e0b",
}
"""How each digest begins after 50 ticks."""
MODELS = [path.stem for path in (Path(__file__).parents[2] / "docs" / "reference").glob("*.md")]
"""Every built-in model, as each has a reference page."""
PLAN = 'preset = "pond"\nseed = "smoke"\nsteps = 300\nreplicates = 2\n[grid]\nmutation_rate = [0.06, 0.5]\n'
FILM = """
run = "café run.microcosm"
size = "480x270"
fps = 2
smooth = false

[[keys]]
at = 0
tick = 100
caption = "Un étang"
overlays = ["counter", "legend", { kind = "plot", of = "population" }, "muller"]

[[keys]]
at = 2
tick = 300
camera = { tiles_across = 30 }
"""
FILM_FRAMES = 5


def check_film(path: Path) -> None:
    """Each of its frames shows something, and something new."""
    with av.open(str(path)) as container:
        frames = [frame.to_ndarray(format="rgb24").astype(int) for frame in container.decode(video=0)]
    assert [frame.shape for frame in frames] == [(270, 480, 3)] * FILM_FRAMES
    assert all(frame.std() > 10 for frame in frames)
    assert all(abs(later - earlier).mean() > 1 for earlier, later in pairwise(frames))


def smoke_test(command: list[str], folder: Path, *, device: bool = True) -> None:
    """`folder` is where the command writes. It is given names only."""

    def call(*arguments: str) -> str:
        return subprocess.run([*command, *arguments], cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout

    assert call("--version").strip() == version("microcosm-workbench")
    offered = "".join(call("--help").partition("one of:")[2].partition("--preset")[0].split())
    assert sorted(offered.split(",")) == sorted(MODELS)
    assert "--generations" in call("evolve", "--help")
    if not device:
        return
    print(call("devices"), end="")
    call("run", *WORLD, "--steps=300", "--check-invariants", "--snapshot-out=café run.microcosm")
    assert json.loads(call("inspect", "café run.microcosm", "--json"))["digest"] == DIGEST
    for suffix in ("mp4", "webm", "gif"):
        call("record", "--snapshot-in=café run.microcosm", "--steps=50", "--legend", f"--out=café.{suffix}")
        with av.open(str(folder / f"café.{suffix}")) as container:
            assert [frame.to_ndarray(format="rgb24").std() > 10 for frame in container.decode(video=0)] == [True] * 6
    (folder / "film.toml").write_text(FILM, "utf-8")
    call("film", "film.toml", "--out=café film.mp4")
    check_film(folder / "café film.mp4")
    for (model, preset), digest in OTHER_WORLDS.items():
        world = [f"--model={model}", f"--preset={preset}", f"--snapshot-out={model}.microcosm"]
        assert json.loads(call("run", *world, "--steps=50", "--check-invariants", "--json"))["digest"][:16] == digest
    for model in set(MODELS) - {"microcosm", *(model for model, _ in OTHER_WORLDS)}:
        assert json.loads(call("run", f"--model={model}", "--steps=1", "--json"))["tick"] == 1
    (folder / "plan.toml").write_text(PLAN)
    call("sweep", "plan.toml", "--out=café sweep")
    rows = list(csv.DictReader((folder / "café sweep" / "results.csv").read_text("utf-8").splitlines()))
    assert (len({row["digest"] for row in rows}), rows[0]["digest"]) == (4, DIGEST)
    for suffix, beginning in {"pdf": b"%PDF", "svg": b"<?xml", "png": b"\x89PNG"}.items():
        call("plot", "café sweep", "--y=population", f"--out=café figure.{suffix}")
        assert (folder / f"café figure.{suffix}").read_bytes().startswith(beginning)


def check_trials(command: list[str]) -> None:
    """A copy that lacked its trials would run every model unverified."""
    report = subprocess.run([*command, "devices", "--verify", "--json"], check=True, stdout=subprocess.PIPE).stdout
    verdicts = [device["models"] for device in json.loads(report)["devices"]]
    assert all(any(models[model]["trials_passed"] for models in verdicts) for model in MODELS), verdicts


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("command")
    parser.add_argument("--no-device", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        smoke_test([options.command], Path(scratch), device=not options.no_device)
    if not options.no_device:
        check_trials([options.command])
