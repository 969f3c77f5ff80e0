"""The trials reach every rule in the kernels, and catch a fault that a real driver has."""

import re

import pytest
from support.kernel_coverage import MarkingDevice
from support.worlds import python

from workbench.device.schedule import Schedule
from workbench.models.registry import BUILT_IN
from workbench.runs.verification.trials import trials_of
from workbench.testing.drivers import RUSTICL_ENVIRONMENT

pytestmark = pytest.mark.slow

ONLY_FOR_THE_SCREEN = {"microcosm/picture.cl", "microcosm/stocks.cl", "pair_rules/picture.cl"}
"""Files whose kernels look at a world when the user asks, and that no tick or edit runs."""
DOES_NOTHING = re.compile(r"\) return;")
"""A guard that only leaves, as when a work item lies beyond the grid or a list is full."""
NO_RULES = {
    "atoms/motion.cl": ["if ((partner == WALL) != "],  # Walls are met first, and their molecules then meet no atom.
    "microcosm/chemistry.cl": ["if (giver != heir) "],  # Only when chosen cells are counted apart.
    "microcosm/crew.cl": ["else if (length_of(band.top) "],  # Only with several threads.
    "plants/mutants.cl": ["if (slot >= w->slots) "],  # The store of genomes is full.
}


def is_rule(file, text):
    is_excused = any(start in text for start in NO_RULES.get(file, ()))
    return file not in ONLY_FOR_THE_SCREEN and not DOES_NOTHING.search(text) and not is_excused


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_trials_call_every_function_and_take_every_case_and_branch(name):
    """A CPU and a GPU each have some code of their own, so either may reach a place."""
    model = BUILT_IN[name]
    devices = [MarkingDevice(model.home.kernels.name, schedule) for schedule in (None, Schedule(1, (32, 2)))]
    for device in devices:
        assert [trial.fault_in(trial.run(device)) for trial in trials_of(model)] == [""] * len(trials_of(model))
    unreached = set.intersection(*(device.unreached() for device in devices))
    print(f"{name}: {len(devices[0].places) - len(unreached)} of {len(devices[0].places)} places are reached")
    assert [f"{file}:{line}: {text}" for file, line, _, text in sorted(unreached) if is_rule(file, text)] == []


ON_MESA = """
from workbench.device.device import Device
from workbench.device.discovery import open_device
from workbench.models.registry import BUILT_IN
from workbench.runs.verification.trials import trials_of

device = Device(open_device("rusticl").handle)
{undo}
for trial in trials_of(BUILT_IN["{name}"]):
    if fault := trial.fault_in(trial.run(device)):
        raise SystemExit(fault)
"""


@pytest.mark.parametrize("name", BUILT_IN)
def test_mesa_passes_the_trials(name):
    result = python(ON_MESA.format(undo="", name=name), **RUSTICL_ENVIRONMENT)
    assert result.returncode == 0, result.stderr


WITH_PLAIN_COMPARISONS = """
def build(source, build_as_it_is=device.build):
    source = source.replace("return min(one, other);", "return one < other ? one : other;")
    return build_as_it_is(source.replace("return max(one, other);", "return one > other ? one : other;"))

device.build = build
"""
"""Takes out our way round the comparison that Mesa 22.3 miscompiles."""


def test_the_trials_catch_a_real_miscompilation():
    result = python(ON_MESA.format(undo=WITH_PLAIN_COMPARISONS, name="microcosm"), **RUSTICL_ENVIRONMENT)
    assert result.stderr.splitlines()[-1].startswith("a wrong "), result.stderr
