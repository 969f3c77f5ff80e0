import json
from dataclasses import replace

import h5py
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.worlds import busy

import workbench
from workbench import InputError, OutputError
from workbench.models.registry import BUILT_IN
from workbench.runs.runfile import read_run
from workbench.sdk.fields import Whole


@pytest.fixture
def saved(tmp_path):
    run = busy(seed="héllo wörld").step(20)
    run.edit("add_enval", [1, 2, 3, 40], amount=0.25)
    run.step(20).save(path := tmp_path / "a run é.microcosm")
    return run, path


def test_a_run_opens_whole(saved):
    run, path = saved
    opened = workbench.load(path)
    assert (opened.digest(), opened.seed, opened.parameters) == (run.digest(), run.seed, run.parameters)
    assert [(entry.tick, entry.edit.to_json()) for entry in opened.log] == [
        (20, {"kind": "add_enval", "where": {"rows": "0:1-3 2:2"}, "amount": 0.25})
    ]
    np.testing.assert_equal(opened.series(), run.series())
    assert opened.series()["tick"].tolist() == [0, 10, 20, 30, 40]
    assert opened.seek(25).digest() == run.seek(25).digest()


def test_h5py_reads_it_without_us(saved):
    run, path = saved
    with h5py.File(path) as file:
        energy = file["state/cells/energy"]
        assert (energy[:] * energy.attrs["scale"] == run.cells()["energy"]).all()
        assert (file.attrs["format_version"], file.attrs["tick"]) == (2, 40)
        assert json.loads(file["scenario"][:].tobytes())["parameters"]["dt"] == 0.01
        assert file["series/1/population"][-1] == run.statistics()["population"]


def test_an_extinct_empty_world_can_be_saved(tmp_path):
    run = busy(initial_cells=0)
    run.edit("clear_molecules")
    run.save(tmp_path / "empty.microcosm")
    assert workbench.load(tmp_path / "empty.microcosm").step(3).digest() == run.step(3).digest()


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(share=st.floats(0, 0.999))
def test_a_cut_off_file_is_refused(saved, share):
    data, cut = saved[1].read_bytes(), saved[1].with_name("cut.microcosm")
    cut.write_bytes(data[: int(len(data) * share)])
    with pytest.raises(InputError, match=r"cut\.microcosm: .*(cut off|not a Microcosm)"):
        read_run(cut)


def test_a_damaged_byte_is_refused_or_harmless(saved):
    run, path = saved
    data, refused = path.read_bytes(), 0
    for place in np.random.default_rng(3).integers(len(data), size=60):
        path.write_bytes(data[:place] + bytes([data[place] ^ 0x55]) + data[place + 1 :])
        try:
            assert read_run(path).present.state.digest() == run.digest()
        except InputError:
            refused += 1
    assert refused > 10


def change_value(file):
    file["state/tiles/enval"][0] += 1


def link_elsewhere(file):
    del file["state/tiles"]
    file["state/tiles"] = h5py.ExternalLink("other.h5", "/")


def claim_to_be_huge(file):
    del file["state/tiles/enval"]
    file.create_dataset("state/tiles/enval", (2**45,), "i4", chunks=(1024,))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (change_value, "does not match its digest"),
        (link_elsewhere, "is missing"),
        (claim_to_be_huge, "memory"),
        (lambda file: file.attrs.modify("format_version", 3), "needs a newer"),
        (lambda file: file.attrs.clear(), "not a Microcosm Workbench run"),
    ],
)
def test_a_changed_or_foreign_hdf5_file_is_refused(saved, spoil, message):
    with h5py.File(saved[1], "r+") as file:
        spoil(file)
    with pytest.raises(InputError, match=message):
        read_run(saved[1])


def test_a_failed_save_leaves_the_old_file_whole_and_no_litter(saved, monkeypatch):
    run, path = saved
    before = path.read_bytes()

    def disk_full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", disk_full)
    with pytest.raises(OutputError, match="No space left"):
        run.step().save(path)
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])


def test_saving_keeps_a_link_and_the_files_permissions(saved):
    run, path = saved
    path.chmod(0o600)
    (link := path.with_name("link.microcosm")).symlink_to(path)
    run.step().save(link)
    assert (link.is_symlink(), path.stat().st_mode & 0o777, read_run(path).present.state.tick) == (True, 0o600, 41)


def test_a_parameter_that_a_model_has_gained_needs_new_rules_and_then_takes_its_default(saved, monkeypatch):
    run, path = saved
    gained = replace(run.model, parameters={**run.model.parameters, "wind": Whole("wind", 3, "", 0, 9)})
    monkeypatch.setitem(BUILT_IN, "microcosm", gained)
    with pytest.raises(InputError, match="it lacks wind, which Microcosm has gained"):
        workbench.load(path)
    monkeypatch.setitem(BUILT_IN, "microcosm", replace(gained, rules_version=2))
    assert workbench.load(path).step().parameters["wind"] == 3


def test_under_other_rules_the_state_opens_and_goes_on_in_a_marked_branch(saved, monkeypatch):
    run, path = saved
    monkeypatch.setitem(BUILT_IN, "microcosm", replace(run.model, rules_version=2))
    opened = workbench.load(path)
    assert (opened.digest(), len(opened.series()["tick"])) == (run.digest(), 5)
    assert [branch.rules_version for branch in opened.history.branches] == [1, 2]
    assert opened.log[-1].edit.to_json() == {"kind": "change_rules", "version": 2}
    digest = opened.step(5).digest()
    opened.step(5).save(path)
    again = workbench.load(path)
    assert again.seek(45).digest() == digest
    for back_into_the_old_rules in (lambda: again.seek(39), lambda: again.switch_branch(1), again.undo):
        with pytest.raises(InputError):
            back_into_the_old_rules()
