"""Which device each model gets, on a machine with GPUs that are only stood in for."""

from types import SimpleNamespace

import pyopencl as cl
import pytest
from workbench.ui.session.devices import DeviceChooser
from workbench.ui.session.settings import Settings

from workbench import DeviceError
from workbench.models.registry import BUILT_IN
from workbench.runs.verification import choosing
from workbench.runs.verification.choosing import choose_device, device_for
from workbench.runs.verification.verdicts import Verdict

PLANTS, ATOMS = BUILT_IN["plants"], BUILT_IN["atoms"]


class StandIn:
    host_unified_memory = False
    max_clock_frequency = 1000
    version = ""

    def __init__(self, name, kind, units):
        self.name, self.type, self.max_compute_units = name, kind, units
        self.platform = SimpleNamespace(name="Maker")


DEVICES = [
    StandIn("processor", cl.device_type.CPU, 64),
    StandIn("small card", cl.device_type.GPU, 8),
    StandIn("large card", cl.device_type.GPU, 40),
]


@pytest.fixture(autouse=True)
def failing(monkeypatch):
    """The pairs of a device's name and a model whose trials fail."""
    pairs = set()

    def verdict(device, model):
        return Verdict("it is out of order" if (device.name, model) in pairs else "")

    monkeypatch.setattr(cl, "get_platforms", lambda: [SimpleNamespace(get_devices=lambda: DEVICES)])
    monkeypatch.setattr(choosing, "known_verdict", verdict)
    monkeypatch.setattr(choosing, "is_settled_here", lambda *_: True)
    monkeypatch.setattr(choosing, "open_once", lambda device: device.name)
    monkeypatch.delenv("MICROCOSM_DEVICE")
    monkeypatch.delenv("MICROCOSM_TRIALS")
    return pairs


def test_atoms_run_on_the_cpu_and_the_other_models_on_the_best_gpu():
    chosen = {name: device_for(model) for name, model in BUILT_IN.items()}
    assert chosen == dict.fromkeys(BUILT_IN, "large card") | {"atoms": "processor"}


def test_atoms_run_on_a_gpu_if_it_is_named_or_the_cpu_fails(failing):
    assert device_for(ATOMS, "gpu") == "large card"
    failing.add(("processor", ATOMS))
    assert device_for(ATOMS) == "large card"


def test_a_failure_with_one_model_costs_no_other_its_device(failing):
    failing.add(("large card", PLANTS))
    assert (device_for(PLANTS), device_for(BUILT_IN["microcosm"])) == ("small card", "large card")


def test_only_a_device_that_matches_takes_over_from_a_named_one(failing):
    failing |= {("large card", PLANTS), ("small card", PLANTS)}
    with pytest.raises(DeviceError, match=r"on device 0, large card .*; or on device 1, small card"):
        device_for(PLANTS, "gpu")


def test_a_hosts_workers_take_its_gpus_in_turn_and_pass_over_one_that_fails(failing):
    def taken():
        return [choose_device(PLANTS, turn=turn).device for turn in range(3)]

    assert taken() == ["large card", "small card", "large card"]
    failing.add(("small card", PLANTS))
    assert taken() == ["large card"] * 3


def test_the_window_remembers_a_chosen_gpu_but_leaves_atoms_on_the_cpu():
    DeviceChooser(Settings(), None, print).pick(PLANTS, 1, "small card (Maker)")
    next_launch = DeviceChooser(Settings(), None, print)
    assert (next_launch.choose(PLANTS), next_launch.choose(ATOMS)) == ("small card", "processor")


def test_the_window_says_once_that_it_has_passed_over_the_remembered_device(failing):
    Settings().set("device", "small card (Maker)")
    failing.add(("small card", PLANTS))
    chooser = DeviceChooser(Settings(), None, (told := []).append)
    assert [chooser.choose(PLANTS), chooser.choose(PLANTS)] == ["large card"] * 2
    (notice,) = told
    assert notice.startswith("device 1, small card (Maker), was passed over, as it is out of order. Plants runs on")
