"""What runs a model's worlds: the core that every engine has, and the capabilities that it may add.

An engine adds a capability by also inheriting from it. Shared code asks for one by its name, with `isinstance` or
with its `of`, and does without it if it can.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import NDArray

from workbench.errors import InputError
from workbench.sdk.declarations import Statistics
from workbench.sdk.edit import Edit
from workbench.sdk.fields import Values
from workbench.sdk.figures import Discs, Stems
from workbench.sdk.inspection import Description
from workbench.sdk.regions import Sites
from workbench.sdk.state import State, Table


class Engine(ABC):
    """A batch of worlds on a device. They share a size and a tick, and never affect one another.

    `world` is always a world's place in the batch, from 0. No method that only reads may change a later digest, and
    none may give out an array that the engine goes on using.
    """

    @property
    @abstractmethod
    def tick(self) -> int:
        """The tick at which all the worlds stand."""

    @abstractmethod
    def step(self, ticks: int) -> None:
        """Advances every world, and returns when the device has finished. Two steps equal one of their sum."""

    @abstractmethod
    def configure(self, world: int, seed: str, parameters: Values) -> None:
        """Changes the seed and the live parameters, or raises InputError with nothing changed."""

    @abstractmethod
    def apply(self, world: int, edit: Edit, number: int) -> None:
        """Makes a checked edit whole, or raises InputError with nothing changed.

        `number` counts the world's edits from 1. The edit's random draws and new ids must follow from it.
        """

    @abstractmethod
    def statistics(self) -> list[Statistics]:
        """For each world, a value for each of the model's `statistics` in order, and then any others that it has.

        A value is a number, or None where there is none, as for a mean over no cells.
        """

    @abstractmethod
    def tables(self, world: int) -> dict[str, Table]:
        """The tables of the world's state, as stored integers."""

    def tables_for(self, world: int, name: str) -> dict[str, Table]:
        """This one of `tables`, and any that presenting it needs. Override it if the others are slow to read."""
        return self.tables(world)

    @abstractmethod
    def channel(self, world: int, name: str) -> NDArray[np.float32]:
        """The values of one of the model's channels, indexed [y, x]."""


_Wanted = TypeVar("_Wanted", bound="Capability")


class Capability(ABC):
    """Something that only some engines can do."""

    lacking: ClassVar[str]
    """What a user is told who asks it of a model without it."""

    @classmethod
    def of(cls: type[_Wanted], engine: Engine) -> _Wanted:
        """The engine as one with this capability, as in `HasCells.of(engine)`. Raises InputError if it lacks it."""
        if not isinstance(engine, cls):
            raise InputError(cls.lacking)
        return engine


class HasCells(Capability):
    """Its worlds hold individuals, each with an id that lasts. The model declares them as its `cells`."""

    lacking = "this model has no cells"

    @abstractmethod
    def cells(self, world: int, names: Sequence[str] | None = None) -> Table:
        """A row for each living cell, in real units: its `tile`, and these columns or all (`id`, every trait).

        A categorical trait is given as its category's number.
        """

    @abstractmethod
    def trait_map(self, world: int, name: str) -> NDArray[np.float32]:
        """A trait of the cell on each site, indexed [y, x], and NaN where there is none."""

    @abstractmethod
    def locate(self, world: int, ids: NDArray[np.int64]) -> NDArray[np.int32]:
        """The site of each of these distinct cells, or -1 for one that is not alive."""

    def has_cell_on(self, world: int, sites: Sites) -> bool:
        """Whether any of these sites has a cell. Override it if that can be told without reading every cell."""
        return bool(np.isin(self.cells(world, [])["tile"], sites).any())


class DescribesSites(Capability):
    """It says what the inspector shows. Without it, the inspector lists the site's channels and its cell's traits."""

    lacking = "this model does not describe its sites"

    @abstractmethod
    def describe(self, world: int, site: int, cell: int | None = None) -> Description:
        """Of a site, and of this cell on it where it can hold several."""


class DrawsFigures(Capability):
    """Its cells are drawn as something other than a disc on each site."""

    lacking = "this model draws no figures"

    @abstractmethod
    def figures(self, world: int) -> Stems | Discs:
        """The shapes of the world's cells as they are now."""


class GivesNotices(Capability):
    """It has news for the user, such as that a limit has been reached."""

    lacking = "this model gives no notices"

    @abstractmethod
    def take_notices(self) -> list[tuple[int, str]]:
        """What the user should be told of the ticks and edits since the last call, each after its world.

        A notice begins in lower case. It goes into a sweep's rows, so it must not depend on when it is taken.
        """


class ReportsEvents(Capability):
    """It can report single births, deaths and doings. The model declares their tables as its `events`."""

    lacking = "this model reports no events"

    @abstractmethod
    def listen(self, *, lives: bool, watched: Sequence[int]) -> None:
        """Chooses what is reported: every birth and death, and the doings of the cells with these ids."""

    @abstractmethod
    def take_events(self) -> dict[str, Table]:
        """All that was reported since the last call, in order of world, tick and site."""


class TracesTaxa(HasCells):
    """Its cells have a family tree, which lies outside the state. The model declares it as its `genealogy`."""

    lacking = "this model has no family tree"

    @abstractmethod
    def name_taxa(self, world: int, tiles: NDArray[Any], names: NDArray[np.int64]) -> NDArray[np.int64]:
        """Puts the cells on these tiles in these taxa, and reports origins from now on. Gives the names it used."""

    @abstractmethod
    def taxa(self, world: int) -> NDArray[np.int64]:
        """The name of the taxon of each row of `cells`."""

    @abstractmethod
    def genotypes(self, world: int) -> Table:
        """For each row of `cells`: its `id`, `tile` and `kin`, and marks that differ if its taxon must."""

    def genotypes_for_edit(self, world: int, sites: Sites) -> Table:
        """`genotypes` with each cell's `taxon`. Override it to leave out those that no edit of these sites changes."""
        return self.genotypes(world) | {"taxon": self.taxa(world)}

    def count_taxa(self, first_world: int, names: Sequence[NDArray[np.int64]]) -> list[NDArray[Any]]:
        """The cells of each named taxon, for each world from this one on. Override it to count on the device.

        A world's `names` are distinct, and those of all its living taxa are among them.
        """
        counts = []
        for world, own in enumerate(names, first_world):
            living, cells = np.unique(self.taxa(world), return_counts=True)
            order = np.argsort(own)
            counts.append(np.zeros(len(own), np.int64))
            counts[-1][order[np.searchsorted(own, living, sorter=order)]] = cells
        return counts

    @abstractmethod
    def take_origins(self, world: int) -> Table:
        """The taxa that ticks have begun since the last call, parents first, in the same order in every replay."""


class ChecksCaches(Capability):
    """It keeps values on the device that follow from the state, and can check them with the invariants."""

    lacking = "this model keeps no caches"

    @abstractmethod
    def check_caches(self, world: int, state: State) -> None:
        """Raises InputError if what the device holds beside the state is not true of it."""
