"""What is done again and again holds no more memory each time."""

import gc
import sys

import pytest
from support.heap import heap_mebibytes
from support.worlds import busy


@pytest.mark.skipif(sys.platform != "linux", reason="it asks glibc")
def test_a_picture_gives_back_what_it_was_drawn_with():
    run, held = busy(), []
    for _ in range(4):
        run.picture(size=(64, 48))
        gc.collect()
        held.append(heap_mebibytes())
    assert held[-1] - held[1] < 4  # Each context that was left behind took 10.
