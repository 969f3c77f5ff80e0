"""List the OpenCL devices, best first, and try each one."""

import argparse
import json
from typing import Any

from workbench.device.device import is_llvmpipe, name_of
from workbench.device.discovery import INSTALL_ADVICE, kind_of, list_devices, open_tested
from workbench.errors import DeviceError


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the list as JSON")


def execute(options: argparse.Namespace) -> None:
    rows: list[dict[str, Any]] = []
    for number, device in enumerate(list_devices()):
        try:
            open_tested(device)
            status = "works" if any(row["status"] == "default" for row in rows) else "default"
            status = "for tests only" if is_llvmpipe(device) else status
        except DeviceError as error:
            status = f"fails: {error}"
        row: dict[str, Any] = {
            "number": number,
            "kind": kind_of(device),
            "name": name_of(device),
            "memory_bytes": device.global_mem_size,
            "status": status,
        }
        rows.append(row)
    if options.json:
        print(json.dumps(rows))
    else:
        for row in rows:
            memory = f"{row['memory_bytes'] / 2**30:.1f} GiB"
            print(f"{row['number']}  {row['kind']}  {row['name']}, {memory}: {row['status']}")
    if not any(row["status"] == "default" for row in rows):
        raise DeviceError(f"no OpenCL device works; {INSTALL_ADVICE}")
