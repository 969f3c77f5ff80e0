"""What a run makes of an engine that gives less than it might, or gives it carelessly."""

import numpy as np
import pytest
from support.worlds import busy

import workbench
from workbench.device.discovery import open_device
from workbench.device.kernel import Kernel
from workbench.runs.describing import plain_description


def answering(monkeypatch, change):
    run = busy()
    honest = run.engine.statistics
    monkeypatch.setattr(run.engine, "statistics", lambda: [change(values) for values in honest()])
    return run


def test_numpys_numbers_become_plain_and_nan_a_blank(monkeypatch):
    run = answering(monkeypatch, lambda values: values | {"births": np.int64(3), "mean_age": np.float32("nan")})
    statistics = run.step().statistics()
    assert (type(statistics["births"]), statistics["mean_age"]) == (int, None)


def test_a_missing_statistic_is_named(monkeypatch):
    run = answering(monkeypatch, lambda values: {name: value for name, value in values.items() if name != "births"})
    with pytest.raises(workbench.InvariantError, match="microcosm gave no value for its statistic births"):
        run.step().statistics()


def test_a_plain_description_names_the_cell_and_its_categories():
    run = workbench.new(model="plants", width=16, height=16)
    cells = run.cells()
    described = plain_description(run.model, run.parameters, run.engine, int(cells["tile"][0]), None)
    shown = {node.name: node.value for node in described.nodes}
    assert (described.cell, shown["Cell type"], shown["Poison"]) == (cells["id"][0], "sprout", "clean")


def test_a_site_outside_the_world_is_refused():
    with pytest.raises(workbench.InputError, match="site must be"):
        busy().describe(19 * 13)


def test_a_kernel_that_does_not_compile_or_exist_is_named():
    device = open_device()
    with pytest.raises(workbench.DeviceError, match=r"the kernels do not compile .*missing_name"):
        device.build("kernel void one(global int *out) { *out = missing_name; }")
    with pytest.raises(TypeError, match="no kernel named two"):
        Kernel(device, device.build("kernel void one(global int *out) { *out = 1; }"), "two")
