"""What the window remembers between launches. Losing it costs only convenience, so faults in it are passed over."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, TypeVar

from workbench import WorkbenchError
from workbench.files import parse_json, read_text, write_text
from workbench.folders import user_folder

_T = TypeVar("_T")


class Settings:
    def __init__(self, *, stored: bool = True) -> None:
        """Unless `stored`, they start as the defaults and last only until the window closes."""
        self._path = user_folder() / "settings.json" if stored else None
        self._values: dict[str, Any] = {}
        with suppress(WorkbenchError):
            values = parse_json(read_text(self._path)) if self._path else None
            self._values = values if isinstance(values, dict) else {}

    def get(self, name: str, default: _T) -> _T:
        value = self._values.get(name)
        return value if isinstance(value, type(default)) else default

    def texts(self, name: str, default: Sequence[str] = ()) -> list[str]:
        items = self._values.get(name)
        if not isinstance(items, list):
            return list(default)
        return [item for item in items if isinstance(item, str) and "\0" not in item]

    def set(self, name: str, value: object) -> None:
        self._values[name] = value
        if self._path:
            with suppress(WorkbenchError, OSError):
                self._path.parent.mkdir(parents=True, exist_ok=True)
                write_text(self._path, json.dumps(self._values, indent=2))
