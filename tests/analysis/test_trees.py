import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.analysis.intervals import critical_t, mean_and_margin
from workbench.lineage import trees

forests = st.lists(st.integers(0, 10**6), max_size=60).map(
    lambda draws: np.array([draw % (node + 1) - 1 for node, draw in enumerate(draws)], np.int32)
)


def line_of(parents, node):
    return [] if node < 0 else [node, *line_of(parents, parents[node])]


@given(forests)
def test_sums_and_searches_equal_plain_walks(parents):
    lines, values = [line_of(parents, node) for node in range(len(parents))], np.arange(len(parents)) ** 2 + 1
    assert trees.path_sums(parents, values).tolist() == [values[line].sum() for line in lines]
    assert trees.clade_sums(parents, values).tolist() == [
        sum(values[line[0]] for line in lines if node in line) for node in range(len(parents))
    ]
    assert trees.nearest(parents, values % 5 == 0).tolist() == [
        next((node for node in line if values[node] % 5 == 0), -1) for line in lines
    ]
    in_order = sorted(range(len(parents)), key=lambda node: lines[node][::-1])
    assert np.argsort(trees.preorder(parents)[0]).tolist() == in_order


@pytest.mark.parametrize(("freedom", "tabled"), [(1, 12.706), (2, 4.303), (11, 2.201), (30, 2.042), (99_999, 1.960)])
def test_students_t(freedom, tabled):
    assert critical_t(freedom) == pytest.approx(tabled, abs=0.001)


def test_intervals_cover_the_true_mean_19_times_in_20():
    means, margins = mean_and_margin(np.random.default_rng(1).normal(3, 2, (4, 20_000)))
    assert (abs(means - 3) <= margins).mean() == pytest.approx(0.95, abs=0.005)
    assert np.isnan([mean_and_margin(np.ones(1))[1], *mean_and_margin(np.ones(0))]).all()
