"""A sweep on a Dask cluster. Dask gives the batches of a worker that dies to the others."""

import io
import json
import time
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from typing import Any

from workbench.analysis.plans import Plan
from workbench.analysis.starts import Start
from workbench.analysis.sweep_runs import Row, Rows, batches, failure, run_batch
from workbench.analysis.treatments import Worlds
from workbench.device.device import BATCH_TILES_ON_A_CPU
from workbench.errors import InputError, WorkbenchError, within
from workbench.models.registry import model_named
from workbench.runs.runfile import image_of, read_stream
from workbench.runs.scenario import Scenario
from workbench.runs.verification.choosing import choose_device, warn_once

_CONNECT_SECONDS, _POLL_SECONDS = 10, 0.1
_BATCHES_PER_WORKER = 4
_plans: dict[tuple[str, bytes], Plan] = {}
"""The last one that this worker read."""


def _check_edition(workbench_version: str, model: str, rules_version: int) -> None:
    """A worker must share these with the client. Any other model may differ, or be missing."""
    if version("microcosm-workbench") != workbench_version:
        raise WorkbenchError("a worker has another version of Microcosm Workbench")
    with within("a worker"):
        own_rules = model_named(model).rules_version
    if own_rules != rules_version:
        raise WorkbenchError(f"a worker has version {own_rules} of the rules of {model}, not {rules_version}")


def ranks_on_hosts(hosts: Mapping[str, str]) -> dict[str, int]:
    """Numbers each host's workers from 0."""
    addresses = sorted(hosts)
    return {one: [hosts[other] for other in addresses[:place]].count(hosts[one]) for place, one in enumerate(addresses)}


def _packed(plan: Plan) -> tuple[str, bytes]:
    """The plan with its scenarios as JSON, and its start as the bytes of a file."""
    files, start = plan.worlds.files(), plan.worlds.start
    scenarios = {name: world.to_json() for name, world in files.items() if isinstance(world, Scenario)}
    return json.dumps([scenarios, plan.to_json()]), image_of(start.saved, 0).getvalue() if start else b""


def _as_given(text: str, start: bytes) -> tuple[str, bytes]:
    return text, start


def _unpacked(text: str, start: bytes) -> Plan:
    scenarios, data = json.loads(text)

    def read(name: str) -> Scenario | Start:
        return Scenario.from_json(scenarios[name]) if name in scenarios else Start.at(read_stream(io.BytesIO(start)))

    return Plan.as_stored(Worlds.as_stored(data, read), data)


def _work(
    packed: tuple[str, bytes],
    runs: Sequence[int],
    ranks: Mapping[str, int],
    wanted: str | None,
    edition: tuple[str, str, int],
) -> tuple[list[Row], list[str]]:
    """The rows, and a notice for each device that this worker has passed over."""
    from distributed import get_worker

    _check_edition(*edition)
    if (plan := _plans.get(packed)) is None:
        _plans.clear()
        plan = _plans[packed] = _unpacked(*packed)
    address = get_worker().address
    choice = choose_device(plan.scenario.model, wanted or None, turn=ranks.get(address, 0))
    rows = list(filter(None, run_batch(plan, runs, choice.device)))
    return rows, [f"on the worker {address}, {notice}" for notice in choice.notices]


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise WorkbenchError("a cluster needs Dask: pip install 'microcosm-workbench[cluster]'") from error
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except ValueError as error:
        raise InputError(f"{address} is not a scheduler's address, such as tcp://host:8786") from error
    except OSError as error:
        raise WorkbenchError(f"no Dask scheduler answers at {address}") from error


def run_on_cluster(plan: Plan, runs: Sequence[int], address: str, device: str | None) -> Rows:
    with _connect(address) as client:
        workers = client.scheduler_info(n_workers=-1)["workers"]
        if not workers:
            raise WorkbenchError(f"the scheduler at {address} has no workers")
        ranks = ranks_on_hosts({worker: facts["host"] for worker, facts in workers.items()})
        # As a task, it is sent once for all the batches, and outlives any worker.
        packed = client.submit(_as_given, *_packed(plan), pure=False)
        edition = version("microcosm-workbench"), plan.scenario.model.name, plan.scenario.model.rules_version
        waiting = {
            client.submit(_work, packed, batch, ranks, device, edition, pure=False): batch
            for batch in batches(plan, runs, 4 * BATCH_TILES_ON_A_CPU, _BATCHES_PER_WORKER * len(workers))
        }
        while waiting:
            time.sleep(_POLL_SECONDS)  # Dask's own `wait` may run on another client's loop, as in a notebook
            for future in [one for one in waiting if one.done()]:
                batch = waiting.pop(future)
                try:
                    rows, notices = future.result()
                    for notice in notices:
                        warn_once(notice)
                except BaseException as error:
                    if isinstance(error, KeyboardInterrupt):
                        raise
                    rows = [failure(run, str(error) or repr(error)) for run in batch]
                yield from rows
            yield None
