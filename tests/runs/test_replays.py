import json

import pytest
from support.worlds import busy, microcosm
from workbench.ui.cli.main import main

import workbench
from workbench import InputError, WorkbenchError


@pytest.fixture
def exported(tmp_path):
    run = busy()
    for kind in ("kill", "place_founders", "add_molecules"):
        run.step(40).edit(kind, {"x": 5, "y": 5, "radius": 4})
    run.step(15).set(predation=False)
    run.step(15).bookmark("the end")
    workbench.save_replay(run, path := tmp_path / "a.replay")
    return run, path


def test_a_replay_is_a_few_kilobytes_and_rebuilds_the_run_on_another_device(exported, tmp_path):
    run, path = exported
    assert path.stat().st_size < 6000
    result = microcosm(
        "replay",
        path,
        "--device=rusticl",
        "--json",
        f"--snapshot-out={tmp_path}/b.microcosm",
        RUSTICL_ENABLE="llvmpipe",
    )
    assert json.loads(result.stdout)["digest"] == run.digest()
    rebuilt = workbench.load(tmp_path / "b.microcosm")
    assert (rebuilt.history.branch.bookmarks, rebuilt.seek(60).digest()) == ({150: "the end"}, run.seek(60).digest())


def test_a_command_line_run_records_digests_along_the_way(tmp_path):
    assert main(["run", "--width=8", "--height=8", "--steps=1600", f"--snapshot-out={tmp_path}/a.microcosm"]) == 0
    assert main(["export", f"{tmp_path}/a.microcosm", f"--replay={tmp_path}/a.replay"]) == 0
    data = json.loads((tmp_path / "a.replay").read_text())
    assert [tick for tick, _ in data["digests"]] == [500, 1000, 1500, 1600]
    data["scenario"]["parameters"]["gate_gain"] = 1
    (tmp_path / "a.replay").write_text(json.dumps(data))
    with pytest.raises(WorkbenchError, match=r"by tick 500 the replay .* differs"):
        workbench.replay(tmp_path / "a.replay")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"rules_version": 0}, "version 0 of the rules"),
        ({"format": "other"}, "not a Microcosm Workbench replay"),
        ({"format_version": 2}, "needs a newer"),
        ({"digests": []}, "damaged"),
        ({"edits": [{"tick": 9, "kind": "kill"}, {"tick": 3, "kind": "kill"}]}, "out of order"),
        ({"edits": [{"tick": 9, "kind": "explode"}]}, "edit 1: unknown edit"),
    ],
)
def test_a_replay_that_could_not_be_the_same_run_is_refused(exported, change, message):
    path = exported[1]
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(InputError, match=message):
        workbench.replay(path)
