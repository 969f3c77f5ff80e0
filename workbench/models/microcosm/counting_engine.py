"""The part of Microcosm's engine that counts its chemistry."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.device.arrays import Argument, DeviceArray
from workbench.models.microcosm import counting
from workbench.models.microcosm.formulas import atoms_of
from workbench.models.microcosm.memory import Memory
from workbench.models.microcosm.tables import ENZYME_FIELDS
from workbench.sdk.columns import NOBODY
from workbench.sdk.field_values import encoded
from workbench.sdk.flows import Chosen, CountsFlows, FlowCounter, HasFormulas
from workbench.sdk.regions import Sites

_TILES_THAT_FIT_A_CACHE = 4096


class CountsChemistry(CountsFlows, HasFormulas):
    _memory: Memory

    def start_counting(self, chosen: Chosen, room: int, period: int) -> FlowCounter:
        memory = self._memory
        makers = DeviceArray(memory.device, counting.MAKER, memory.arrays["molecules"].size)
        makers.clear()
        memory.set(makers=makers)
        log_room = memory.tiles if memory.tiles > _TILES_THAT_FIT_A_CACHE else 0
        return FlowCounter(memory, chosen, room, period, log_room)

    def stop_counting(self) -> None:
        self._memory.set(**counting.idle_arguments(self._memory.device))

    def count_stocks(self) -> None:
        self._memory.launch("count_stocks")

    def _count_placed(self, sites: Sites, edit: int) -> None:
        if self._memory.is_counting:
            self._memory.run_on_tiles("count_placed", 0, sites, edit=edit)

    def count_formula(self, formula: str, sites: NDArray[Any], *, held: bool) -> NDArray[np.float32]:
        wanted = self._memory.device.upload(np.array(atoms_of(formula), np.uint16))
        return self._count_on(sites, "count_formula", formula=wanted, inside=int(held))

    def count_enzyme(self, enzyme_type: str, specificity: str, sites: NDArray[Any]) -> NDArray[np.float32]:
        """How many such enzymes the cell on each of these sites has, or NaN where there is no cell."""
        wanted = encoded(ENZYME_FIELDS, {"enzyme_type": enzyme_type, "specificity": specificity})
        return self._count_on(
            sites, "count_enzyme", wanted_type=wanted["enzyme_type"], specificity=wanted["specificity"]
        )

    def _count_on(self, sites: NDArray[Any], kernel: str, **arguments: Argument) -> NDArray[np.float32]:
        counted = DeviceArray(self._memory.device, np.int32, sites.size)
        self._memory.run_on_tiles(kernel, 0, sites.ravel(), counts=counted, **arguments)
        counts = counted.read().reshape(sites.shape)
        return np.where(counts == NOBODY, np.nan, counts).astype(np.float32)
