"""OpenCL in a forked process, and under a limit on memory."""

import pytest
from support.worlds import microcosm, python

POOL = """
import multiprocessing, workbench

def make():
    return workbench.new(width=16, height=16)

def work(_):
    return ({job}).step(2).tick

{before}
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.map_async(work, [0]).get(120))
"""


@pytest.mark.parametrize("job", ["make()", "run"])
def test_a_child_of_a_process_that_has_used_opencl_fails_at_once_and_names_the_cure(job):
    result = python(POOL.format(job=job, before="run = make().step(2)"))
    assert 'get_context("spawn")' in result.stderr.splitlines()[-1]


def test_a_child_that_was_forked_before_any_use_works():
    assert python(POOL.format(job="make()", before="")).stdout == "[2]\n"


def test_a_world_that_the_limit_on_memory_would_not_hold_is_too_big():
    limit = ["prlimit", "--as=6000000000"]
    result = microcosm("run", "--steps=1", "--width=4096", "--height=4096", prefix=limit)
    assert (result.returncode, len(result.stderr.splitlines()), "too big" in result.stderr) == (1, 1, True)
    assert microcosm("run", "--steps=1", "--width=64", "--height=64", prefix=limit).returncode == 0
