"""A film names branches by number, and must never come to show another branch under one."""

import pytest
from support.worlds import garden

import workbench


@pytest.fixture
def forked():
    """With the branches 1 and 2, in the first."""
    run = garden().step(4)
    run.fork()
    run.switch_branch(1)
    return run


@pytest.mark.parametrize("setting", ["branch", "beside"])
def test_a_branch_that_the_film_shows_cannot_be_deleted(forked, setting):
    workbench.attach_film(forked, {"keys": [{"at": 0}, {"at": 1, setting: 2}, {"at": 2, "tick": 4}]})
    with pytest.raises(workbench.InputError, match=r"the film shows [Bb]ranch 2 in 2 keys, from key 2 on"):
        forked.delete_branch(2)
    workbench.attach_film(forked, {"keys": [{"at": 0}]})
    forked.delete_branch(2)
    assert len(forked.history.branches) == 1


def test_a_film_in_a_file_is_refused_once_its_branch_is_deleted_whatever_is_forked_later(forked, tmp_path):
    forked.delete_branch(2)
    forked.save(tmp_path / "a.microcosm")
    run = workbench.load(tmp_path / "a.microcosm")
    run.fork()
    assert run.history.branch.number == 3
    with pytest.raises(workbench.InputError, match=r"key 1.*unknown branch"):
        workbench.attach_film(run, {"keys": [{"at": 0, "branch": 2}]})
