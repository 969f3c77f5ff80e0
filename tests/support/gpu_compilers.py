"""Compiles our programs for NVIDIA's and AMD's GPUs, with no GPU. A warning is an error.

It needs Debian's clang-15, libclc-15 and rocm-device-libs, and NVIDIA's ptxas, which the `test` extra brings.
These are not the drivers' own compilers, so a driver may use somewhat more registers or fewer.
"""

import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path

from workbench.device import reducing
from workbench.device.device import kernel_source
from workbench.models.registry import BUILT_IN
from workbench.sdk.programs import Program

KERNELS = Path(str(files("workbench.kernels")))
# No program uses every function of the shared headers.
WARNINGS = ["-Wall", "-Wno-unused-function", "-Werror"]
CLANG = ["clang-15", "-x", "cl", "-cl-std=CL1.2", "-DSPAN_TILES=1", "-DPREFETCHES=0", "-O3", "-S", *WARNINGS]
FOR_NVIDIA = ["-target", "nvptx64--nvidiacl", "-march=sm_80"]
NVIDIA_LIBRARY = ["-Xclang", "-mlink-builtin-bitcode", "-Xclang", "/usr/lib/clc/nvptx64--nvidiacl.bc"]
FOR_AMD = ["-target", "amdgcn-amd-amdhsa", "-mcpu=gfx1030"]


class CompilerError(Exception):
    """With all that the compiler said."""


@dataclass(frozen=True)
class Usage:
    """What one work item of a kernel takes."""

    registers: int
    spilled_bytes: int
    stack_bytes: int


def programs() -> dict[str, str]:
    """The source of each built-in model's program, and of each shared file that has kernels, by name."""
    sources = {}
    for model in BUILT_IN.values():
        package = f"workbench.models.{model.home.kernels.name}."
        modules = [module for name, module in list(sys.modules.items()) if name.startswith(package)]
        (program,) = {value for module in modules for value in vars(module).values() if isinstance(value, Program)}
        sources[model.name] = program.for_a_gpu.source
    within_models = "".join(sources.values())
    for path in sorted(KERNELS.glob("common/*.cl")):
        if "kernel void" in path.read_text("utf-8") and f'"common/{path.name}"' not in within_models:
            sources[f"common/{path.stem}"] = kernel_source(path)
    return sources | {"common/reducing": reducing.source()}


def _run(command, text):
    result = subprocess.run(command, input=text, capture_output=True, text=True)
    if result.returncode:
        raise CompilerError(result.stderr)
    return result


def _number(pattern, text):
    return int(re.search(pattern, text)[1])


def compile_for_nvidia(source: str) -> dict[str, Usage]:
    """What each kernel takes on sm_90, which is an H100."""
    assembly = _run([*CLANG, *FOR_NVIDIA, *NVIDIA_LIBRARY, "-o", "-", "-"], source).stdout
    ptxas = distribution("nvidia-cuda-nvcc-cu12").locate_file("nvidia/cuda_nvcc/bin/ptxas")
    with tempfile.TemporaryDirectory() as folder:
        command = [ptxas, "-arch=sm_90", "--verbose", "--warning-as-error", "-o", f"{folder}/out", "-"]
        report = _run(command, assembly).stderr
    usages = {}
    for part in report.split("Compiling entry function '")[1:]:
        # The part of a kernel also lists each function that it calls.
        spills = sum(map(int, re.findall(r"(\d+) bytes spill stores", part)))
        stack = _number(r"(\d+) bytes stack frame", part)
        usages[part.partition("'")[0]] = Usage(_number(r"Used (\d+) registers", part), spills, stack)
    return usages


def compile_for_amd(source: str) -> dict[str, Usage]:
    """What each kernel takes on gfx1030, which is a Radeon RX 6800. The registers are its vector registers."""
    (library,) = Path("/usr/lib").glob("*/amdgcn/bitcode")
    assembly = _run([*CLANG, *FOR_AMD, f"--rocm-device-lib-path={library}", "-o", "-", "-"], source).stdout
    usages = {}
    for part in assembly.split("\n  - .args:")[1:]:
        usages[re.search(r"\.symbol: +(\w+)\.kd", part)[1]] = Usage(
            registers=_number(r"\.vgpr_count: +(\d+)", part),
            spilled_bytes=4 * _number(r"\.vgpr_spill_count: +(\d+)", part),
            stack_bytes=_number(r"\.private_segment_fixed_size: +(\d+)", part),
        )
    return usages
