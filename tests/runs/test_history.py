"""Cases in which a branch's end, its samples and its files once disagreed. test_laws.py tries all the others."""

import json
import time
from dataclasses import replace

import h5py
import numpy as np
import pytest
from support.worlds import busy, python, replayed_plainly
from workbench.ui.cli.main import main
from workbench.ui.session.comparison import Comparison

import workbench
from workbench import InputError, OutputError
from workbench.outputs import claiming
from workbench.runs.batch import Batch
from workbench.runs.journal import Journal
from workbench.runs.keyframes import RECENT
from workbench.runs.runfile import write_run


@pytest.fixture
def path(tmp_path):
    workbench.new(width=16, height=16).step(500).save(tmp_path / "a.microcosm")
    return tmp_path / "a.microcosm"


def healing():
    return workbench.new(model="morphogenesis", preset="healing", width=16, height=16)


def test_a_seek_beyond_a_forks_end_extends_it_and_the_file_opens(path):
    run = workbench.load(path).seek(100)
    run.fork()
    run.seek(500).save(path)
    again = workbench.load(path)
    assert (again.history.branch.end, again.series()["tick"].tolist()) == (500, list(range(0, 501, 25)))


def test_a_compared_branch_does_not_borrow_the_others_future(path):
    run = workbench.load(path).seek(100)
    run.fork()
    run.switch_branch(1)
    Comparison(run.seek(500), lambda *_: None).show(2)
    run.switch_branch(2)
    run.seek(100).set(anabolase_rate=0)
    series = run.seek(500).series()
    assert len(series["tick"]) == 21
    np.testing.assert_equal(series, replayed_plainly(run, run.history.branch, 25).series())


def test_recovery_gives_every_branch_every_sample():
    run = workbench.new(width=16, height=16)
    journal = Journal.begin(run.history.scenario)
    journal.checkpoint(run.saved())
    series = run.step(500).series()
    run.seek(400).edit("kill")
    journal.note(run.history, run.tick)
    recovered = journal.recover().resume()
    journal.discard()
    recovered.switch_branch(1)
    np.testing.assert_equal(recovered.series(), series)


def test_changing_a_genome_that_was_handed_out_is_one_edit_and_leaves_the_past_alone():
    run = healing().step(20)
    genome = run.parameters["genome"]
    genome["morphogens"][0]["decay"] = 0.9
    assert run.digest() == healing().step(20).digest()
    run.set(genome=genome)
    genome["morphogens"][0]["decay"] = 0.1
    assert (run.parameters["genome"]["morphogens"][0]["decay"], [entry.tick for entry in run.log]) == (0.9, [20])
    assert run.seek(10).digest() == healing().step(10).digest()


def test_a_change_of_parameters_renews_its_ticks_sample():
    run = healing().step(50)
    before = run.series()["morphogen_0"]
    run.set(max_concentration=1)
    assert run.series()["morphogen_0"][-1] == run.statistics()["morphogen_0"] < before[-1]


def test_an_enlarged_run_has_the_samples_of_all_its_branches():
    run = healing().step(30)
    run.seek(10).edit("cut", range(140))
    larger = run.enlarged()
    for branch in larger.history.branches:
        np.testing.assert_equal(branch.series.columns(), replayed_plainly(larger, branch, 5).series())


def test_a_replay_holds_the_whole_branch_wherever_the_run_stands(tmp_path):
    run = busy().step(100)
    run.edit("kill", range(50))
    digest = run.step(100).digest()
    workbench.save_replay(run.seek(50), tmp_path / "a.replay")
    run.save(tmp_path / "a.microcosm")
    assert main(["export", str(tmp_path / "a.microcosm"), f"--replay={tmp_path}/b.replay"]) == 0
    for name in ("a.replay", "b.replay"):
        assert [edit["tick"] for edit in json.loads((tmp_path / name).read_text())["edits"]] == [100]
        assert workbench.replay(tmp_path / name).digest() == digest
    assert run.tick == 50


def test_a_file_that_would_not_open_replaces_nothing(path):
    before, saved = path.read_bytes(), workbench.load(path).saved()
    state = saved.present.state
    broken = replace(state, tables=state.tables | {"tiles": {"enval": state.tables["tiles"]["enval"] + 1}})
    with pytest.raises(OutputError, match="would not open again"):
        write_run(path, replace(saved, present=replace(saved.present, state=broken)))
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])


def test_a_save_is_refused_while_another_process_has_claimed_the_file(path):
    job = f"import workbench\nworkbench.new(width=8, height=8).save({str(path)!r})"
    with claiming([path], force=True):
        assert "is being written by another job" in python(job).stderr
        busy().save(path)
    assert workbench.load(path).digest() == busy().digest()


@pytest.fixture
def edits_made(monkeypatch):
    """Counts the edits that are made or replayed. The clock stands still, but for a hundredth of a second for each."""
    made, apply = [], Batch._apply
    monkeypatch.setattr(Batch, "_apply", lambda *arguments: (made.append(1), apply(*arguments)))
    monkeypatch.setattr(time, "perf_counter", lambda: len(made) / 100)
    return made


def test_an_edit_at_every_tick_keeps_only_the_keyframes_that_save_time(edits_made, tmp_path):
    run = workbench.new(model="plants", width=16, height=16)
    for tick in range(300):
        run.step().edit("add_soil", [tick % 256])
    run.save(tmp_path / "a.microcosm")
    with h5py.File(tmp_path / "a.microcosm") as file:
        assert 3 <= len(file["keyframes"]) <= 5
    assert len(run.history.keyframes) <= 5 + RECENT


def test_saving_and_loading_again_and_again_gathers_no_keyframes(edits_made, tmp_path):
    run = healing()
    for _ in range(4):
        run.step().save(tmp_path / "a.microcosm")
        run = workbench.load(tmp_path / "a.microcosm")
    assert len(run.history.keyframes) == 1


def test_trying_edit_after_edit_from_one_tick_takes_linear_work(edits_made):
    run = healing().step(20)
    for _ in range(60):
        run.seek(10).edit("cut", [0])
        run.step(5)
    assert len(edits_made) < 5 * 60


def test_a_seek_forward_misses_no_event_and_neither_does_a_change_of_device(path):
    stepped, sought = (workbench.load(path).seek(100) for _ in range(2))
    for run in (stepped, sought):
        run.listen(lives=True)
    expected = stepped.step(400).take_events()
    sought.seek(500).move_to(sought.device)
    assert len(expected["lives"]["tick"]) > 0
    np.testing.assert_equal(sought.take_events(), expected)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda run: run.step(1, "yes"), "progress is a function"),
        (lambda run: run.seek(0, 1), "progress is a function"),
        (lambda run: run.step(2**31 - 1), "cannot go past"),
        (lambda run: run.bookmark(5), "a bookmark's name is text"),
        (lambda run: run.switch_branch("first"), "a branch's number"),
        (lambda run: run.listen(watched=7), "watched is a list"),
        (lambda run: run.listen(watched=[0.5]), "id must be"),
        (lambda run: run.listen(lives="maybe"), "lives must be"),
        (lambda run: setattr(run.history, "keyframe_budget", -1), "keyframe_budget must be"),
        (lambda run: workbench.new(run.history.scenario, preset="pond"), "not both"),
        (lambda run: workbench.new(run.history.scenario, model="plants"), "not of plants"),
        (lambda run: busy(width=20).apply(run.log[0].edit), "made for a 19 × 13 world"),
    ],
)
def test_an_argument_that_cannot_take_effect_is_refused_by_name(call, message):
    run = busy().step(5)
    run.edit("kill", [1])
    digest = run.digest()
    with pytest.raises(InputError, match=message):
        call(run)
    assert run.digest() == digest


def test_a_saturated_value_is_told_of_once():
    run = busy().step(5)
    assert run.take_notices() == []
    for _ in range(2):
        run.edit("add_enval", amount=60)
    (notice,) = run.step(5).take_notices()
    assert "limit of its number format" in notice
    assert run.seek(0).step(20).take_notices() == []


def test_replay_and_bench_tell_of_it_too(tmp_path, capsys):
    run = busy()
    for _ in range(2):
        run.edit("add_enval", amount=60)
    workbench.save_replay(run, tmp_path / "a.replay")
    (tmp_path / "a.toml").write_text('[[edits]]\nkind = "add_enval"\namount = 60\nevery = 1\n')
    assert main(["replay", str(tmp_path / "a.replay")]) == 0
    assert main(["bench", f"--scenario={tmp_path}/a.toml", "--width=8", "--height=8", "--steps=3"]) == 0
    assert capsys.readouterr().err.count("limit of its number format") == 2


def test_the_command_tells_of_it_once_for_all_its_batches(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("workbench.ui.cli.run.BATCH_TILES", 1)
    (tmp_path / "a.toml").write_text('[[edits]]\nkind = "add_enval"\namount = 60\nevery = 1\n')
    assert main(["run", f"--scenario={tmp_path}/a.toml", "--width=8", "--height=8", "--steps=3", "--replicates=2"]) == 0
    assert capsys.readouterr().err.count("limit of its number format") == 1
