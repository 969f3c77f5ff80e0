"""The part of a world that a small edit needs, so that the rest can stay on the device."""

from abc import ABC, abstractmethod

from workbench.sdk.regions import Sites
from workbench.sdk.state import Table


class Excerpt(ABC):
    """A world's tables, cut down to some tiles. A `TableEngine` that gives one has its edits made in it.

    A table with a row for each tile has rows only for `tiles`, so edits find theirs with `Draft.rows`. Other tables
    have the rows that concern those tiles, such as their cells, and the totals are whole.
    """

    tiles: Sites
    """In rising order: the edit's sites, and any others that it may read or change."""
    tables: dict[str, Table]

    @abstractmethod
    def write_back(self) -> bool:
        """Puts the changed tables on the device. If there is no room for them, it changes nothing and says False."""
