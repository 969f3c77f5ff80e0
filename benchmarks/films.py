"""What going backward costs in a film, and whether memory stays flat: `python benchmarks/films.py [TICKS]`.

The frames are tiny, so that the ticks are most of the cost. That is the worst case for going backward.
"""

import sys
import tempfile
import time
from pathlib import Path

import psutil

import workbench

FRAMES = 240
MOST_BACKWARD = 3


def rendered(run, first, last, frames, progress=None):
    """The seconds of CPU time. The range is chosen, or else both directions would share a pass that finds it."""
    keys = [{"at": 0, "tick": first, "channel_range": [-1, 1]}, {"at": frames / 30, "tick": last}]
    with tempfile.TemporaryDirectory() as folder:
        began = time.process_time()
        film = {"size": "64x36", "smooth": False, "keys": keys}
        workbench.render_film(film, Path(folder) / "film.mp4", run=run, progress=progress)
        return time.process_time() - began


def main():
    ticks = int(sys.argv[1]) if len(sys.argv) > 1 else 6000
    run = workbench.new(preset="arms-race")
    run.history.keyframe_budget = 0  # so that the film gets no help from the run
    run.step(ticks)
    rendered(run, 0, 1, 1)
    forward, backward = rendered(run, 0, ticks, FRAMES), rendered(run, ticks, 0, FRAMES)
    print(f"forward {forward:.1f} s, backward {backward:.1f} s: {backward / forward:.2f} times, of {MOST_BACKWARD}")

    memory = {}
    rendered(run, ticks // 4, 0, 4 * FRAMES, lambda done, _: memory.update({done: psutil.Process().memory_info().rss}))
    quarters = [max(memory[frame] for frame in range(1 + one * FRAMES, (one + 1) * FRAMES)) for one in range(4)]
    print("most MiB in each quarter of a film that goes backward:", *(size >> 20 for size in quarters))
    return backward > MOST_BACKWARD * forward


if __name__ == "__main__":
    sys.exit(main())
