"""Puts a model's kernels together with the headers that all models share."""

from workbench.device.device import kernel_source
from workbench.device.planes import STRIPES
from workbench.device.structs import c_constants
from workbench.models.columns import ID_TICK_SHIFT, NOBODY
from workbench.models.quantities import FIXED_BITS, FRACTION_BITS

_COMMON = ("fixed", "random", "grid", "totals", "planes")


def program_source(declarations: str, folder: str, *names: str) -> str:
    """A name with a slash is in another folder."""
    shared = {"FIXED_BITS": FIXED_BITS, "FRACTION_BITS": FRACTION_BITS, "ID_TICK_SHIFT": ID_TICK_SHIFT}
    paths = [
        *(f"common/{name}.cl" for name in _COMMON),
        *(f"{name}.cl" if "/" in name else f"{folder}/{name}.cl" for name in names),
    ]
    return c_constants({**shared, "NOBODY": NOBODY, "STRIPES": STRIPES}) + declarations + kernel_source(*paths)
