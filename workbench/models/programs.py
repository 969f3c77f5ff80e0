"""Puts a model's kernels together with the headers that all models share."""

from workbench.device.device import kernel_source
from workbench.device.planes import STRIPES
from workbench.device.structs import c_constants
from workbench.models.columns import ID_TICK_SHIFT
from workbench.models.quantities import FIXED_BITS, FRACTION_BITS

_COMMON = ("fixed", "random", "grid", "totals", "planes")


def program_source(declarations: str, folder: str, *names: str) -> str:
    shared = {"FIXED_BITS": FIXED_BITS, "FRACTION_BITS": FRACTION_BITS, "ID_TICK_SHIFT": ID_TICK_SHIFT}
    paths = [*(f"common/{name}.cl" for name in _COMMON), *(f"{folder}/{name}.cl" for name in names)]
    return c_constants({**shared, "STRIPES": STRIPES}) + declarations + kernel_source(*paths)
