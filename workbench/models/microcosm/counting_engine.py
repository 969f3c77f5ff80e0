"""The part of Microcosm's engine that counts its chemistry."""

import numpy as np
from numpy.typing import NDArray

from workbench.device.device import DeviceArray
from workbench.models.microcosm import counting
from workbench.models.microcosm.formulas import atoms_of
from workbench.models.microcosm.memory import Memory
from workbench.sdk.flows import Chosen, CountsFlows, FlowCounter
from workbench.sdk.regions import Sites


class CountsChemistry(CountsFlows):
    _memory: Memory

    def start_counting(self, chosen: Chosen, room: int, period: int) -> FlowCounter:
        memory = self._memory
        makers = DeviceArray(memory.device, counting.MAKER, memory.arrays["molecules"].size)
        makers.clear()
        memory.set(makers=makers)
        return FlowCounter(memory, chosen, room, period)

    def stop_counting(self) -> None:
        self._memory.set(**counting.idle_arguments(self._memory.device))

    def count_stocks(self) -> None:
        self._memory.launch("count_stocks")

    def _count_placed(self, sites: Sites, edit: int) -> None:
        if self._memory.is_counting:
            self._memory.run_on_tiles("count_placed", 0, sites, edit=edit)

    def formula_map(self, formula: str) -> NDArray[np.float32]:
        """The molecules with this formula on each tile and in its cell, indexed [y, x]."""
        memory = self._memory
        counts = DeviceArray(memory.device, np.uint32, memory.tiles)
        wanted = memory.device.upload(np.array(atoms_of(formula), np.uint16))
        memory.launch("map_formula", formula=wanted, counts=counts)
        return counts.read().astype(np.float32).reshape(memory.height, memory.width)
