"""What the kernels of recent.cl and picture.cl add to the layout."""

from workbench.device.structs import Struct
from workbench.models.microcosm.looks import HALF_SIZE_ENERGY, MARK_TICKS, MOST_SHOWN, RECENT_COLUMNS
from workbench.models.microcosm.tables import ELEMENTS, ENZYME_SLOTS
from workbench.sdk.columns import ID_PLACED
from workbench.sdk.fields import ONE
from workbench.sdk.kernel_arguments import Number, PerTile, Shared
from workbench.sdk.patches import PATCH_ARGUMENTS
from workbench.sdk.showing import FULL_SIZE, WALL_SIZE

RECENT = Struct("Recent", [(name, column.dtype) for name, column in RECENT_COLUMNS.items()])
CLOSE_UP = Struct(
    "CloseUp",
    [
        ("birth_tick", "u4"),
        ("lying", "u2", MOST_SHOWN * len(ELEMENTS)),
        ("held", "u2", MOST_SHOWN * len(ELEMENTS)),
        ("size", "u1"),
        ("enzyme_count", "u1"),
        ("enzyme_types", "u1", ENZYME_SLOTS),
    ],
)
"""All that can be seen of one tile from nearby."""
MARK = Struct("Mark", [("tile", "i4"), ("other", "i4"), ("age", "u1"), ("is_birth", "u1")])
"""A birth or a death. `other` is the tile of the parent or the predator, or −1."""

MEMBERS = (PerTile("recent", RECENT), PerTile("heir", "u1"))

_PATCH = Number("chosen_world"), *PATCH_ARGUMENTS
OWN_ARGUMENTS: dict[str, list[Number | Shared]] = {
    "sample_channel": [*_PATCH, Number("channel"), Shared("values", "i4")],
    "sample_sizes": [*_PATCH, Shared("sizes", "u1")],
    "look_closely": [*_PATCH, Shared("close_ups", CLOSE_UP)],
    "list_marks": [*_PATCH, Shared("marks", MARK), Shared("mark_count", "u4")],
}

CONSTANTS = {
    "MARK_TICKS": MARK_TICKS,
    "MOST_SHOWN": MOST_SHOWN,
    "TILE_IN_ID": ID_PLACED - 1,
    "HALF_SIZE_ENERGY": round(HALF_SIZE_ENERGY * ONE),
    "SMALLEST_SIZE": 24,
    "FULL_SIZE": FULL_SIZE,
    "WALL_SIZE": WALL_SIZE,
}
