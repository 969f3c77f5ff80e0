"""The kinds of argument that a model's kernels take. A `Program` lists them, and all else is generated from that.

In a kernel, each is a member of `w`, the work item's own world, and an array points at that world's part of it:

    PerTile("grains", "i4")       w->grains[tile]
    PerWorld("parameters", ...)   w->parameters->threshold
    Shared("genomes", "u1")       w->genomes[place]
    Sums("totals", ["lost"])      ADD_TO_SUMS(w, totals, TOTALS_LOST, 1)
    Number("round")               w->round

The type of an array's items is a `Struct`, or one of NumPy's whole numbers from "i1" and "u1" to "i8" and "u8".
"""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from workbench.device.structs import Struct, c_scalar
from workbench.sdk.draws import hash_text
from workbench.sdk.field_values import encoded
from workbench.sdk.fields import Field, Values


@dataclass(frozen=True)
class Number:
    """A whole number that is the same for every world, from −2³¹ to 2³¹ − 1. It starts as 0 unless it is given."""

    name: str
    c_type: Literal["int", "uint"] = "int"


@dataclass(frozen=True)
class Array:
    """What the kinds of array have in common. Declare one of those."""

    name: str
    item: str | Struct
    """The type of its items."""
    _: KW_ONLY
    read_only: bool = False
    """Whether kernels only read it."""

    @property
    def dtype(self) -> np.dtype[Any]:
        """The type of its items in NumPy."""
        return np.dtype(self.item)

    @property
    def c_type(self) -> str:
        """The type of a pointer to it in OpenCL C."""
        item = self.item.name if isinstance(self.item, Struct) else c_scalar(self.dtype)
        return f"global const {item} *" if self.read_only else f"global {item} *"


@dataclass(frozen=True)
class Shared(Array):
    """An array of any length that all the worlds see whole. The host makes it, and may replace it with a longer one."""


@dataclass(frozen=True, kw_only=True)
class PerWorld(Array):
    """An array with the same number of items for each world. `DeviceWorlds` makes it, unless it is given."""

    items: int | str = 1
    """How many each has: a number, or the name of a `Number` that holds it."""
    fill: int | None = 0
    """The byte that it is filled with at first. With None it holds anything, and takes no memory until it is used."""

    def length(self, tiles: int, numbers: Mapping[str, int]) -> int:
        """The items of one world that has this many tiles."""
        return numbers[self.items] if isinstance(self.items, str) else self.items

    @property
    def c_length(self) -> str:
        """The same in OpenCL C."""
        return str(self.items)


@dataclass(frozen=True)
class PerTile(PerWorld):
    """A plane: an array with an item, or with `items` of them, for each tile of each world. A tile is y × width + x."""

    def length(self, tiles: int, numbers: Mapping[str, int]) -> int:
        return tiles * super().length(tiles, numbers)

    @property
    def c_length(self) -> str:
        return f"width * height * {self.items}"


@dataclass(frozen=True)
class Sums:
    """Named 64-bit sums for each world, which start at 0 and which any work item can add to, in any order.

    Kernels number them as PREFIX_NAME, and PREFIX_COUNT says how many there are. The host has them as `Totals`.
    """

    name: str
    names: Sequence[str]
    prefix: str = ""
    """By default, the argument's own name in capitals."""

    c_type = "global Total *"

    @property
    def c_prefix(self) -> str:
        """What the names of its constants begin with."""
        return self.prefix or self.name.upper()


@dataclass(frozen=True)
class Derived:
    """A member of `w` that is no argument, but is worked out in OpenCL C when a world is opened."""

    name: str
    c_type: str
    expression: str
    """It may use any argument by its name, and through `w` the members that were declared before it."""


Member = Number | Shared | PerWorld | Sums | Derived
"""Anything that a `Program` can declare of its worlds."""

TICK_KEY = Derived("tick_key", "ulong", "key_of_tick(w->parameters->seed, tick)")
"""What `open_stream` needs for this tick's random draws. Declare it after `parameters`, which must have a `seed`."""


def planes(types: Mapping[str, str]) -> list[PerTile]:
    """A plane for each of these names, of its type."""
    return [PerTile(name, item) for name, item in types.items()]


class ParameterRecords:
    """Brings a model's parameters to its kernels, as `w->parameters->NAME`, with the seed's hash as `seed`.

    Each is a `long` that holds its stored form, so every field must be a number, a switch or a choice. A `Real`
    is a `fixed`, and an optional field that is not set is 0.
    """

    def __init__(self, fields: Mapping[str, Field]) -> None:
        self._fields = fields
        self._struct = Struct("Parameters", [("seed", "u8"), *((name, "i8") for name in fields)])
        self.argument = PerWorld("parameters", self._struct, read_only=True)
        """To declare in a `Program`."""

    def record(self, seed: str, parameters: Values) -> NDArray[Any]:
        """What to write to `parameters` for one world."""
        stored = encoded(self._fields, parameters)
        return np.array([(hash_text(seed), *(stored.get(name, 0) for name in self._fields))], self._struct)
