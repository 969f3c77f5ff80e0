"""Puts a model's kernels together with the headers that all models share."""

from workbench.device.device import kernel_source
from workbench.device.planes import STRIPES
from workbench.device.structs import c_constants
from workbench.sdk.columns import ID_TICK_SHIFT, NOBODY
from workbench.sdk.fields import FIXED_BITS, FRACTION_BITS
from workbench.sdk.homes import Home

_COMMON = ("fixed", "random", "grid", "totals", "planes")


def program_source(declarations: str, home: Home, *names: str) -> str:
    """The source to give `Device.build`: the shared headers, these C declarations, and then the named files.

    Each name is that of a file among the model's kernels, without `.cl`, or of a shared one, as `common/spans`.
    """
    shared = {"FIXED_BITS": FIXED_BITS, "FRACTION_BITS": FRACTION_BITS, "ID_TICK_SHIFT": ID_TICK_SHIFT}
    paths = [
        *(f"common/{name}.cl" for name in _COMMON),
        *(f"{name}.cl" if "/" in name else home.kernels / f"{name}.cl" for name in names),
    ]
    return c_constants({**shared, "NOBODY": NOBODY, "STRIPES": STRIPES}) + declarations + kernel_source(*paths)
