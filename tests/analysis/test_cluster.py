"""A real scheduler and two worker processes, on loopback."""

import os
import signal
import socket
from dataclasses import replace
from importlib.metadata import version

import pytest
from distributed import Client, LocalCluster
from support.lively import lively
from support.worlds import microcosm

import workbench
from workbench.analysis import cluster
from workbench.analysis.plans import Plan
from workbench.analysis.sweep_folder import Sweep
from workbench.models.registry import BUILT_IN

PLAN = Plan.from_json(lively("microcosm"), {"steps": 1500, "replicates": 8, "grid": {"mutation_rate": [0.1, 0.8]}})


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as made, Client(made) as connected:
        yield connected


def finished(folder, **where):
    list(Sweep.begin(PLAN, folder).running(**where))
    return (folder / "results.csv").read_bytes()


def test_two_workers_give_the_local_table_even_if_one_is_killed(client, tmp_path):
    local, address = finished(tmp_path / "local"), client.scheduler.address
    command = microcosm("sweep", tmp_path / "local/plan.toml", f"--out={tmp_path}/whole", f"--scheduler={address}")
    assert (command.returncode, command.stderr, (tmp_path / "whole/results.csv").read_bytes()) == (0, "", local)
    assert list(client.run(lambda: len(cluster._plans)).values()) == [1, 1]

    pids, running = client.run(os.getpid), Sweep.begin(PLAN, tmp_path / "killed").running(scheduler=address)
    next(filter(None, running))
    busy = next(worker for worker, tasks in client.processing().items() if tasks)
    os.kill(pids[busy], signal.SIGKILL)
    list(running)
    assert (tmp_path / "killed/results.csv").read_bytes() == local
    assert busy not in client.nthreads()


@pytest.mark.parametrize("world", ["start", "scenario"])
def test_treatments_and_measures_give_the_local_tables(client, tmp_path, world):
    shocked = {"edits": [{"kind": "add_enval", "tick": 5, "every": 10}]}
    plan = {
        world: workbench.new(lively("microcosm")).step(7) if world == "start" else lively("microcosm"),
        "steps": 30,
        "every": 10,
        "replicates": 2,
        "treatments": {"a": {} if world == "start" else {"scenario": lively("microcosm", dt=0.02)}, "b": shocked},
        "grid": {"edits.add_enval.amount": [0.1, 0.3]},
        "measures": {"breadth": "mean(enzymes.enval_sigma)"},
    }
    client.wait_for_workers(2)
    assert "failed" not in workbench.sweep(plan, tmp_path / "local")["status"]
    workbench.sweep(plan, tmp_path / "cluster", scheduler=client.scheduler.address)
    for name in ("results.csv", "series.csv", "contrasts.csv"):
        assert (tmp_path / "cluster" / name).read_bytes() == (tmp_path / "local" / name).read_bytes()


def test_a_workers_failure_is_a_failed_row(client, tmp_path):
    client.wait_for_workers(2)
    rows = list(filter(None, Sweep.begin(PLAN, tmp_path).running("no such device", client.scheduler.address)))
    assert [(row["status"], "no such device" in row["error"]) for row in rows] == [("failed", True)] * 16


def test_the_workers_of_a_host_take_its_devices_in_turn():
    hosts = {"a:2": "a", "b:1": "b", "a:1": "a", "a:3": "a"}
    assert cluster.ranks_on_hosts(hosts) == {"a:1": 0, "a:2": 1, "a:3": 2, "b:1": 0}


def test_a_scheduler_that_is_not_there_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.5)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(workbench.WorkbenchError, match=r"no Dask scheduler answers at tcp://127\.0\.0\.1"):
            finished(tmp_path, scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}")


def test_a_worker_must_share_only_the_model_in_use(client, tmp_path, monkeypatch):
    def rows(folder):
        plan = Plan.from_json(lively("plants"), {"steps": 2, "replicates": 1, "grid": {"light_base": [5, 6]}})
        return list(filter(None, Sweep.begin(plan, tmp_path / folder).running(scheduler=client.scheduler.address)))

    monkeypatch.setitem(BUILT_IN, "atoms", replace(BUILT_IN["atoms"], rules_version=2))
    assert [row["error"] for row in rows("other model") if row["status"] == "failed"] == []
    monkeypatch.setitem(BUILT_IN, "plants", replace(BUILT_IN["plants"], rules_version=2))
    assert [row["error"] for row in rows("own model")] == ["a worker has version 1 of the rules of plants, not 2"] * 2


def test_a_worker_that_lacks_the_model_names_it():
    with pytest.raises(workbench.InputError, match=r"a worker: .*'sandpile'.* not installed"):
        cluster._check_edition(version("microcosm-workbench"), "sandpile", 1)
