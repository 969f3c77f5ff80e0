"""Lists OpenCL devices, best first, and opens them."""

import functools
import os
import sys
import weakref
from collections import deque
from contextlib import suppress
from typing import Any, NoReturn

import numpy as np
import pyopencl as cl

from workbench.device.device import Device, device_errors, is_llvmpipe, is_pocl, kernel_source, name_of
from workbench.device.kernel import Kernel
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
refuse_if_forked = _FORKS.check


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
    refuse_if_forked()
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
    probe = Kernel(device, device.build(kernel_source("common/probe.cl")), "probe", total)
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


def candidates_for(wanted: str | int | None, *, prefer_cpu: bool = False, turn: int = 0) -> list[cl.Device]:
    """The devices that match a number, `cpu`, `gpu` or part of a name, best first. None means MICROCOSM_DEVICE.

    With a `turn`, that many of the GPUs go behind the other GPUs.
    """
    text = str(os.environ.get("MICROCOSM_DEVICE", "") if wanted is None else wanted).strip().lower()
    candidates = _matching(text, list_devices())
    if not candidates and not text:
        raise DeviceError(f"no OpenCL device is fit for use; {INSTALL_ADVICE}")
    if not candidates:
        raise InputError(f"no OpenCL device matches {quoted(text)}; `microcosm devices` lists them")
    gpus = deque(device for device in candidates if kind_of(device) == "GPU")
    gpus.rotate(-turn)
    others = [device for device in candidates if kind_of(device) != "GPU"]
    return [*others, *gpus] if prefer_cpu else [*gpus, *others]


def identity_of(device: cl.Device) -> dict[str, str | int]:
    """What tells a device and its driver from any other, in every process. `twin` numbers cards of one make."""
    twins = [other for other in list_devices() if name_of(other) == name_of(device)]
    return {
        "name": name_of(device),
        "twin": twins.index(device),
        "driver": device.driver_version.strip(),
        "opencl": device.version.strip(),
        "platform": device.platform.version.strip(),
    }


@functools.cache
def open_once(candidate: cl.Device) -> Device:
    """As `open_tested`, but all who ask share one context, and so the programs that it has built."""
    return open_tested(candidate)


def forget_open_devices() -> None:
    """For when one has failed: whichever is asked for next is opened and tested afresh."""
    open_once.cache_clear()


def open_device(wanted: Device | str | int | None = None) -> Device:
    """The best device that matches and opens. To run a model, use `device_for`, which also verifies it."""
    refuse_if_forked()
    if isinstance(wanted, Device):
        return wanted
    failures = []
    for candidate in candidates_for(wanted):
        try:
            return open_once(candidate)
        except DeviceError as error:
            failures.append(f"{candidate.name}: {error}")
    raise DeviceError(f"no OpenCL device works ({'; '.join(failures)}); {INSTALL_ADVICE}")
