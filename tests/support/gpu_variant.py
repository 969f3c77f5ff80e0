"""The kernels and host code that a GPU gets, on whatever device is at hand."""

import re
from functools import cache

from workbench.device.device import Device
from workbench.device.discovery import open_device
from workbench.device.schedule import Schedule

GPU_SCHEDULE = Schedule(1, (32, 2))
_ADDING = "static void add_to_total(global Total *total, long amount) {"


@cache
def like_a_gpu():
    return Device(open_device().handle, GPU_SCHEDULE)


class CountingAdditions(Device):
    """Each addition to a total in global memory adds 1, whatever its amount, so the totals count the additions."""

    def __init__(self):
        super().__init__(open_device().handle, GPU_SCHEDULE)

    def build(self, source):
        assert _ADDING in source or "add_to_total" not in source
        return super().build(source.replace(_ADDING, f"{_ADDING} amount = amount != 0;"))


def global_additions(engine, ticks):
    """How many times these ticks add to a total in global memory, in an engine on a CountingAdditions."""

    def so_far():
        return sum(int(column[0]) for column in engine.tables(0)["totals"].values())

    before = so_far()
    engine.step(ticks)
    return so_far() - before


class Recording(Device):
    """Keeps all that is read from it."""

    def __init__(self):
        super().__init__(open_device().handle, GPU_SCHEDULE)
        self.answers = []

    def read_together(self, *parts):
        self.answers.append(super().read_together(*parts))
        return [values.copy() for values in self.answers[-1]]


class Instant(Device):
    """A device that takes no time, for timing the host. Give it the `answers` of a Recording of the same job.

    The driver gets every call that the job makes, but each kernel returns at once, and each read gives what it gave
    in the recording. So the host does all of its work, and no kernel drives it out of the processor's caches.
    """

    def __init__(self):
        super().__init__(open_device().handle, GPU_SCHEDULE)
        self.answers = []

    def build(self, source):
        emptied = re.sub(r"^(kernel void|SUMMING_KERNEL)[^{]*\{", r"\g<0> return;", source, flags=re.MULTILINE)
        summing_kernel = "kernel void name(arguments) {"
        return super().build(emptied.replace(summing_kernel, f"{summing_kernel} return;"))

    def read_together(self, *parts):
        lengths = [len(values) for values in super().read_together(*parts)]
        answer = self.answers.pop(0)
        assert lengths == [len(values) for values in answer]
        return answer
