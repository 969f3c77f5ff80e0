"""What tracing the family tree costs: `python benchmarks/phylogeny.py`."""

import time

from workbench.device.discovery import open_device
from workbench.runs.batch import Batch
from workbench.runs.history import History
from workbench.runs.scenario import choose_scenario

JOBS = {
    "the standard job": (choose_scenario().changed(None, {"base_enval": 0.0527}), 6000),
    "arms-race": (choose_scenario(preset="arms-race"), 12_000),
    "succession": (choose_scenario(preset="succession"), 30_000),
    "plants, quick-start": (choose_scenario("plants", "quick-start"), 3000),
}

if __name__ == "__main__":
    for name, (scenario, ticks) in JOBS.items():
        batches, seconds = [Batch(open_device(), [History(scenario)], traces=on) for on in (False, True)], [0.0, 0.0]
        # By turns, so that both meet the same machine.
        for turn in range(2 * ticks // 100):
            began = time.perf_counter()
            batches[turn % 2].step(100)
            seconds[turn % 2] += time.perf_counter() - began
        assert batches[0].state(0).digest() == batches[1].state(0).digest()
        print(f"{name}: {seconds[0]:.2f} s, traced {seconds[1]:.2f} s: {seconds[1] / seconds[0] - 1:+.1%}")
