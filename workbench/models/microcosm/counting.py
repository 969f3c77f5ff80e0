"""What Microcosm counts for its chemistry. kernels/microcosm/chemistry.cl adds to these flows."""

from workbench.device.arrays import Argument, DeviceArray
from workbench.device.device import Device
from workbench.device.structs import Struct
from workbench.sdk.columns import ID_PLACED
from workbench.sdk.flows import COMMON_KINDS, FLOW_MEMBERS, flow_constants, not_counting
from workbench.sdk.kernel_arguments import Shared

KINDS = (
    *COMMON_KINDS,
    # These three have an enzyme in the upper bits of their kind.
    "reacted",  # about its signs. Its `energy` is the chemical change, and its `bonus` what enval gave
    "eaten",  # about a substrate's formula
    "made",  # about a product's formula
    "fed",  # about a substrate's maker, or 0, and the tick after which it was made
    "arrived",  # about the formula of a molecule that no cell made
    "died",  # about the cause
    "spilled",  # energy above the limit
    "bequeathed",  # about the group of a child, if that is not its parent's
    "placed",
    # Stocks, about a formula.
    "lying",
    "held",
)
ENZYME_TYPE_SHIFT, SPECIFICITY_SHIFT = 8, 16
CHEMICAL_GAIN, NET_GAIN = 1, 2
"""The signs of a reaction: whether it gave energy without the bonus from enval, and with it."""

MAKER = Struct("Maker", [("group", "u4"), ("tick", "u4")])
"""Both are 0 for a molecule that no cell has made since counting began."""

MEMBERS = (*FLOW_MEMBERS, Shared("makers", MAKER))
"""While flows are counted, `makers` has an item for each record of the pool of molecules."""
CONSTANTS = {
    **flow_constants(KINDS),
    "ENZYME_TYPE_SHIFT": ENZYME_TYPE_SHIFT,
    "SPECIFICITY_SHIFT": SPECIFICITY_SHIFT,
    "CHEMICAL_GAIN": CHEMICAL_GAIN,
    "NET_GAIN": NET_GAIN,
    "ID_PLACED": ID_PLACED,
}


def idle_arguments(device: Device) -> dict[str, Argument]:
    """The values of MEMBERS while nothing is counted."""
    return not_counting(device) | {"makers": DeviceArray(device, MAKER, 0)}
