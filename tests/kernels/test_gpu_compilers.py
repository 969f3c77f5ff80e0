"""Every program compiles for NVIDIA's and AMD's GPUs without a warning, and within a budget of registers."""

import functools
import re

import pytest
from support.gpu_compilers import KERNELS, CompilerError, compile_for_amd, compile_for_nvidia, programs

SOURCES = programs()
COMPILERS = {"NVIDIA": compile_for_nvidia, "AMD": compile_for_amd}


@functools.cache
def usages(maker, name):
    return COMPILERS[maker](SOURCES[name])


@pytest.mark.parametrize("maker", COMPILERS)
@pytest.mark.parametrize("name", SOURCES)
def test_every_kernel_compiles_without_a_warning(maker, name):
    written = re.findall(r"^kernel void (\w+)", SOURCES[name], re.MULTILINE)
    assert written
    only_for_a_cpu = {"run_ticks"}
    assert set(usages(maker, name)) >= set(written) - only_for_a_cpu


@pytest.mark.parametrize("name", SOURCES)
def test_no_kernel_spills_or_takes_more_than_128_registers_on_an_h100(name):
    """With more, fewer than 512 work items fit a multiprocessor, too few to hide the wait for memory."""
    greedy = {kernel: use for kernel, use in usages("NVIDIA", name).items() if use.registers > 128 or use.spilled_bytes}
    assert greedy == {}


def test_every_file_of_kernels_is_in_a_program_that_is_compiled():
    compiled = "".join(SOURCES.values())
    assert [path for path in KERNELS.glob("*/*.cl") if f'"{path.parent.name}/{path.name}"' not in compiled] == []


@pytest.mark.parametrize("maker", COMPILERS)
def test_a_warning_is_an_error(maker):
    with pytest.raises(CompilerError, match="unused variable"):
        COMPILERS[maker]("kernel void idle(global int *out) { int unused; *out = 1; }")
