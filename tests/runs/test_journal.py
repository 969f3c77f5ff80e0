import numpy as np
import pytest
from support.worlds import busy

from workbench import InputError, Run
from workbench.runs.journal import Journal


@pytest.fixture
def crashed():
    """A run with a checkpoint, then edits and a branch after it, and its abandoned journal."""
    run = busy().step(10)
    journal = Journal.begin(run.history.scenario)
    run.edit("kill", [1, 2, 3])
    journal.note(run.history, run.step(20).tick)
    journal.checkpoint(run.saved())
    run.step(20).edit("add_enval", amount=0.1)
    run.seek(35).edit("place_founders", density=0.2)
    journal.note(run.history, run.step(7).tick)
    journal.release()
    (found,) = Journal.abandoned()
    yield run, found
    found.release()


def assert_recovers(run, recovery):
    recovered = Run(recovery.history, recovery.start, sample_every=10).seek(recovery.tick)
    assert recovered.digest() == run.digest()
    np.testing.assert_equal(recovered.series()["tick"], run.series()["tick"])
    for each in (run, recovered):
        each.switch_branch(1)
    assert recovered.seek(50).digest() == run.seek(50).digest()


def test_recovery_holds_every_edit_and_branch(crashed):
    run, journal = crashed
    recovery = journal.recover()
    assert (recovery.start.state.tick, recovery.set_aside) == (30, None)
    assert_recovers(run, recovery)


def test_a_line_that_the_crash_cut_short_is_left_out(crashed):
    run, journal = crashed
    with (journal.folder / "journal.jsonl").open("a") as file:
        file.write('{"entries": [{"numb')
    assert_recovers(run, journal.recover())


def test_a_checkpoint_that_will_not_load_is_set_aside_and_the_run_replayed(crashed):
    run, journal = crashed
    (journal.folder / "checkpoint.microcosm").write_bytes(b"damaged")
    recovery = journal.recover()
    assert_recovers(run, recovery)
    journal.discard()
    assert recovery.set_aside.read_bytes() == b"damaged"


def test_a_damaged_journal_is_refused(crashed):
    (crashed[1].folder / "journal.jsonl").write_text("nonsense\n")
    with pytest.raises(InputError, match="damaged"):
        crashed[1].recover()


def test_running_copies_never_share_or_take_over_a_journal():
    scenario = busy().history.scenario
    one, other = Journal.begin(scenario), Journal.begin(scenario)
    assert one.folder != other.folder
    assert Journal.abandoned() == []
    one.discard()
    other.release()
    (found,) = Journal.abandoned()
    assert (found.folder, Journal.abandoned()) == (other.folder, [])
