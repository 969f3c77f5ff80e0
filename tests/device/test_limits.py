"""A container's limit on memory, as Linux shows it in files."""

import pytest

import workbench
from workbench.device import limits

GIB = 2**30
VERSION_2 = {
    "own": "0::/job/step\n",
    "groups/job/memory.max": f"{2 * GIB}\n",
    "groups/job/memory.stat": f"anon {GIB}\nfile {GIB}\n",
    "groups/job/step/memory.max": "max\n",
    "groups/job/step/memory.stat": f"anon {GIB}\n",
}
# Within a container, the group's own folder is at the top, whatever the host calls it.
VERSION_1 = {
    "own": "5:pids:/docker/1\n4:memory:/docker/1\n0::/\n",
    "groups/memory/memory.limit_in_bytes": f"{2 * GIB}\n",
    "groups/memory/memory.stat": f"cache {GIB}\ntotal_rss {GIB}\n",
}


@pytest.fixture
def system(tmp_path, monkeypatch):
    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)

    monkeypatch.setattr(limits, "OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(limits, "CGROUPS", tmp_path / "groups")
    return write


@pytest.mark.parametrize("files", [VERSION_1, VERSION_2], ids=["version 1", "version 2"])
def test_a_world_that_a_cgroup_would_not_hold_is_too_big(system, files):
    system(files)
    assert 0.7 * GIB < limits.room_under_limits().bytes < GIB
    with pytest.raises(workbench.DeviceError, match=r"too big for this process.*container or job"):
        workbench.new(width=2048, height=1024)
    assert workbench.new(width=32, height=32).step(1).tick == 1


@pytest.mark.parametrize("kind", ["set_flow", "build_wall"])
def test_a_landscape_that_would_not_fit_is_refused_and_the_world_is_kept(system, kind):
    run = workbench.new(width=32, height=32).step(1)
    digest = run.digest()
    system(VERSION_2 | {"groups/job/memory.max": f"{GIB}\n"})
    with pytest.raises(workbench.DeviceError, match="32 × 32 world is too big for this process"):
        run.edit(kind, {"x": 3, "y": 3})
    system(VERSION_2)
    assert run.digest() == digest
    assert not run.log


@pytest.mark.parametrize("files", [{}, VERSION_2 | {"groups/job/memory.max": "max\n"}], ids=["no cgroups", "no limit"])
def test_without_a_limit_nothing_is_refused(system, files):
    system(files)
    assert limits.room_under_limits() is None
