"""Folding rows, counting values and reading lists on a device, against NumPy."""

from collections import Counter

import numpy as np
import pytest
from support.gpu_variant import like_a_gpu

from workbench.device.discovery import open_device
from workbench.device.lists import ListReader
from workbench.device.reducing import NameCounter, RowFolder, ValueCounter

RANDOM = np.random.default_rng(0)


@pytest.fixture(params=[open_device, like_a_gpu], ids=["spans", "tiles"])
def device(request):
    return request.param()


@pytest.mark.parametrize("rows", [1, 2, 64, 65, 4097])
def test_rows_fold_to_their_sums_and_extremes(device, rows):
    table = RANDOM.integers(-(2**48), 2**48, (3, rows, 3))
    (folded,) = device.read_together(RowFolder(device.upload(table), 3, rows, ["sum", "least", "most"]).fold())
    expected = [table[:, :, 0].sum(axis=1), table[:, :, 1].min(axis=1), table[:, :, 2].max(axis=1)]
    assert folded.reshape(3, 3).T.tolist() == np.array(expected).tolist()


VARIETIES = [(1, 2), (300, 5), (300, 10**6), (20_001, 3000), (20_001, 10**9)]


@pytest.mark.parametrize(("length", "kinds"), VARIETIES)
def test_values_are_counted_however_many_differ(device, length, kinds):
    values = RANDOM.integers(0, kinds, (4, length), np.uint32)
    values[1].sort()
    values[2] = 0
    counter = ValueCounter(device.upload(values), 4)
    expected = [Counter(own[own != 0].tolist()) for own in values]
    assert counter.count()[0] == expected
    with device.traffic.during() as again:
        assert counter.count()[0] == expected
    assert again.stops == 1


@pytest.mark.parametrize(("length", "kinds"), VARIETIES)
def test_the_marked_items_of_each_name_are_counted(device, length, kinds):
    # Some names differ only in their high words.
    borne = RANDOM.integers(0, kinds, (4, length)) << RANDOM.choice([0, 32], (4, length))
    borne[1].sort()
    marks = RANDOM.integers(0, 4, borne.shape, np.uint8)
    counter = NameCounter(device.upload(borne), 4, device.upload(marks), range(1, 3))
    # Each world is asked for a name that none bears, and not for its least. One is asked for none.
    names = [RANDOM.permutation(np.append(np.unique(own)[1:], -1)) for own in borne]
    names[2] = names[2][:0]
    counted = [Counter(own[(mark == 1) | (mark == 2)].tolist()) for own, mark in zip(borne, marks, strict=True)]
    expected = [[counts[name] for name in own.tolist()] for counts, own in zip(counted, names, strict=True)]
    for first, end in ((3, 4), (0, 4), (2, 3), (1, 3)):
        assert [counts.tolist() for counts in counter.count(first, names[first:end])] == expected[first:end]


def test_only_a_list_that_has_outgrown_its_guess_needs_a_second_read():
    device, reader = open_device(), ListReader()
    array, reads = device.upload(np.arange(1000)), []
    for length in (3, 500, 600, 0, 900, 990):
        with device.traffic.during() as counted:
            (beginning,) = device.read_together(reader.likely_part(array, 10))
            assert reader.completed(beginning, length).tolist() == list(range(10, 10 + length))
        reads.append(counted.reads)
    assert reads == [1, 2, 1, 1, 2, 1]
