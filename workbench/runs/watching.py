"""A batch whose edits can be watched, for those who must tell what a tick did from what an edit did."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager

from workbench.device.device import Device
from workbench.runs.batch import Batch
from workbench.runs.history import History
from workbench.runs.keyframes import Keyframe
from workbench.sdk.edit import Edit

Watcher = Callable[[Batch, int, bool], AbstractContextManager[object]]
"""Goes around each edit. It is given the batch, the world, and whether the edit can make cells or change genomes."""


class WatchedBatch(Batch):
    def __init__(
        self, device: Device, histories: Sequence[History], starts: Sequence[Keyframe] | None, watcher: Watcher
    ) -> None:
        """The watcher also sees the edits of the first tick, which are made before this returns."""
        self._watcher = watcher
        super().__init__(device, histories, starts)

    def _apply(self, world: int, edit: Edit) -> None:
        kind = self.model.edits.get(edit.kind)
        with self._watcher(self, world, kind is not None and kind.genetic):
            super()._apply(world, edit)
