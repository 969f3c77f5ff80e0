"""List the CPUs and GPUs that can run worlds, best first, or test them."""

import argparse
import json
import platform
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pyopencl as cl

from workbench.device.device import is_llvmpipe, name_of
from workbench.device.discovery import INSTALL_ADVICE, identity_of, kind_of, list_devices
from workbench.errors import DeviceError
from workbench.models.registry import MODELS
from workbench.runs.verification.verdicts import examine, known_verdict
from workbench.sdk.model import Model

Row = dict[str, Any]


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--verify", action="store_true", help="check that each device gives every model's known results, and time it"
    )
    parser.add_argument("--json", action="store_true", help="print JSON; with --verify, that suits a bug report")


def _private(problem: str) -> str:
    """A compiler's message may name the user's folder."""
    return problem.replace(f"{Path.home()}/", "~/").replace(f"{Path.home()}\\", "~\\")


def _described(number: int, device: cl.Device) -> Row:
    return {"number": number, "kind": kind_of(device), "name": name_of(device), "memory_bytes": device.global_mem_size}


def _heading(row: Row) -> str:
    return f"{row['number']}  {row['kind']}  {row['name']}, {row['memory_bytes'] / 2**30:.1f} GiB"


def _fault_of(device: cl.Device) -> str:
    """That it does not compute, or else the models whose trials it has failed before."""
    if problem := examine(device, None).problem:
        return f"fails: {problem}"
    failed = [name for name, model in MODELS.items() if (verdict := known_verdict(device, model)) and verdict.problem]
    return f"failed the trials of {', '.join(failed)}" if failed else ""


def _list(*, as_json: bool) -> None:
    rows: list[Row] = []
    for number, device in enumerate(list_devices()):
        if fault := _fault_of(device):
            status = fault
        elif is_llvmpipe(device):
            status = "for tests only"
        else:
            status = "works" if any(row["status"] == "default" for row in rows) else "default"
        rows.append(_described(number, device) | {"status": status})
    print(json.dumps(rows) if as_json else "\n".join(f"{_heading(row)}: {row['status']}" for row in rows))
    if all(row["status"].startswith(("fails:", "for tests")) for row in rows):
        raise DeviceError(f"no OpenCL device works; {INSTALL_ADVICE}")


def _driver_facts(device: cl.Device) -> Row:
    return {
        **{name: fact for name, fact in identity_of(device).items() if name != "twin"},
        "largest_buffer_bytes": device.max_mem_alloc_size,
        "compute_units": device.max_compute_units,
        "for_tests_only": is_llvmpipe(device),
    }


def _verified(device: cl.Device, model: Model) -> Row:
    verdict = examine(device, model, timed=True)
    return {
        "rules_version": model.rules_version,
        "passes": not verdict.problem,
        "problem": _private(verdict.problem),
        "trials_passed": verdict.trials,
        "speed": verdict.speed,
    }


def _in_words(result: Mapping[str, Any]) -> str:
    if not result["passes"]:
        return f"FAILS: {result['problem']}"
    speed = result["speed"]
    standing = "passes" if result["trials_passed"] else "runs, but has no trials"
    world = f"{speed['preset']}, {speed['width']} × {speed['height']}"
    return f"{standing}; {speed['ticks_per_second']:,.0f} ticks/s over the first {speed['ticks']} ticks of {world}"


def _verify(*, as_json: bool) -> None:
    rows: list[Row] = []
    width = max(map(len, MODELS))
    for number, device in enumerate(list_devices()):
        row: Row = _described(number, device) | _driver_facts(device) | {"models": {}}
        if not as_json:
            print(_heading(row) + (": for tests only" if row["for_tests_only"] else ""), flush=True)
        for name, model in MODELS.items():
            row["models"][name] = result = _verified(device, model)
            if not as_json:
                print(f"   {name:<{width}}  {_in_words(result)}", flush=True)
        rows.append(row)
    if as_json:
        versions = {name: version(name) for name in ("microcosm-workbench", "pyopencl", "numpy")}
        system = f"{platform.system()} {platform.release()} {platform.machine()}"
        report = {"system": system, "versions": versions | {"python": platform.python_version()}, "devices": rows}
        print(json.dumps(report, indent=2))
    usable = [row for row in rows if not row["for_tests_only"]]
    if stranded := [name for name in MODELS if not any(row["models"][name]["passes"] for row in usable)]:
        raise DeviceError(f"no OpenCL device passes the trials of {', '.join(stranded)}; {INSTALL_ADVICE}")


def execute(options: argparse.Namespace) -> None:
    if options.verify:
        _verify(as_json=options.json)
    else:
        _list(as_json=options.json)
