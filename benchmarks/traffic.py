"""What would keep a GPU waiting, counted without one: `PYTHONPATH=tests python benchmarks/traffic.py [PART...]`.

Every part runs the kernels and the host code that a GPU gets, on the device at hand. The counts are exact. They leave
out keyframes, which are taken by the clock.
"""

import argparse
import copy
import statistics
import tempfile
import time
from pathlib import Path

from support.gpu_compilers import compile_for_nvidia, programs
from support.gpu_variant import CountingAdditions, Instant, Recording, global_additions, like_a_gpu
from workbench.ui.view.camera import Camera
from workbench.ui.view.capturing import capture
from workbench.ui.view.frame import LayerChoice

import workbench
from workbench.models.microcosm.layout import TICK_KERNELS
from workbench.runs import batch
from workbench.runs.history import History
from workbench.runs.scenario import choose_scenario

LARGE = {"width": 2048, "height": 2048}
FULL_AT_TICK = 12_000
TIMED_TICKS, REPEATS = 400, 15


def without_keyframes(run):
    run.history.keyframe_budget = 0
    return run


def new(device=None, **options):
    return without_keyframes(workbench.new(device=device or like_a_gpu(), **options))


def traffic_of(work, *arguments, **options):
    with like_a_gpu().traffic.during() as counted:
        work(*arguments, **options)
    return counted


def report_ticks(name, open_run):
    recording, instant = Recording(), Instant()
    run = open_run(recording).step(100)
    with recording.traffic.during() as counted:
        run.step(TIMED_TICKS)
    in_100 = {count: getattr(counted, count) * 100 / TIMED_TICKS for count in ("reads", "waits", "launches")}
    print(f"{name}: {run.statistics()['population']:,} cells, {len(run.phylogeny()):,} taxa")
    print("  in 100 ticks:", ", ".join(f"{number:g} {count}" for count, number in in_100.items()), end=", ")
    print(f"{counted.bytes_moved * 100 // TIMED_TICKS:,} bytes")
    microseconds = []
    for _ in range(REPEATS):
        instant.answers = copy.deepcopy(recording.answers)
        run = open_run(instant).step(100)
        began = time.thread_time()
        run.step(TIMED_TICKS)
        microseconds.append((time.thread_time() - began) / TIMED_TICKS * 1e6)
    usual = statistics.median(microseconds)
    print(
        f"  host time for a tick: {usual:.0f} µs (least {min(microseconds):.0f}), enough for {1e6 / usual:,.0f} ticks/s"
    )


def ticks():
    """Reads and the host's time, with the series and the family tree."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "full.microcosm")
        without_keyframes(workbench.new(base_enval=0.0527)).step(FULL_AT_TICK).save(path)
        report_ticks("The default world, grown", lambda device: without_keyframes(workbench.load(path, device=device)))
    report_ticks("The default world, a founder on each tile", lambda device: new(device, initial_cells=320 * 240))


def totals():
    """Additions to totals in global memory."""
    device = CountingAdditions()
    for options, lead_in in (
        ({"initial_cells": 320 * 240}, 5),
        ({"model": "plants", "preset": "meadow"}, 100),
        ({"model": "morphogenesis", "preset": "spots"}, 100),
    ):
        run = new(device, sample_every=0, **options).step(lead_in)
        additions, cells = global_additions(run.engine, 1), len(run.cell_columns([])["tile"])
        print(f"{run.model.name}: {additions:,} in a tick of {cells:,} cells, or {additions / cells:.2f} for each")


def registers():
    """On sm_90. registers.py lists every kernel."""
    usages = compile_for_nvidia(programs()["microcosm"])
    for kernel in TICK_KERNELS:
        print(f"{kernel}: {usages[kernel].registers} registers, {usages[kernel].spilled_bytes} bytes spilled")


def samples():
    """The read for a sample of each model's default world."""
    for model in ("microcosm", "plants", "pair-rules", "morphogenesis", "atoms"):
        counted = traffic_of(new(model=model).step(25).engine.statistics)
        print(f"{model}: {counted.bytes_read:,} bytes in {counted.reads} read")


def frames():
    """The reads for a sample, a census of taxa and a frame of Microcosm at 2048 × 2048."""
    run = new(**LARGE)
    print(f"a sample: {traffic_of(run.engine.statistics).bytes_read:,} bytes")
    print(f"a census of taxa: {traffic_of(run.phylogeny).bytes_moved:,} bytes")
    camera, layers = Camera.fitted((2048, 2048), (1280, 720)), LayerChoice.usual(run.model, run.parameters)
    print(f"a frame of the whole world in 1280 × 720: {traffic_of(capture, run, layers, camera).bytes_read:,} bytes")


def edits():
    """Bytes moved by an edit at 2048 × 2048, with the sample that it makes out of date."""
    for options, kinds in (
        ({"model": "plants"}, ["add_soil", "place_founders", "kill"]),
        ({"model": "pair-rules"}, ["paint"]),
        ({"model": "morphogenesis"}, ["paint_cells", "cut"]),
    ):
        run = new(**options, **LARGE)
        for kind in kinds:
            moved = [traffic_of(run.edit, kind, list(range(tiles))).bytes_moved for tiles in (1, 10_000)]
            print(f"{run.model.name}, {kind}: {moved[0]:,} for one tile, {moved[1]:,} for 10,000")


def batches():
    """Reads and waits in 100 ticks of a large world and of batches, with samples every 25 and family trees."""
    for model, size, worlds in (
        ("microcosm", (2048, 2048), 1),
        ("microcosm", (32, 24), 256),
        ("plants", (32, 24), 256),
        ("pair-rules", (32, 24), 256),
        ("morphogenesis", (32, 24), 256),
    ):
        scenario = choose_scenario(model).changed(None, dict(zip(("width", "height"), size, strict=True)))
        histories = [History(scenario.changed(str(seed)), sample_every=25) for seed in range(worlds)]
        together = batch.Batch(like_a_gpu(), histories, traces=True)
        together.step(25)
        counted = traffic_of(together.step, 100)
        print(f"{worlds} of {model} at {size[0]} × {size[1]}: {counted.reads} reads, {counted.waits} waits")


def main():
    parts = {part.__name__: part for part in (ticks, totals, registers, samples, frames, edits, batches)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}; by default, all")
    names = parser.parse_args().names
    if unknown := set(names) - set(parts):
        parser.error(f"there is no part called {', '.join(sorted(unknown))}")
    batch._STRETCH_SECONDS = 1000  # On a GPU these ticks are too quick for the clock to cut a stretch short.
    for name in names or parts:
        print(f"\n{parts[name].__doc__}")
        parts[name]()


if __name__ == "__main__":
    main()
