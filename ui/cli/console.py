"""Results go to stdout; messages and progress bars go to stderr."""

import sys
from collections.abc import Mapping
from typing import Any

from tqdm import tqdm

from workbench.models.contract import Statistics
from workbench.models.state import State


def say(message: str) -> None:
    tqdm.write(f"microcosm: {message}", file=sys.stderr)


def progress_bar(total: int, unit: str = "tick") -> Any:
    """Shown on a terminal only."""
    return tqdm(total=total, unit=unit, disable=None, leave=False, dynamic_ncols=True)


def summary(model: str, state: State, statistics: Statistics) -> dict[str, Any]:
    return {"model": model, "seed": state.seed, "tick": state.tick, "digest": state.digest(), "statistics": statistics}


def print_fields(fields: Mapping[str, Any], indent: str = "") -> None:
    width = max(map(len, fields), default=0)
    for name, value in fields.items():
        if isinstance(value, Mapping):
            print(f"{indent}{name}")
            print_fields(value, indent + "  ")
        else:
            shown = "" if value is None else f"{value:.6g}" if isinstance(value, float) else value
            print(f"{indent}{name:<{width}}  {shown}".rstrip())
