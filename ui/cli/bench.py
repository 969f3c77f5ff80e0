"""Measure how fast a world runs, or compare that with the original Microcosm."""

import argparse
import time
from typing import Any

import psutil

from workbench.device.device import Device
from workbench.errors import InputError
from workbench.runs.batch import Batch
from workbench.runs.scenario import Scenario
from workbench.runs.verification.choosing import device_for
from workbench.sdk.engine import TracesTaxa

from ..terminal import options as shared
from ..terminal.console import print_result, progress_bar, say, show_progress
from .peer import compare_with_peer


def add_options(parser: argparse.ArgumentParser) -> None:
    shared.add_world_options(parser)
    parser.add_argument("--steps", metavar="N", type=shared.count_from(1), required=True, help="how many ticks to run")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument("--profile", action="store_true", help="also give the seconds spent in each kernel")
    parser.add_argument("--phylogeny", action="store_true", help="also keep the family tree, as the window does")
    parser.add_argument(
        "--peer", metavar="PROGRAM", help="compare with the original Microcosm at this path, each on one core"
    )


def _open(options: argparse.Namespace) -> tuple[Device, Batch]:
    start = (
        shared.snapshot_to_go_on_from(options, with_keyframes=False)
        if options.snapshot_in
        else shared.scenario_of(options)
    )
    model = start.model if isinstance(start, Scenario) else start.history.scenario.model
    if options.phylogeny and model.genealogy is None:
        raise InputError(f"--phylogeny: {TracesTaxa.lacking}")
    device = device_for(model, options.device)
    if options.profile:
        device = Device(device.handle, profile=True)
    return device, shared.open_batch(options, device, start, [options.seed], traces=options.phylogeny)


def _measure(options: argparse.Namespace) -> dict[str, Any]:
    device, batch = _open(options)
    before, goal = batch.statistics()[0], batch.tick + options.steps
    device.finish()
    device.kernel_seconds.clear()
    first, began = batch.tick, time.perf_counter()
    with progress_bar(options.steps) as bar:
        for _ in batch.advance(goal):
            show_progress(bar, batch.tick - first, options.steps)
        device.finish()
        seconds = time.perf_counter() - began
    for notice in dict.fromkeys(batch.notices):
        say(notice)
    profile = {"kernel_seconds": dict(device.kernel_seconds)} if options.profile else {}
    after = batch.statistics()[0]
    cell_steps = (after.get("cell_steps") or 0) - (before.get("cell_steps") or 0)
    return {
        "device": device.name,
        "steps": options.steps,
        "seconds": seconds,
        "ticks_per_second": options.steps / seconds,
        "cell_steps": cell_steps,
        "cell_steps_per_second": cell_steps / seconds,
        "population": after[batch.model.cells.population] if batch.model.cells else None,
        "resident_bytes": psutil.Process().memory_info().rss,
        **profile,
    }


def execute(options: argparse.Namespace) -> None:
    result = compare_with_peer(options) if options.peer else _measure(options)
    print_result(result, as_json=options.json)
