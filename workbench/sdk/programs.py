"""A model's kernels, with the one declaration that their parameter lists and their `World` are generated from."""

import functools
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from workbench.device.device import kernel_source
from workbench.device.structs import Struct, c_constants, c_struct
from workbench.device.totals import STRIPES, c_totals
from workbench.sdk.columns import ID_TICK_SHIFT, NOBODY
from workbench.sdk.fields import FIXED_BITS, FRACTION_BITS
from workbench.sdk.homes import Home
from workbench.sdk.kernel_arguments import Array, Derived, Member, Number, PerTile, PerWorld, Shared, Sums
from workbench.sdk.packs import Packs, packs_of, with_packs

_COMMON_FILES = [f"common/{name}.cl" for name in ("fixed", "random", "grid", "totals")]
_COMMON_CONSTANTS = {
    "FIXED_BITS": FIXED_BITS,
    "FRACTION_BITS": FRACTION_BITS,
    "ID_TICK_SHIFT": ID_TICK_SHIFT,
    "NOBODY": NOBODY,
    "STRIPES": STRIPES,
}
_COMMON_NUMBERS = (Number("tick", "uint"), Number("width"), Number("height"))
_OWN_NAMES = ("w", "world", "index", "grid", "gathered_sums", "group_totals", "group_world")
"""What OPEN_WORLD declares for itself."""
_WIDEST_MEMBER_BYTES = 8


@dataclass(frozen=True, eq=False)
class Program:
    """A model's kernels and what they take. `DeviceWorlds` runs one.

        PROGRAM = Program(HOME, ["common/spans", "topple"], [PerTile("grains", "i4"), Sums("totals", ["lost"])])

        kernel void topple(WORLD_ARGUMENTS) {
            OPEN_SPAN
            FOR_OWN_TILES w->grains[tile] += 1;
        }

    The files can use the headers `fixed`, `random`, `grid` and `totals` of kernels/common, and what is generated:

    - `World`, a struct of the members and of `tick`, `grid` (with `width` and `height`) and `index`, its place in
      the batch;
    - `WORLD_ARGUMENTS`, a kernel's parameter list;
    - `OPEN_WORLD(index)`, which declares `world`, and `w` as a constant pointer to it. OPEN_SPAN begins with it.

    A kernel that adds to a `Sums` is quicker on a GPU if it begins `SUMMING_KERNEL(topple, WORLD_ARGUMENTS, totals) {`,
    and adds with `ADD_TO_SUMS(w, totals, TOTALS_LOST, 1)`.
    """

    home: Home
    files: Sequence[str]
    """In order, without `.cl`: names among the model's own kernels, or of shared ones, as `common/spans`."""
    members: Sequence[Member]
    """What every kernel takes, after `tick`, `width` and `height`."""
    own_arguments: Mapping[str, Sequence[Number | Shared]] = field(default_factory=dict)
    """What some kernels take besides, by the kernel's name. Such a kernel is written as `count(COUNT_ARGUMENTS)`,
    and has these as plain variables."""
    constants: Mapping[str, int] = field(default_factory=dict)
    """Each becomes a `#define`."""
    structs: Sequence[Struct] = ()
    """Those that the kernels need, beyond the items of their arrays."""
    declarations: str = ""
    """Any other OpenCL C that is generated, to go before the files."""
    shares_world: bool = False
    """Whether a GPU's work-group shares one `World`, in local memory. Otherwise each work item keeps its own, at two
    registers for each array that it uses. Every work item must then come to OPEN_WORLD, with its group's index, and
    gets `w` alone."""
    packed_planes: Collection[str] = ()
    """Planes that share a few buffers on a GPU, which makes a launch cheaper. Kernels must reach them through `w`, and
    the host cannot replace or swap one, or give it to a kernel as an argument."""

    def __post_init__(self) -> None:
        common = [*_OWN_NAMES, *(member.name for member in (*_COMMON_NUMBERS, *self.members))]
        for own in ((), *self.own_arguments.values()):
            names = [*common, *(argument.name for argument in own)]
            if taken := {name for name in names if names.count(name) > 1}:
                raise ValueError(f"a kernel's arguments need distinct names, and {', '.join(sorted(taken))} is taken")

    @functools.cached_property
    def arguments(self) -> dict[str, Number | Shared | PerWorld | Sums]:
        """What every kernel takes, by name and in order."""
        return {one.name: one for one in (*_COMMON_NUMBERS, *self.members) if not isinstance(one, Derived)}

    @functools.cached_property
    def packs(self) -> Packs:
        return packs_of(one for one in self.members if isinstance(one, PerTile) and one.name in self.packed_planes)

    @functools.cached_property
    def for_a_gpu(self) -> "Program":
        """The one that is built there, whose kernels take the packs in place of the `packed_planes`."""
        return replace(self, members=with_packs(self.members, self.packs), packed_planes=()) if self.packs else self

    def array_bytes(self, tiles: int, **numbers: int) -> list[int]:
        """The size of each `PerTile` and `PerWorld` array of a world with this many tiles, for `Model.device_bytes`.

        `numbers` are those that some array's `items` names.
        """
        arrays = [member for member in self.members if isinstance(member, PerWorld)]
        return [array.length(tiles, numbers) * array.dtype.itemsize for array in arrays]

    @property
    def world_bytes(self) -> int:
        """The local memory that every kernel takes as its last argument, or 0 if it takes none."""
        return _WIDEST_MEMBER_BYTES * (len(self.members) + len(_OWN_NAMES)) if self.shares_world else 0

    def macro_of(self, kernel: str) -> str:
        """The macro that stands for this kernel's parameter list."""
        return f"{kernel.upper()}_ARGUMENTS" if kernel in self.own_arguments else "WORLD_ARGUMENTS"

    @functools.cached_property
    def source(self) -> str:
        """The whole of its OpenCL C. Print it to see what was generated."""
        paths = [f"{name}.cl" if "/" in name else self.home.kernels / f"{name}.cl" for name in self.files]
        return "".join(
            [
                c_constants({**_COMMON_CONSTANTS, **self.constants}),
                kernel_source(*_COMMON_FILES),
                '#line 1 "generated"\n',
                _c_sums(self.members),
                *(c_struct(struct.name, struct.dtype) for struct in self._all_structs()),
                self.declarations,
                _c_world(self.members, self.world_bytes),
                self._c_argument_list("WORLD_ARGUMENTS", ()),
                *(self._c_argument_list(self.macro_of(kernel), own) for kernel, own in self.own_arguments.items()),
                _c_opening(self.members),
                kernel_source(*paths),
            ]
        )

    def _all_structs(self) -> list[Struct]:
        declared = [*self.members, *(argument for own in self.own_arguments.values() for argument in own)]
        items = [one.item for one in declared if isinstance(one, Array) and isinstance(one.item, Struct)]
        return list(dict.fromkeys([*self.structs, *items]))

    def _c_argument_list(self, macro: str, own: Sequence[Member]) -> str:
        """A kernel's parameters, and their bare names, with which SUMMING_KERNEL passes them on."""
        types = {argument.name: argument.c_type for argument in (*self.arguments.values(), *own)}
        if self.shares_world:
            types["group_world"] = "local ulong *"
        parameters = ", ".join(f"{c_type} {name}" for name, c_type in types.items())
        return f"#define {macro} {parameters}\n#define NAMES_OF_{macro} {', '.join(types)}\n"


def _c_sums(members: Sequence[Member]) -> str:
    """The numbers of each one's sums; and for SUMMING_KERNEL, its own number and its length."""
    return "".join(
        c_totals(sums.c_prefix, sums.names)
        + c_constants({f"SUMS_{sums.name}": place, f"SUMS_IN_{sums.name}": len(sums.names)})
        for place, sums in enumerate(members)
        if isinstance(sums, Sums)
    )


def _c_world(members: Sequence[Member], shared_bytes: int) -> str:
    lines = [
        *(f"{member.c_type} {member.name}" for member in members),
        "Grid grid",
        "uint index, tick",
        "int gathered_sums",
        "GroupTotal *group_totals",
    ]
    struct = "typedef struct {\n" + "".join(f"    {line};\n" for line in lines) + "} WorldMembers;\n"
    return struct + c_constants({"SHARED_WORLD_BYTES": shared_bytes}) + kernel_source("common/opening.cl")


def _c_value(member: Member) -> str:
    """What the member of one world is set to."""
    match member:
        case PerWorld():
            return f"{member.name} + (size_t)w->index * {member.c_length}"
        case Sums():
            return f"OWN_TOTALS({member.name}, w->index, {member.c_prefix}_COUNT)"
        case Derived():
            return member.expression
        case _:
            return member.name


def _c_opening(members: Sequence[Member]) -> str:
    values = {
        "index": "(uint)(world_index)",
        "tick": "tick",
        "grid.width": "width",
        "grid.height": "height",
        "gathered_sums": "gathered_sums",
        "group_totals": "(GroupTotal *)group_totals",
        **{member.name: _c_value(member) for member in members},
    }
    lines = [
        "#define FILL_WORLD(world, world_index)",
        *(f"(world).{name} = {value};" for name, value in values.items()),
    ]
    return '#line 1 "generated"\n' + " \\\n    ".join(lines) + "\n"
