"""Nothing depends on what some drivers are reported to get wrong."""

import numpy as np
import pyopencl as cl
import pytest
from support.lively import contract_of
from support.worlds import python

from workbench.device import arrays
from workbench.device.arrays import DeviceArray
from workbench.device.device import Device
from workbench.device.discovery import open_device
from workbench.device.schedule import Schedule
from workbench.models.registry import BUILT_IN
from workbench.testing.drivers import RUSTICL_ENVIRONMENT


@pytest.mark.parametrize("model", BUILT_IN)
def test_no_model_asks_the_driver_to_fill_a_buffer(model, monkeypatch):
    def refuse(*_, **__):
        raise AssertionError("clEnqueueFillBuffer was called")

    for module, name in ((cl, "enqueue_fill_buffer"), (cl, "enqueue_fill"), (cl._cl, "_enqueue_fill_buffer")):
        monkeypatch.setattr(module, name, refuse)
    contract = contract_of(model)
    run = contract.story()
    assert run.statistics()
    assert run.digest()[:16] == contract.digests[run.model.rules_version]


@pytest.mark.parametrize("schedule", [None, Schedule(1, (32, 2))], ids=["spans", "tiles"])
def test_clearing_sets_every_byte_of_an_array_of_any_length(schedule):
    device = Device(open_device().handle, schedule)
    for length in (1, 7, 8, 9, 4095, 4096, 4097, 10_000):
        array = device.upload(np.ones(length, np.uint8))
        for byte in (0xFF, 0x80, 0):
            array.clear(byte)
            assert array.read().tolist() == [byte] * length


def test_items_that_are_moved_in_pieces_all_arrive(monkeypatch):
    monkeypatch.setattr(arrays, "TRANSFER_BYTES", 1000)
    array, places = DeviceArray(open_device(), np.int32, 500), np.random.default_rng(1).permutation(500)
    array.put(places, np.arange(500))
    assert array.read()[places].tolist() == array.take(places).tolist() == list(range(500))


def test_the_compiler_is_given_no_include_path():
    device = open_device()
    program = device.build("kernel void one(global int *out) { *out = 1; }")
    options = program.get_build_info(device.handle, cl.program_build_info.OPTIONS).split()
    assert "-cl-std=CL1.2" in options
    assert [option for option in options if option.startswith("-I") or "/" in option] == []


def test_a_driver_builds_though_pyopencl_cannot_store_the_binary(tmp_path):
    (tmp_path / "pyopencl").touch()
    program = "from workbench.device.discovery import open_device; print(open_device('rusticl').name)"
    result = python(program, XDG_CACHE_HOME=str(tmp_path), **RUSTICL_ENVIRONMENT)
    assert ("llvmpipe" in result.stdout, result.stderr) == (True, "")
