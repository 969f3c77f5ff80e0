"""Declaring a model's edits, and what an edit of its tables is given."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from workbench.sdk.draws import Draws
from workbench.sdk.edit import Edit
from workbench.sdk.fields import Field, Real, Values, by_name
from workbench.sdk.regions import Sites
from workbench.sdk.state import Table

Tool = Literal["brush", "pull"]
"""How the mouse makes an edit. A brush gives it sites. A pull gives it whichever of the arguments `cell` (where the
button went down), `other`, `x` and `y` (where it came up) it declares."""
PULLED = frozenset(("cell", "other", "x", "y"))
Sets = Callable[[Values, Values], Values]
"""From an edit's arguments and a world's parameters, the live parameters that the edit changes, with their values."""


@dataclass(frozen=True)
class EditKind:
    """One of the model's ways to change a world."""

    name: str
    """What scenarios, files and `Run.edit` call it."""
    label: str
    """What people call it, as in the Brush panel."""
    help: str
    arguments: Mapping[str, Field]
    tool: Tool = "brush"
    genetic: bool = False
    """Whether it can make cells or change their genomes, and so begin taxa."""
    on_cells: bool = False
    """Whether it acts only on the cells that are on its tiles already."""
    sets: Sets | None = None
    """Given if it also changes parameters, as a molecule does that brings its rules. It may raise InputError."""


Editor = Callable[..., None]
ReadTables = Callable[[], Mapping[str, Table]]
UseCheck = Callable[[Edit, ReadTables | None], None]
"""Refuses an edit with an argument that it would drop. It can read the world's tables, if there is a world yet."""

DENSITY = Real("density", 1, "The chance that each empty tile gets a cell.", 0, 1)


class Edits(dict[str, EditKind]):
    """A model's edits, by name. Make one, and declare each edit with it:

    EDITS = Edits()

    @EDITS.declare("Pour sand", Whole("grains", 4, "How many land on each tile.", 1, 1000))
    def pour(draft, grains):
        "Adds grains to each tile."
        draft.tables["tiles"]["grains"][draft.sites] += grains
    """

    def __init__(self) -> None:
        self.editors: dict[str, Editor] = {}
        self.use_checks: dict[str, UseCheck] = {}

    def declare(
        self,
        label: str,
        *arguments: Field,
        tool: Tool = "brush",
        genetic: bool = False,
        on_cells: bool = False,
        check: UseCheck | None = None,
        sets: Sets | None = None,
    ) -> Callable[[Editor], Editor]:
        """Declares a function as an edit. Its name is the edit's, and its docstring the help.

        In a `TableEngine` it is called with a `Draft`, and with each argument by name, checked and in real units. It
        may raise InputError to refuse. `tool` is how the mouse makes it, `genetic` says that it can begin taxa,
        `on_cells` that it does nothing on an empty tile, and `check` refuses an argument that would have no effect.
        `sets` gives the parameters that change with it, which the `Draft` does not have yet.
        """

        def add(editor: Editor) -> Editor:
            name = editor.__name__
            self[name] = EditKind(name, label, editor.__doc__ or "", by_name(*arguments), tool, genetic, on_cells, sets)
            self.editors[name] = editor
            if check:
                self.use_checks[name] = check
            return editor

        return add

    def parameters_set_by(self, edit: Edit, parameters: Values) -> Values:
        """Those that one of these edits changes in a world with these parameters. Most change none."""
        kind = self.get(edit.kind)
        return kind.sets(edit.arguments, parameters) if kind and kind.sets else {}

    def check_arguments_are_used(self, edit: Edit, read_tables: ReadTables | None = None) -> None:
        """For an edit that a user makes now. One that a run has stored is replayed as it is."""
        if check := self.use_checks.get(edit.kind):
            check(edit, read_tables)


@dataclass(frozen=True)
class Draft:
    """A copy of a world's tables, to be changed in place. If the edit raises, the copy is dropped."""

    tables: dict[str, Table]
    sites: Sites
    """The tiles to edit, in rising order. A tile is y × width + x."""
    seed: str
    parameters: Values
    tick: int
    number: int
    """Which of the world's edits this is, from 1."""
    excerpt: Sites | None = None
    """The tiles that the tables are cut down to, if the engine gives an `Excerpt`."""

    def rows(self, tiles: NDArray[Any]) -> NDArray[Any]:
        """Where these tiles are in a table that has a row for each. Without an `Excerpt`, that is the tiles."""
        return tiles if self.excerpt is None else np.searchsorted(self.excerpt, tiles)

    def draws(self, sites: NDArray[Any]) -> Draws:
        """Random numbers for these sites, which are the same whenever this edit is replayed."""
        return Draws(self.seed, self.number, sites)

    def thinned(self, density: float, keys: NDArray[Any] | None = None) -> Sites:
        """Each of `sites`, with this chance. A site's draw follows from its key, which is by default its index."""
        return self.sites[self.draws(self.sites if keys is None else keys).unit("density") < DENSITY.encode(density)]

    def empty(self, sites: Sites, table: str = "cells") -> Sites:
        """Those of these sites that are not the `tile` of any row of the table."""
        return sites[~np.isin(sites, self.tables[table]["tile"])]

    def add_to_totals(self, **amounts: Any) -> None:
        """Adds to the columns of the table `totals`, which has one row."""
        for name, amount in amounts.items():
            self.tables["totals"][name] += amount
