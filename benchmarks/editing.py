"""How the cost of many edits grows: `python benchmarks/editing.py`."""

import tempfile
import time
from pathlib import Path

import workbench


def an_edit_at_every_tick(edits):
    run = workbench.new(model="plants", width=16, height=16)
    began = time.perf_counter()
    for tick in range(edits):
        run.step().edit("add_soil", [tick % 256])
    edited = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        run.save(path := Path(folder, "a.microcosm"))
        saving = f"saved in {time.perf_counter() - edited:.1f} s and {path.stat().st_size / 1e6:.1f} MB"
    print(
        f"{edits:,} ticks with an edit each: {edited - began:.1f} s, {len(run.history.keyframes)} keyframes, {saving}"
    )


def trials_from_one_tick(trials):
    run = workbench.new(width=16, height=16).step(150)
    began = time.perf_counter()
    for _ in range(trials):
        run.seek(100).edit("add_enval", [0], amount=0.01)
        run.step(50)
    return time.perf_counter() - began


if __name__ == "__main__":
    an_edit_at_every_tick(2000)
    few, many = trials_from_one_tick(20), trials_from_one_tick(200)
    print(f"20 trials from one tick: {few:.1f} s; 200: {many:.1f} s, which is {many / few:.1f} times as long")
