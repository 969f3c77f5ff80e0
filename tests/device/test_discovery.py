from types import SimpleNamespace

import pyopencl as cl
import pytest

from workbench import DeviceError, InputError
from workbench.device import discovery


def mock(name, kind, platform="Vendor", unified=False, units=8):
    facts = {"host_unified_memory": unified, "max_compute_units": units, "max_clock_frequency": 1000, "version": ""}
    return SimpleNamespace(name=name, type=kind, platform=SimpleNamespace(name=platform), **facts)


DEVICES = [
    mock("llvmpipe", cl.device_type.CPU, "rusticl", units=64),
    mock("pthread", cl.device_type.CPU, "Portable Computing Language"),
    mock("integrated", cl.device_type.GPU, unified=True, units=96),
    mock("small card", cl.device_type.GPU),
    mock("large card", cl.device_type.GPU, units=40),
]


@pytest.fixture
def broken(monkeypatch):
    """Stands DEVICES in for the real ones. Those named in the returned set fail their trial."""
    names = set()

    def trial(device):
        if device.name in names:
            raise DeviceError("out of order")
        return device.name

    monkeypatch.setattr(cl, "get_platforms", lambda: [SimpleNamespace(get_devices=lambda: DEVICES)])
    monkeypatch.setattr(discovery, "open_once", trial)
    monkeypatch.delenv("MICROCOSM_DEVICE")
    return names


def test_the_best_working_gpu_is_chosen_and_else_pocl(broken):
    for expected in ("large card", "small card", "integrated", "pthread"):
        assert discovery.open_device() == expected
        broken.add(expected)
    with pytest.raises(DeviceError, match=r"large card: out of order.*install"):
        discovery.open_device()


@pytest.mark.parametrize(
    ("wanted", "name"), [(1, "small card"), ("CPU", "pthread"), ("gpu", "large card"), ("Rusticl", "llvmpipe")]
)
def test_a_device_can_be_named(broken, wanted, name):
    assert discovery.open_device(wanted) == name


@pytest.mark.parametrize("wanted", [5, "abacus"])
def test_an_unknown_device_is_refused(broken, wanted):
    with pytest.raises(InputError, match="microcosm devices"):
        discovery.open_device(wanted)
