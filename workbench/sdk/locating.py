"""Finds cells by their ids on the device, so that following a cell reads no plane."""

import numpy as np
from numpy.typing import NDArray

from workbench.device.device import kernel_source
from workbench.device.kernel import Kernel
from workbench.sdk.device_worlds import DeviceWorlds


def locate_on_device(
    worlds: DeviceWorlds, world: int, ids: NDArray[np.int64], first_lifeless_type: int
) -> NDArray[np.int32]:
    """As `HasCells.locate`, for a program whose planes `id` and `type` hold a long and a uchar for each site."""
    located = np.full(len(ids), -1, np.int32)
    if not len(ids):
        return located
    device, sites, order = worlds.device, worlds.width * worlds.height, np.argsort(ids)
    wanted, found = device.upload(np.asarray(ids, np.int64)[order]), device.upload(located)
    planes = worlds.arrays["id"], worlds.arrays["type"], first_lifeless_type, world * sites, sites
    program = device.build(kernel_source("common/locate.cl"))
    Kernel(device, program, "find_ids", *planes, wanted, len(ids), found).launch_over_items(sites)
    located[order] = found.read()
    return located
