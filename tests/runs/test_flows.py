from collections import Counter

import numpy as np
import pytest

from workbench.sdk.flows import FLOW, merged


@pytest.mark.parametrize("values", [(0, 1, 2), (0, 65_535, 65_536, 2**32 - 2)])
def test_merging_sums_the_flows_of_each_key_however_wide_the_keys_are(values):
    random, flows = np.random.default_rng(1), np.zeros(3000, FLOW)
    flows["key"] = random.choice(values, flows["key"].shape)
    flows["energy"] = random.integers(-(2**50), 2**50, len(flows))
    expected = Counter()
    for key, energy in zip(flows["key"].tolist(), flows["energy"].tolist(), strict=True):
        expected[tuple(key)] += energy
    sums = merged(flows)
    assert list(zip(map(tuple, sums["key"].tolist()), sums["energy"].tolist(), strict=True)) == sorted(expected.items())
