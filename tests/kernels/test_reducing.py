"""Folding rows, counting values and reading lists on a device, against NumPy."""

from collections import Counter

import numpy as np
import pytest
from support.gpu_variant import like_a_gpu

from workbench.device.discovery import open_device
from workbench.device.lists import ListReader
from workbench.device.reducing import Marks, RowFolder, ValueCounter

RANDOM = np.random.default_rng(0)


@pytest.fixture(params=[open_device, like_a_gpu], ids=["spans", "tiles"])
def device(request):
    return request.param()


def as_dicts(counts):
    return [dict(zip(own.values.tolist(), own.items.tolist(), strict=True)) for own in counts]


@pytest.mark.parametrize("rows", [1, 2, 64, 65, 4097])
def test_rows_fold_to_their_sums_and_extremes(device, rows):
    table = RANDOM.integers(-(2**48), 2**48, (3, rows, 3))
    (folded,) = device.read_together(RowFolder(device.upload(table), 3, rows, ["sum", "least", "most"]).fold())
    expected = [table[:, :, 0].sum(axis=1), table[:, :, 1].min(axis=1), table[:, :, 2].max(axis=1)]
    assert folded.reshape(3, 3).T.tolist() == np.array(expected).tolist()


@pytest.mark.parametrize(("length", "kinds"), [(1, 1), (300, 5), (300, 10**6), (20_001, 3000), (20_001, 10**9)])
def test_marked_values_are_counted_however_many_differ(device, length, kinds):
    # Some differ only in their high words, and some worlds' are sorted, so that neighbours are equal.
    values = RANDOM.integers(0, kinds, (4, length)) << RANDOM.choice([0, 32], (4, length))
    values[1].sort()
    marks = RANDOM.integers(0, 4, values.shape, np.uint8)
    marks[2] = 0
    counter = ValueCounter(device.upload(values), 4, Marks(device.upload(marks), range(1, 3)))
    expected = [Counter(own[(marked == 1) | (marked == 2)].tolist()) for own, marked in zip(values, marks, strict=True)]
    assert as_dicts(counter.count()[0]) == expected
    with device.traffic.during() as again:
        assert as_dicts(counter.count()[0]) == expected
    assert again.stops == 1


def test_without_marks_all_but_zeros_are_counted_afresh_each_time(device):
    values = device.upload(np.array([0, 7, 7, 0, 7, 2**32 - 1], np.uint32))
    counter = ValueCounter(values, 1)
    assert as_dicts(counter.count()[0]) == [{7: 3, 2**32 - 1: 1}]
    values.write(np.array([5, 0, 0]))
    assert as_dicts(counter.count()[0]) == [{5: 1, 7: 1, 2**32 - 1: 1}]


def test_only_a_list_that_has_outgrown_its_guess_needs_a_second_read():
    device, reader = open_device(), ListReader()
    array, reads = device.upload(np.arange(1000)), []
    for length in (3, 500, 600, 0, 900, 990):
        with device.traffic.during() as counted:
            (beginning,) = device.read_together(reader.likely_part(array, 10))
            assert reader.completed(beginning, length).tolist() == list(range(10, 10 + length))
        reads.append(counted.reads)
    assert reads == [1, 2, 1, 1, 2, 1]
