"""An edit, and the sites that it touches."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from workbench.sdk.regions import Sites, rows_text


@dataclass(frozen=True, eq=False)
class Edit:
    kind: str
    arguments: Mapping[str, Any]
    """The whole payload, as JSON data."""
    sites: Sites | None = None
    """None for an edit of the world's seed or parameters."""
    size: tuple[int, int] = (0, 0)
    """The width and height of the world that the sites lie in."""

    def to_json(self) -> dict[str, Any]:
        if self.sites is None or len(self.sites) == self.size[0] * self.size[1]:
            return {"kind": self.kind, **self.arguments}
        return {"kind": self.kind, "where": {"rows": rows_text(self.sites, self.size[0])}, **self.arguments}
