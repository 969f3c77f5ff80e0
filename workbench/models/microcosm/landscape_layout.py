"""The landscape's part of `layout`. Its arrays are empty until some world of the batch needs them."""

from workbench.device.arrays import DeviceArray
from workbench.device.device import Device
from workbench.device.structs import Struct, numbered
from workbench.models.microcosm.feeds import MOST_FEED_KINDS
from workbench.models.microcosm.landscape_parameters import OPTIONAL_STEPS, USUAL_SEASON_LENGTH
from workbench.models.microcosm.landscape_tables import MOST_FEEDS
from workbench.models.microcosm.stretches import STRETCH, STRETCHES_IN_A_ROW
from workbench.models.microcosm.tables import ELEMENTS
from workbench.sdk.fields import Values
from workbench.sdk.kernel_arguments import Number, Shared

KERNEL = "flow_and_hold"
GROUND = ("flow_rate", "feed", "feed_strength", "held_enval", "enval_swing", "hold_rate")
"""The planes of each world in `ground`, named as the columns that they come from."""
FEED_SLOTS = 1 + MOST_FEEDS
FEED_ITEM = Struct("FeedItem", [("atoms", "u2", len(ELEMENTS)), ("bond_multiplier", "i4"), ("amount", "i4")])
SPARE_ENDS = Struct("SpareEnds", [("taken", "u4"), ("given", "u4"), ("mask", "u4")])
"""The records that have left the queue of spares and joined it. The mask makes either count a place in the queue."""

_ARRAYS = (
    Shared("reach", "u4", read_only=True),
    Shared("clearance", "u1", read_only=True),
    Shared("ground", "i4", read_only=True),
    Shared("stretches", STRETCH, read_only=True),
    Shared("feeds", FEED_ITEM, read_only=True),
)
MEMBERS = (Number("has_walls"), Number("has_ground"), *_ARRAYS)
OWN_ARGUMENTS = {
    KERNEL: (Number("any_hold"), Number("top_flow_rate"), Shared("spare_queue", "u4"), Shared("spare_ends", SPARE_ENDS))
}
CONSTANTS = {
    **numbered(GROUND, "GROUND_"),
    "GROUND_COUNT": len(GROUND),
    "FEED_SLOTS": FEED_SLOTS,
    "MOST_FEED_KINDS": MOST_FEED_KINDS,
    "STRETCHES_IN_A_ROW": STRETCHES_IN_A_ROW,
}


def empty_arrays(device: Device) -> dict[str, DeviceArray]:
    return {array.name: DeviceArray(device, array.dtype, 0) for array in _ARRAYS}


def derived_parameters(parameters: Values) -> dict[str, int]:
    """Members of the record of parameters that are not simply what the user gave."""
    return {
        "season_length": parameters["season_length"] or USUAL_SEASON_LENGTH,
        "has_optional_steps": any(parameters[step.name] for step in OPTIONAL_STEPS),
    }
