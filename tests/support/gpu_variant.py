"""The kernels and host code that a GPU gets, on whatever device is at hand."""

from functools import cache

from workbench.device.device import Device, Schedule
from workbench.device.discovery import open_device

GPU_SCHEDULE = Schedule(1, (32, 2))
_ADDING = "static void add_to_total(global Total *total, long amount) {"


@cache
def like_a_gpu():
    return Device(open_device().handle, GPU_SCHEDULE)


class CountingAdditions(Device):
    """Each addition to a total in global memory adds 1, whatever its amount, so the totals count the additions."""

    def __init__(self):
        super().__init__(open_device().handle, GPU_SCHEDULE)

    def build(self, source, *more, **options):
        assert _ADDING in source or "add_to_total" not in source
        return super().build(source.replace(_ADDING, f"{_ADDING} amount = amount != 0;"), *more, **options)


def global_additions(engine, ticks):
    """How many times these ticks add to a total in global memory, in an engine on a CountingAdditions."""

    def so_far():
        return sum(int(column[0]) for column in engine.tables(0)["totals"].values())

    before = so_far()
    engine.step(ticks)
    return so_far() - before
