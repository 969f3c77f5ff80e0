"""The two ways to enqueue ticks: a launch for each stage, or many ticks in one launch. They give the same worlds."""

import numpy as np

from workbench.device.arrays import DeviceArray
from workbench.models.microcosm import landscape_layout, layout
from workbench.models.microcosm.landscape import Landscape
from workbench.models.microcosm.memory import Memory

_TICKS_IN_A_LAUNCH = 32
"""A member of the crew that has given up waiting joins again at the next launch."""
_TILES_FOR_A_MEMBER = 1024
"""With fewer for each, the members of a crew spend more time meeting than they save."""


class StageLauncher:
    """Launches each kernel of tick.cl in turn, which suits any device."""

    def __init__(self, memory: Memory, landscape: Landscape) -> None:
        self._memory = memory
        self._landscape = landscape
        self._bands = -(-memory.height // layout.band_rows(memory.device.schedule))
        # Drivers finish compiling a kernel at its first launch. One over no rows does that now, and nothing else.
        memory.set(height=0)
        for kernel in layout.TICK_KERNELS:
            memory.launch_over_grid(kernel, memory.width, self._bands, 1)
        memory.set(height=memory.height)

    def launch(self, ticks: range, first_kernel: int = 0) -> None:
        """Enqueues these ticks, the first of them from one of its kernels on."""
        memory = self._memory
        if not first_kernel and not self._landscape.finishes_ticks:
            memory.launch_ticks(layout.TICK_KERNELS, ticks, self._bands)
            return
        grid = memory.width, self._bands, memory.count
        for tick in ticks:
            memory.set(tick=tick)
            for kernel in layout.TICK_KERNELS[first_kernel if tick == ticks.start else 0 :]:
                memory.launch_over_grid(kernel, *grid)
            if self._landscape.finishes_ticks:
                self._landscape.provide_for(1)
                memory.launch_over_grid(landscape_layout.KERNEL, *grid, **self._landscape.arguments)


def crew_size(memory: Memory) -> int:
    cores = memory.device.handle.max_compute_units
    return int(np.clip(memory.count * memory.tiles // _TILES_FOR_A_MEMBER, 1, cores))


class CrewLauncher:
    """Launches the kernel of crew.cl, which is only for a CPU."""

    def __init__(self, memory: Memory, landscape: Landscape) -> None:
        self._memory = memory
        self._landscape = landscape
        self._crew = crew_size(memory)
        self._progress = DeviceArray(memory.device, layout.PROGRESS, 1 + self._crew)
        # The driver finishes compiling it at its first launch.
        self._enqueue(0, 0)

    def launch(self, ticks: range, first_kernel: int = 0) -> None:
        """As `StageLauncher.launch`."""
        while ticks:
            self._memory.set(tick=ticks.start)
            count = self._landscape.provide_for(min(len(ticks), _TICKS_IN_A_LAUNCH))
            self._enqueue(count, first_kernel)
            self._memory.set(tick=ticks[count - 1])
            ticks = ticks[count:]
            first_kernel = 0

    def _enqueue(self, ticks: int, first_kernel: int) -> None:
        self._progress.write(np.zeros(self._progress.size, layout.PROGRESS))
        own = {"ticks": ticks, "first_kernel": first_kernel, "worlds": self._memory.count, "crew": self._crew}
        self._memory.launch_over_grid(
            "run_ticks", 1, self._crew, 1, progress=self._progress, **own, **self._landscape.arguments
        )


def launcher_for(memory: Memory, landscape: Landscape) -> StageLauncher | CrewLauncher:
    """A profile is of each stage, so it has them launched apart."""
    device = memory.device
    suits_a_crew = device.has_clang_builtins and device.schedule.group == (1, 1) and not device.is_profiling
    return (CrewLauncher if suits_a_crew else StageLauncher)(memory, landscape)
