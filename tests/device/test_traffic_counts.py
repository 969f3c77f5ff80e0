"""A device counts what passes between it and the host."""

import numpy as np

import workbench
from workbench.device.device import Device
from workbench.device.discovery import open_device
from workbench.device.kernel import Kernel
from workbench.device.traffic import Traffic


def test_launches_reads_waits_and_bytes_are_counted():
    device = open_device()
    small, large = device.upload(np.zeros(10, np.int32)), device.upload(np.zeros(2**22, np.uint8))
    kernel = Kernel(device, device.build("kernel void one(global int *out) { *out = 1; }"), "one", small)
    with device.traffic.during() as counted:
        kernel.launch((1,), (1,))
        device.finish()
        device.finish()  # There is nothing left to wait for.
        small.write(np.arange(3), 1)
        large.write(np.ones(2**22))
        assert small.read(0, 4).tolist() == [1, 0, 1, 2]
        assert [part.sum() for part in device.read_together(small.part(), large.part(5, 100))] == [4, 100]
        small.read(0, 0)
    assert counted == Traffic(launches=1, reads=2, waits=2, bytes_read=16 + 40 + 100, bytes_written=12 + 2**22)


def test_a_write_that_does_not_wait_keeps_the_values_that_it_was_given():
    device = open_device()
    array = device.upload(np.zeros(1000, np.int64))
    value = np.zeros(1, np.int64)
    for place in range(array.size):
        value[0] = place
        array.write(value, place)
    assert array.read().tolist() == list(range(array.size))


def test_a_profile_has_the_kernels_of_an_engine_that_only_reads_after_its_ticks():
    device = Device(open_device().handle, profile=True)
    run = workbench.new(model="plants", width=16, height=16, device=device, sample_every=0)
    device.kernel_seconds.clear()
    run.step(3)
    assert device.kernel_seconds["decide"] > 0
