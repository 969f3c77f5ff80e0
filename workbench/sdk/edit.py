"""An edit, and the sites that it touches."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from workbench.sdk.regions import Sites, rows_text


@dataclass(frozen=True, eq=False)
class Edit:
    """One checked change to a world, as a run's log holds it."""

    kind: str
    """The name of one of the model's edits, or `reseed` or `set_parameters`."""
    arguments: Mapping[str, Any]
    """The whole payload, as JSON data."""
    sites: Sites | None = None
    """None for an edit of the world's seed or parameters."""
    size: tuple[int, int] = (0, 0)
    """The width and height of the world that the sites lie in."""

    def to_json(self) -> dict[str, Any]:
        """As a scenario or a replay holds it. A region that is the whole world is left out."""
        if self.sites is None or len(self.sites) == self.size[0] * self.size[1]:
            return {"kind": self.kind, **self.arguments}
        return {"kind": self.kind, "where": {"rows": rows_text(self.sites, self.size[0])}, **self.arguments}
