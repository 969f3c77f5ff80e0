"""C declarations from numpy types, so that host and kernels share one definition."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

_SCALARS = {"i1": "char", "u1": "uchar", "i2": "short", "u2": "ushort"}
_SCALARS |= {"i4": "int", "u4": "uint", "i8": "long", "u8": "ulong"}


def struct(fields: Iterable[tuple[str, str] | tuple[str, str, int]]) -> np.dtype[Any]:
    """A record type with C's padding, from (name, type) and (name, type, length) fields."""
    return np.dtype([(field[0], field[1], tuple(field[2:])) for field in fields], align=True)


class Struct:
    """A record type that the host and the kernels share, from (name, type) and (name, type, length) fields.

    Kernels know it by its name. NumPy takes it wherever it takes a dtype, as in `np.zeros(3, POINT)`.
    """

    def __init__(self, name: str, fields: Iterable[tuple[str, str] | tuple[str, str, int]]) -> None:
        self.name = name
        self.dtype = struct(fields)

    @property
    def members(self) -> tuple[str, ...]:
        """The names of its fields."""
        return self.dtype.names or ()


def c_scalar(dtype: np.dtype[Any]) -> str:
    """What OpenCL C calls a type of whole number."""
    return _SCALARS[dtype.base.str[1:]]


def c_struct(name: str, dtype: np.dtype[Any]) -> str:
    """The typedef of a record type."""
    members = "".join(
        f"    {c_scalar(dtype[field])} {field}{''.join(f'[{length}]' for length in dtype[field].shape)};\n"
        for field in dtype.names or ()
    )
    return f"typedef struct {{\n{members}}} {name};\n"


def c_constants(constants: Mapping[str, int]) -> str:
    """A `#define` for each."""
    return "".join(f"#define {name} ({value})\n" for name, value in constants.items())


def numbered(names: Iterable[str], prefix: str = "") -> dict[str, int]:
    """Constants that count from 0, as an enum's would."""
    return {prefix + name.upper(): number for number, name in enumerate(names)}


def c_list(macro: str, names: Iterable[str]) -> str:
    """A macro that applies its argument to each of these names, as in `GENES(COPY)`."""
    return f"#define {macro}(X) {' '.join(f'X({name})' for name in names)}\n"
