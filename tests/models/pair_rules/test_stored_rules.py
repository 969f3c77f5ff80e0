"""What version 0.2.0 stored, in `released`, keeps the past that it had then. `digests.json` holds that past.

`misread` starts with a loop of closures that was misread, and has a number of it changed at tick 5, a rule that is now
refused applied at 10, and the loop scheduled again at 25. `journal` is of that run, and `sweep` of the refused rule.
`other-platform` ran where Math.exp was one bit higher. `right` was read correctly.
"""

import json
import shutil
from pathlib import Path

import pytest

import workbench
from workbench.analysis.plans import Plan
from workbench.analysis.sweep_folder import Sweep
from workbench.models.pair_rules.stored import EarlierRule
from workbench.runs.journal import Journal
from workbench.runs.replays import save_replay

HERE = Path(__file__).parent / "released"
DIGESTS = json.loads((HERE / "digests.json").read_text())


def past_of(run, name):
    return {tick: run.seek(int(tick)).digest()[:16] for tick in reversed(DIGESTS[name])}


def recovered(folder):
    journal = Journal(folder)
    recovery = journal.recover()
    journal.release()
    return workbench.Run(recovery.history, recovery.start).seek(recovery.tick)


def stored_in_every_way(run, folder):
    run.save(folder / "again.microcosm")
    save_replay(run, folder / "again.replay")
    journal = Journal.begin(run.history.scenario)
    journal.note(run.history, run.tick)
    journal.release()
    return (
        workbench.load(folder / "again.microcosm"),
        workbench.replay(folder / "again.replay"),
        recovered(journal.folder),
    )


@pytest.mark.parametrize("name", DIGESTS)
def test_a_run_rewinds_as_it_was_and_still_does_once_stored_again(name, tmp_path):
    run = workbench.load(HERE / f"{name}.microcosm")
    copies = stored_in_every_way(run, tmp_path)
    assert [past_of(one, name) for one in (run, *copies)] == [DIGESTS[name]] * 4


@pytest.mark.parametrize("name", ["misread", "right"])
def test_a_replay_gives_the_same_run(name):
    assert past_of(workbench.replay(HERE / f"{name}.replay"), name) == DIGESTS[name]


def test_a_journal_is_recovered(tmp_path):
    assert past_of(recovered(shutil.copytree(HERE / "journal", tmp_path / "journal")), "misread") == DIGESTS["misread"]


@pytest.mark.parametrize(("name", "told"), [("misread", 1), ("right", 0), ("other-platform", 0)])
def test_the_user_is_told_once_of_a_misread_rule_and_of_no_other(name, told):
    notices = workbench.load(HERE / f"{name}.microcosm").step(3).step(3).take_notices()
    assert ["0.2.0 misread this rule" in notice for notice in notices] == [True] * told


def test_a_rule_that_was_right_gives_a_new_world_the_same_digests():
    old = workbench.load(HERE / "right.microcosm")
    run = workbench.new(model="pair-rules", preset="pasture", width=16, height=16).step(10)
    run.set(rule=str(old.parameters["rule"]))
    assert past_of(run, "right") == DIGESTS["right"]


def test_applying_a_misread_rule_again_mends_its_future_and_keeps_its_past(tmp_path):
    run = workbench.load(HERE / "misread.microcosm").step(5)
    text = str(run.parameters["rule"])
    run.set(rule=text)
    right = workbench.new(model="pair-rules", rule=text, width=16, height=16).table("outcomes")["chance"].tolist()
    digest = run.step(5).digest()
    for one in (run, *stored_in_every_way(run, tmp_path)):
        assert past_of(one, "misread") == DIGESTS["misread"]
        assert (one.seek(40).digest(), one.table("outcomes")["chance"].tolist()) == (digest, right)


def test_a_rule_that_is_now_refused_is_refused_as_new_input_to_the_run_that_holds_it():
    run = workbench.load(HERE / "misread.microcosm").seek(15)
    with pytest.raises(workbench.InputError, match=r"line 3: .* is the place, not a number"):
        run.set(rule=str(run.parameters["rule"]))


def test_a_sweep_opens_with_its_rows_and_their_worlds_but_takes_no_new_ones(tmp_path):
    sweep = Sweep.load(shutil.copytree(HERE / "sweep", tmp_path / "sweep"))
    repeated = [workbench.new(sweep.scenario_of(run)).step(10).digest() for run in (0, 1)]
    assert repeated == sweep.table()["digest"].tolist()
    with pytest.raises(workbench.InputError, match="its rule is now read otherwise"):
        list(sweep.running())


def test_a_new_sweep_of_a_stored_world_reads_its_rule_afresh():
    stored = workbench.load(HERE / "misread.microcosm").history.scenario
    planned = Plan.from_json(stored, {"steps": 1}).scenario
    assert [isinstance(one.parameters["rule"], EarlierRule) for one in (stored, planned)] == [True, False]


@pytest.mark.parametrize(("place", "value"), [(0, 9), (2, 9), (4, 1), (4, "a")])
def test_a_damaged_table_is_refused(place, value, tmp_path):
    save_replay(workbench.load(HERE / "right.microcosm"), path := tmp_path / "a.replay")
    data = json.loads(path.read_text())
    data["scenario"]["parameters"]["rule_table"]["outcomes"][0][place] = value
    path.write_text(json.dumps(data))
    with pytest.raises(workbench.InputError, match="damaged"):
        workbench.replay(path)
