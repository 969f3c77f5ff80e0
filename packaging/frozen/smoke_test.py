"""Tries an installed `microcosm` command: `smoke_test.py COMMAND [--no-device]`."""

import argparse
import json
import subprocess
import tempfile
from importlib.metadata import version
from pathlib import Path

import av

WORLD = ["--preset=pond", "--seed=smoke"]
DIGEST = "0245cbbdd531dcaeb692b33fdd34934970bcf5a524ea8a1350c9ee5214efd2e3"
"""After 300 ticks, on every system and device. A test in the suite keeps it up to date."""


def smoke_test(command: list[str], folder: Path, *, device: bool = True) -> None:
    """`folder` is where the command writes. It is given names only."""

    def call(*arguments: str) -> str:
        return subprocess.run([*command, *arguments], cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout

    assert call("--version").strip() == version("microcosm-workbench")
    if not device:
        return
    print(call("devices"), end="")
    call("run", *WORLD, "--steps=300", "--check-invariants", "--snapshot-out=café run.microcosm")
    assert json.loads(call("inspect", "café run.microcosm", "--json"))["digest"] == DIGEST
    for suffix in ("mp4", "webm", "gif"):
        call("record", "--snapshot-in=café run.microcosm", "--steps=50", "--legend", f"--out=café.{suffix}")
        with av.open(str(folder / f"café.{suffix}")) as container:
            assert [frame.to_ndarray(format="rgb24").std() > 10 for frame in container.decode(video=0)] == [True] * 6


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("command")
    parser.add_argument("--no-device", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        smoke_test([options.command], Path(scratch), device=not options.no_device)
