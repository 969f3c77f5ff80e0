"""What a world takes of a device's memory: in which pieces, at its peak, and once it is closed."""

import gc
import weakref

import pyopencl as cl
import pytest
from support.lively import contract_of, edit_in_every_way

import workbench
from workbench.device import arrays
from workbench.device.device import Device
from workbench.models.microcosm import memory as microcosm_memory
from workbench.models.microcosm.parameters import SOUP
from workbench.models.registry import BUILT_IN
from workbench.runs.scenario import presets

MIB = 2**20
SMALLEST_LIMIT = 128 * MIB
"""Every OpenCL device allows a buffer this, or a quarter of its memory if that is more."""
EXTREMES = {
    "microcosm": [{f"initial_{kind.lower()}": share for kind in SOUP} for share in (0, 1)],
    "plants": [{"founder_spacing": spacing, "genes": genes} for spacing in (1, 4) for genes in (1, 4, 32)],
}


@pytest.mark.parametrize("name", BUILT_IN)
def test_no_buffer_of_the_largest_worlds_is_over_a_quarter_of_their_memory(name):
    model = BUILT_IN[name]
    largest = {side: model.parameters[side].stored_range[1] for side in ("width", "height")}
    for preset in presets(model).values():
        for changes in ({}, *EXTREMES.get(name, ())):
            sizes = model.device_bytes({**preset.parameters, **largest, **changes})
            assert max(sizes) <= max(sum(sizes) / 4, SMALLEST_LIMIT), (preset.title, changes)


class Buffers:
    """The bytes of all that are alive."""

    def __init__(self):
        self.now = self.peak = self.largest = 0

    def add(self, size):
        self.now += size
        self.peak = max(self.peak, self.now)
        self.largest = max(self.largest, size)


@pytest.fixture
def buffers(monkeypatch):
    counted = Buffers()

    class CountedBuffer(cl.Buffer):
        def __init__(self, context, flags, size):
            super().__init__(context, flags, size)
            counted.add(size)
            weakref.finalize(self, counted.add, -size)

    monkeypatch.setattr(cl, "Buffer", CountedBuffer)
    return counted


@pytest.mark.parametrize(
    ("name", "parameters"),
    [("microcosm", {"initial_cells": 256 * 256}), ("plants", {"founder_spacing": 2}), ("morphogenesis", {})],
)
def test_the_estimate_covers_the_temporary_buffers_too(name, parameters, buffers, monkeypatch):
    # The pieces in which a world crosses shrink with this world, which is a 64th of a large one.
    monkeypatch.setattr(arrays, "TRANSFER_BYTES", arrays.TRANSFER_BYTES // 64)
    monkeypatch.setattr(microcosm_memory, "_ROWS_AT_ONCE", microcosm_memory._ROWS_AT_ONCE // 64)
    estimates = []
    monkeypatch.setattr(Device, "require_memory", lambda _device, _what, sizes: estimates.append(sum(sizes)))

    run = workbench.new(model=name, width=256, height=256, **parameters).step(2)
    run.edit("cut" if name == "morphogenesis" else "kill", {"x": 0, "y": 0, "width": 256, "height": 128})
    assert run.step(1).seek(1).digest()
    assert run.statistics()
    assert 0.9 * max(estimates) < buffers.peak <= max(estimates) + arrays.TRANSFER_BYTES
    assert buffers.largest <= buffers.peak / 4


@pytest.fixture
def no_collector():
    """Memory that waits for Python's collector of cycles may wait for long."""
    gc.disable()
    yield
    gc.enable()


@pytest.mark.parametrize("name", BUILT_IN)
@pytest.mark.usefixtures("no_collector")
def test_a_run_that_is_forgotten_frees_every_buffer_at_once(name, buffers):
    run = edit_in_every_way(workbench.new(contract_of(name).lively()).step(20)).step(2).seek(5)
    assert all([run.cells(), run.describe(0), run.statistics()])
    assert buffers.now > 0
    del run
    assert buffers.now == 0


def test_a_closed_run_has_freed_its_buffers_and_says_that_it_is_closed(buffers):
    with workbench.new(width=16, height=16) as run:
        run.step(2)
    assert (buffers.now, repr(run)) == (0, "<closed run>")
    with pytest.raises(workbench.InputError, match="has been closed"):
        run.step(1)
    run.close()
