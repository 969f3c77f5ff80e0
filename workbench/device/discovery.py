"""Lists OpenCL devices, best first, and opens one that passes a trial."""

import functools
import os
import sys
import weakref
from contextlib import suppress
from typing import Any, NoReturn

import numpy as np
import pyopencl as cl

from workbench.device.device import Device, device_errors, is_llvmpipe, is_pocl, kernel_source, name_of
from workbench.errors import DeviceError, InputError, quoted

INSTALL_ADVICE = {
    "win32": "install the driver from your graphics card's maker, or Intel's CPU Runtime for OpenCL",
    "darwin": "OpenCL is part of macOS, but not of every virtual machine that runs it",
}.get(
    sys.platform,
    "install your GPU's OpenCL driver, or PoCL to run on the CPU (Debian and Ubuntu: sudo apt install pocl-opencl-icd)",
)


class _ForkGuard:
    """OpenCL's threads do not survive a fork, so a child that used its parent's OpenCL would wait for ever."""

    def __init__(self) -> None:
        self.has_started = False
        self.devices: weakref.WeakSet[Device] = weakref.WeakSet()
        self._is_forked = False
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._note_fork)

    def _note_fork(self) -> None:
        self._is_forked = self.has_started
        for device in self.devices:
            device.__class__ = _InheritedDevice

    def check(self) -> None:
        if self._is_forked:
            _refuse_fork()


def _refuse_fork() -> NoReturn:
    raise DeviceError(
        "OpenCL does not work in a process that was forked from one that had used it; start the workers afresh, "
        'as with multiprocessing.get_context("spawn").Pool(), or use workbench.sweep'
    )


class _InheritedDevice(Device):
    """What the device of a parent's runs becomes in a forked child."""

    def __getattribute__(self, name: str) -> Any:
        if name in ("context", "queue"):
            _refuse_fork()
        return super().__getattribute__(name)


_FORKS = _ForkGuard()


def rank(device: cl.Device) -> tuple[bool, bool, bool, int]:
    """Larger is better: GPUs, those with memory of their own first, and then PoCL's CPU."""
    is_gpu = bool(device.type & cl.device_type.GPU)
    return (
        is_gpu,
        is_gpu and not device.host_unified_memory,
        not is_gpu and is_pocl(device),
        device.max_compute_units * device.max_clock_frequency,
    )


def list_devices() -> list[cl.Device]:
    _FORKS.check()
    _FORKS.has_started = True
    found: list[cl.Device] = []
    # OpenCL reports "no platforms", and a platform "no devices", as errors.
    with suppress(cl.Error):
        for platform in cl.get_platforms():
            with suppress(cl.Error):
                found += platform.get_devices()
    if not found:
        raise DeviceError(f"no OpenCL device was found; {INSTALL_ADVICE}")
    return sorted(found, key=rank, reverse=True)


def kind_of(device: cl.Device) -> str:
    if device.type & cl.device_type.GPU:
        return "GPU"
    return "CPU" if device.type & cl.device_type.CPU else "accelerator"


@device_errors()
def open_tested(candidate: cl.Device) -> Device:
    """Opens a device, once it has built a small kernel and computed the right answer."""
    device = Device(candidate)
    _FORKS.devices.add(device)
    numbers = 64
    total = device.upload(np.zeros(1, np.uint32))
    probe = device.kernel(device.build(kernel_source("common/probe.cl")), "probe", total)
    probe.launch((numbers,), (1,))
    if total.read()[0] != sum(number * number for number in range(numbers)):
        raise DeviceError("it gave a wrong answer in a trial")
    return device


def _matching(wanted: str, devices: list[cl.Device]) -> list[cl.Device]:
    if wanted.isdecimal():
        return [device for number, device in enumerate(devices) if str(number) == wanted]
    if wanted in ("", "cpu", "gpu"):
        return [device for device in devices if wanted in kind_of(device).lower() and not is_llvmpipe(device)]
    return [device for device in devices if wanted in f"{name_of(device)} {device.version}".lower()]


@functools.cache
def _open_matching(wanted: str) -> Device:
    candidates = _matching(wanted, list_devices())
    if not candidates and not wanted:
        raise DeviceError(f"no OpenCL device is fit for use; {INSTALL_ADVICE}")
    if not candidates:
        raise InputError(f"no OpenCL device matches {quoted(wanted)}; `microcosm devices` lists them")
    failures = []
    for candidate in candidates:
        try:
            return open_tested(candidate)
        except DeviceError as error:
            failures.append(f"{candidate.name}: {error}")
    raise DeviceError(f"no OpenCL device works ({'; '.join(failures)}); {INSTALL_ADVICE}")


def open_device(wanted: Device | str | int | None = None) -> Device:
    """The best working device, or the best that matches a number, `cpu`, `gpu` or part of a name."""
    _FORKS.check()
    if isinstance(wanted, Device):
        return wanted
    return _open_matching(str(os.environ.get("MICROCOSM_DEVICE", "") if wanted is None else wanted).strip().lower())


def reopen_device() -> Device:
    """The best device that works now, opened afresh, for when the one in use has failed."""
    _open_matching.cache_clear()
    return open_device()


def open_nth_device(rank: int) -> Device:
    """For one of several processes on a host: they take its GPUs in turn, unless MICROCOSM_DEVICE names a device."""
    gpus = [number for number, device in enumerate(list_devices()) if kind_of(device) == "GPU"]
    return open_device(gpus[rank % len(gpus)] if gpus and not os.environ.get("MICROCOSM_DEVICE") else None)
