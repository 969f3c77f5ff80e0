"""Runs the original Microcosm's benchmark and then ours, each as a process of its own on the same core."""

import argparse
import json
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psutil

from workbench.errors import InputError, WorkbenchError, quoted
from workbench.files import reason

from ..platforms import own_command
from ..terminal import options as shared
from ..terminal.console import progress_bar

_PEER_FLAGS = {"width": "--width", "height": "--height", "initial_cells": "--initial-cells"}
_ENVAL_TOLERANCE = 0.001
_POLL_SECONDS = 0.02


@contextmanager
def _on_one_core() -> Iterator[None]:
    """Processes started inside inherit a single core. macOS cannot pin one."""
    if not hasattr(psutil.Process, "cpu_affinity"):
        yield
        return
    cores = psutil.Process().cpu_affinity()
    psutil.Process().cpu_affinity(cores[-1:])
    try:
        yield
    finally:
        psutil.Process().cpu_affinity(cores)


def _run_measured(command: list[str]) -> tuple[str, int]:
    """The command's output, and the most memory that it was seen to hold."""
    # PoCL's name for its thread count changed in version 4.
    environment = os.environ | {"POCL_MAX_PTHREAD_COUNT": "1", "POCL_CPU_MAX_CU_COUNT": "1"}
    with (
        tempfile.TemporaryFile("w+", errors="replace") as output,
        tempfile.TemporaryFile("w+", errors="replace") as log,
    ):
        try:
            with _on_one_core():
                process = psutil.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=log, env=environment)
        except OSError as error:
            raise InputError(f"cannot run {command[0]}: {reason(error)}") from error
        peak = 0
        try:
            while process.poll() is None:
                with suppress(psutil.Error):
                    peak = max(peak, process.memory_info().rss)
                time.sleep(_POLL_SECONDS)
        finally:
            with suppress(psutil.Error):
                process.kill()
        output.seek(0)
        log.seek(0)
        if process.returncode:
            raise WorkbenchError(
                f"{command[0]} failed with exit code {process.returncode}: {log.read().strip()[-300:]}"
            )
        return output.read(), peak


def _figure(output: str, name: str) -> float:
    found = re.search(rf"\b{name}=(-?\d+(\.\d+)?)", output)
    if not found:
        raise WorkbenchError(f"the peer printed no {name}, as Microcosm 0.12 does; it began {quoted(output)}")
    return float(found[1])


def compare_with_peer(options: argparse.Namespace) -> dict[str, Any]:
    if options.snapshot_in:
        raise InputError("the peer cannot open our snapshots, so --peer and --snapshot-in do not go together")
    scenario = shared.scenario_of(options)
    if scenario.model.name != "microcosm":
        raise InputError(f"--peer is the original Microcosm, and cannot run the model {scenario.model.name}")
    parameters, followed = scenario.parameters, {*_PEER_FLAGS, "predation", "base_enval"}
    for name, declared in scenario.model.parameters.items():
        if name not in followed and parameters[name] != declared.default:
            raise InputError(f"the peer cannot be given {name}, so the two would not run the same job")
    if scenario.schedule:
        raise InputError("the peer cannot make scheduled edits, so the two would not run the same job")
    job = ["bench", "--seed", scenario.seed, *([] if parameters["predation"] else ["--no-predation"])]
    job += [part for name, flag in _PEER_FLAGS.items() for part in (flag, str(parameters[name]))]

    # The peer always draws its starting enval from the seed, so ours is set to match.
    drawn = _figure(_run_measured([options.peer, *job, "--steps", "1"])[0], "enval_avg")
    enval = drawn if parameters["base_enval"] is None else parameters["base_enval"]
    if abs(enval - drawn) > _ENVAL_TOLERANCE:
        raise InputError(f"the peer draws base_enval = {drawn} for this seed; set that, or leave it unset")
    job += ["--steps", str(options.steps)]
    own = [
        f"--set=base_enval={enval}",
        f"--device={options.device or 'cpu'}",
        "--json",
        *["--profile"] * options.profile,
        *["--phylogeny"] * options.phylogeny,
    ]
    with progress_bar(2, "program") as bar:
        our_output, our_peak = _run_measured([*own_command(), *job, *own])
        bar.update()
        output, peak = _run_measured([options.peer, *job])
    ours = json.loads(our_output) | {"peak_bytes": our_peak}
    peer = {
        "seconds": _figure(output, "elapsed_sec"),
        "cell_steps": int(_figure(output, "actual_cell_steps")),
        "population": int(_figure(output, "final_cells")),
        "peak_bytes": peak,
    }
    ratios = {"speedup": peer["seconds"] / ours["seconds"], "memory_ratio": our_peak / peak if peak else None}
    return {**ours, "base_enval": enval, "peer": peer, **ratios}
