"""Compiles OpenCL C with our own options and no others."""

import os
import warnings
from collections.abc import Sequence

import pyopencl as cl

# pyopencl reads this when it cannot write its cache of binaries, as on a full disk, and fails if it is not set.
os.environ.setdefault("PYOPENCL_CACHE_FAILURE_FATAL", "")


class _ProgramWithoutHeaders(cl.Program):
    """pyopencl adds `-I` and the path of its own headers, which we do not use, in quotes if the path has a space.

    Apple's compiler is reported to refuse such a path, and our application's name has a space.
    """

    @classmethod
    def _process_build_options(
        cls, context: cl.Context, options: str | Sequence[str] | None, _add_include_path: bool = False
    ) -> tuple[bytes, Sequence[str]]:
        return " ".join(options or ()).encode(), []


def build_program(context: cl.Context, source: str, options: Sequence[str]) -> cl.Program:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", cl.CompilerWarning)
        warnings.filterwarnings("ignore", "PyOpenCL compiler caching failed")
        program = _ProgramWithoutHeaders(context, source)
        program.build(options)
    return program
