import signal

import numpy as np
import pytest
from support.worlds import busy

from workbench import InputError
from workbench.device.kernel import Kernel
from workbench.runs import keyframes as keyframes_module
from workbench.runs import playhead
from workbench.runs.keyframes import thinned


@pytest.fixture
def many_keyframes(monkeypatch):
    monkeypatch.setattr(playhead, "_KEYFRAME_SECONDS", 0)
    monkeypatch.setattr(playhead, "_KEYFRAME_COSTS", 0)
    monkeypatch.setattr(keyframes_module, "LEAST_SECONDS_SAVED", 0)


def test_reading_never_changes_a_run():
    run = busy()
    run.listen(lives=True, watched=run.cells()["id"][:3])
    for _ in range(10):
        run.step(5)
        run.statistics(), run.channel("bond_energy"), run.trait_map("age"), run.table("molecules"), run.cells()
    assert run.digest() == busy().step(50).digest()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda run: run.step(-1), "ticks must be"),
        (lambda run: run.channel("envall"), "did you mean enval"),
        (lambda run: run.table("cell"), "did you mean cells"),
        (lambda run: run.set(width=30), "cannot change during a run"),
        (lambda run: run.set(enval_sigma_min=5), "is above enval_sigma_max"),
        (lambda run: run.edit("kill", [19 * 13]), "outside"),
        (lambda run: run.edit("kill", [(1, 2)]), "a list of sites"),
        (lambda run: run.edit("kill", np.ones((19, 13), bool)), "shape"),
        (lambda run: run.reseed(""), "a seed is"),
        (lambda run: run.undo(), "nothing to undo"),
        (lambda run: run.redo(), "nothing to redo"),
    ],
)
def test_a_refused_call_changes_nothing(call, message):
    run = busy()
    with pytest.raises(InputError, match=message):
        call(run)
    assert (run.log, run.step(5).digest()) == ((), busy().step(5).digest())


def test_a_live_parameter_and_a_new_seed_take_effect_and_are_logged():
    run, control = busy().step(5), busy().step(5)
    run.set(predation=False)
    assert run.step(20).statistics()["predations"] == control.statistics()["predations"] > 0
    control.reseed("other")
    assert control.step(20).cells()["id"].tolist() != busy().step(25).cells()["id"].tolist()
    assert [entry.edit.kind for entry in run.log + control.log] == ["set_parameters", "reseed"]


def test_ctrl_c_in_the_middle_of_a_tick_stops_at_a_whole_one(monkeypatch):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
    run = busy()
    launch = Kernel.launch_over_grid
    with monkeypatch.context() as patch:
        patch.setattr(Kernel, "launch_over_grid", lambda *given: (signal.raise_signal(signal.SIGINT), launch(*given)))
        with pytest.raises(KeyboardInterrupt):
            run.step(1000)
    assert run.tick < 50
    assert run.seek(50).digest() == busy().step(50).digest()


def test_undo_and_redo_restore_the_exact_digest_an_edit_at_a_time():
    run = busy().step(10)
    digests = [run.digest()]
    for kind in ("kill", "place_founders", "add_molecules", "clear_molecules"):
        run.edit(kind, {"x": 3, "y": 3, "radius": 3})
        digests.append(run.digest())
    for expected in reversed(digests[:-1]):
        run.undo()
        assert run.digest() == expected
    for expected in digests[1:]:
        run.redo()
        assert run.digest() == expected
    assert (len(set(digests)), len(run.history.branches), run.can_redo) == (5, 1, False)


def test_undoing_an_old_edit_goes_back_to_its_tick_and_redo_returns():
    run = busy().step(10)
    run.edit("kill", range(100))
    left = run.step(40).digest()
    run.undo()
    assert (run.tick, run.digest(), run.series()["tick"][-1]) == (10, busy().step(10).digest(), 10)
    assert run.step(5).digest() == busy().step(15).digest()
    run.redo()
    assert (run.tick, run.digest(), run.series()["tick"][-1]) == (50, left, 50)


def test_a_new_edit_after_undo_keeps_the_run_that_was_left_as_a_branch():
    run = busy().step(10)
    run.edit("kill", range(100))
    left = run.step(40).digest()
    run.undo()
    run.edit("add_enval")
    assert not run.can_redo
    run.switch_branch(1)
    assert run.seek(50).digest() == left


def test_editing_in_the_past_starts_a_branch_and_keeps_the_old_future():
    run = busy().step(20)
    run.edit("add_enval")
    old = run.step(20).digest()
    run.seek(10).edit("kill", range(100))
    assert [(branch.end, len(branch.log)) for branch in run.history.branches] == [(40, 1), (10, 1)]
    assert run.step(30).digest() != old
    run.switch_branch(1)
    assert run.digest() == old


def test_keyframes_thin_out_within_their_budget_and_stay_densest_near_the_present(many_keyframes):
    run = busy()
    run.history.keyframe_budget = 12 * run.step(50).saved().present.nbytes
    keyframes = run.step(1000).history.keyframes
    assert sum(keyframe.nbytes for keyframe in keyframes) <= run.history.keyframe_budget
    gaps = np.diff([0, *(keyframe.state.tick for keyframe in keyframes)])
    assert gaps[-1] < gaps[0] < 400
    assert thinned(keyframes, 0, run.tick) == [keyframes[-1]]


def test_a_run_moves_to_another_device_without_the_old_one():
    run = busy().step(20)
    run.edit("kill", range(50))
    digest = run.step(20).digest()
    run._batch.close()
    run.move_to(run.device)
    assert run.digest() == digest


def test_a_sample_shows_its_tick_after_that_ticks_edits_however_it_was_reached():
    run, untouched = busy().step(10), busy().step(10).statistics()["population"]
    run.edit("kill")
    assert run.step(10).series()["population"].tolist() == [40, 0, 0]
    run.undo()
    assert run.series()["population"].tolist() == [40, untouched]
    run.redo()
    assert run.seek(0).seek(20).series()["population"].tolist() == [40, 0, 0]
