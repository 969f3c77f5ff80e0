"""What history costs on the standard job, and how long its worst rewind takes: `python benchmarks/history.py`."""

import time

import workbench

TICKS = 6000


def timed(action):
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def main():
    bare, kept = workbench.new(base_enval=0.0527, sample_every=0), workbench.new(base_enval=0.0527)
    bare.history.keyframe_budget = 0
    # By turns, so that both meet the same machine.
    seconds = [[timed(lambda run=run: run.step(100)) for run in (bare, kept)] for _ in range(TICKS // 100)]
    without, with_history = map(sum, zip(*seconds, strict=True))
    print(f"stepping alone {without:.2f} s, with history {with_history:.2f} s: {with_history / without - 1:+.1%}")

    keyframes = list(kept.history.keyframes)
    print(f"{len(keyframes)} keyframes, {sum(keyframe.nbytes for keyframe in keyframes) / 2**20:.0f} MiB")
    # The furthest ticks from any keyframe are those just before one. They go backward, so no seek helps the next.
    worst = sorted({TICKS - 1, *(keyframe.state.tick - 1 for keyframe in keyframes)}, reverse=True)
    print(f"slowest seek {max(timed(lambda tick=tick: kept.seek(tick)) for tick in worst):.2f} s")
    print(f"one more step back {timed(lambda: kept.seek(kept.tick - 1)):.2f} s")


if __name__ == "__main__":
    main()
