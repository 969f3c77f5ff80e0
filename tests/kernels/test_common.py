"""The shared kernel functions, each called from a small kernel of its own."""

import numpy as np
import pytest

from workbench.device.arrays import DeviceArray
from workbench.device.device import Device, kernel_source
from workbench.device.discovery import open_device
from workbench.device.kernel import Kernel
from workbench.device.schedule import Schedule
from workbench.sdk.fields import FIXED_BITS, FRACTION_BITS, ONE

RANDOM = np.random.default_rng(0)


def evaluate(statement, a, b, outputs=None):
    device = open_device()
    source = f"#define FIXED_BITS {FIXED_BITS}\n#define FRACTION_BITS {FRACTION_BITS}\n"
    source += kernel_source("common/fixed.cl", "common/random.cl", "common/totals.cl")
    source += f"""kernel void trial(global long *as, global long *bs, global long *out) {{
        const int i = get_global_id(0); const long a = as[i], b = bs[i]; {statement}; }}"""
    out = DeviceArray(device, np.int64, outputs or len(a))
    out.clear()
    inputs = (device.upload(np.broadcast_to(values, len(a)).astype(np.int64)) for values in (a, b))
    Kernel(device, device.build(source), "trial", *inputs, out).launch((len(a),), (1,))
    return out.read()


def test_times_rounds_to_nearest_even_where_the_plain_product_would_overflow():
    a, b = RANDOM.integers(-(2**50), 2**50, 1000), RANDOM.integers(-(2**30), 2**30, 1000)
    expected = [(x * y + ONE // 2) >> FIXED_BITS for x, y in zip(a.tolist(), b.tolist(), strict=True)]
    assert evaluate("out[i] = times(a, b)", a, b).tolist() == expected


def test_division_rounds_both_signs_alike():
    assert evaluate("out[i] = divide_rounded(a, b)", np.array([-13, -12, 0, 12, 13]), 25).tolist() == [-1, 0, 0, 0, 1]


@pytest.mark.parametrize("exponent", [0.1, 1, 1.6, 4])
def test_powers(exponent):
    bases, power = np.append(0, np.geomspace(1, 200 * ONE, 2000).round()), round(exponent * ONE)
    got = evaluate("out[i] = power_of(a, b)", bases, power)
    assert got == pytest.approx((bases / ONE) ** (power / ONE) * ONE, rel=1e-5, abs=1)


@pytest.mark.parametrize("sigma", [1, ONE // 5, 1000 * ONE])
def test_the_bell_curve(sigma):
    distances = (np.linspace(-10, 10, 2001) * sigma).round()
    got = evaluate("out[i] = bell(a, b)", distances, sigma)
    assert got == pytest.approx(np.exp(-0.5 * (distances / sigma) ** 2) * ONE, abs=2)


def test_totals_carry_and_borrow_in_any_order():
    amounts = RANDOM.integers(-(2**40), 2**40, 5000)
    assert evaluate("add_to_total((global Total *)out, a)", amounts, 0, outputs=1) == [amounts.sum()]


@pytest.mark.parametrize("key", ["key_of_tick(a, 1), 1, 1", "key_of_tick(1, a), 1, 1", "key_of_tick(1, 1), a, b"])
def test_neighbouring_seeds_ticks_and_sites_draw_independently(key):
    draws = evaluate(f"Random r = open_stream({key}); out[i] = draw_below(&r, 8)", np.arange(64_001), 3)
    pairs = np.bincount(draws[:-1] * 8 + draws[1:])
    assert ((pairs - 1000) ** 2 / 1000).sum() < 110  # chi-squared with 63 degrees of freedom


@pytest.mark.parametrize("span", [1, 5, 64, 100, 512])
@pytest.mark.parametrize("density", [0.002, 0.5, 1])
def test_finding_sites_lists_each_match_once_and_in_order(span, density):
    device, width, height = Device(open_device().handle, Schedule(span, (1, 1))), 601, 3
    source = f"#define FIXED_BITS {FIXED_BITS}\n#define FRACTION_BITS {FRACTION_BITS}\n"
    source += kernel_source("common/fixed.cl", "common/grid.cl")
    source += f"""kernel void trial(global const int *marks, global int *ranks) {{
        const Grid grid = {{{width}, {height}}}; const Span span = own_span(grid); Sites sites;
        FIND_SITES(sites, grid, span, marks[tile] != 0)
        FOR_SITES(sites, grid, ranks[site.tile] += 1 + index) }}"""
    marks = (RANDOM.random((height, width)) < density).astype(np.int32)
    ranks = device.upload(np.zeros_like(marks))
    Kernel(device, device.build(source), "trial", device.upload(marks), ranks).launch_over_grid(width, height)
    expected = np.hstack([marks[:, x : x + span].cumsum(axis=1) for x in range(0, width, span)]) * marks
    assert ranks.read().tolist() == expected.ravel().tolist()
