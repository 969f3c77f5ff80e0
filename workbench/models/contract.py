"""What the workbench knows of a model. Nothing outside a model's folder needs more."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from workbench.device.device import Device
from workbench.errors import InputError, unknown
from workbench.files import PathLike
from workbench.models.archive import Archive
from workbench.models.edit import Edit
from workbench.models.genealogy import Genealogy
from workbench.models.inspection import Description, Happening
from workbench.models.lattices import Lattice
from workbench.models.quantities import Field, Values
from workbench.models.state import Columns, State, Table

NO_TAXA = "this model has no family tree"

Statistics = dict[str, int | float | None]
"""A value for each declared statistic. A mean or extreme over no cells is None."""


@dataclass(frozen=True)
class Statistic:
    name: str
    help: str
    unit: str = ""


@dataclass(frozen=True)
class Milestone:
    """An event worth pausing for: a statistic reaches a value."""

    label: str
    statistic: str
    value: float


@dataclass(frozen=True)
class Layer:
    """Something that the view can colour by: a channel of the tiles, or a trait of the cells."""

    name: str
    label: str
    help: str
    scale: Literal["sequential", "diverging", "categorical", "rgb"] = "sequential"
    """An rgb value is 65,536 × red + 256 × green + blue."""
    categories: tuple[str, ...] = ()
    """What the values from 0 are called, if they have names."""
    colours: tuple[str, ...] = ()
    """Each category's #rrggbb, if the model chooses them."""
    range: tuple[float, float] | None = None
    """What the ends of the scale stand for, if they do not follow the values."""


Layers = Callable[[Values], Sequence[Layer]]
"""The layers that a world with these parameters has. The view starts with the first."""


def layer_named(kind: str, layers: Sequence[Layer], name: str) -> Layer:
    for layer in layers:
        if layer.name == name:
            return layer
    raise unknown(kind, name, (layer.name for layer in layers))


Tool = Literal["brush", "pull"]
"""How the mouse makes an edit. A brush gives it sites. A pull gives it whichever of the arguments `cell` (where the
button went down), `other`, `x` and `y` (where it came up) it declares."""
PULLED = frozenset(("cell", "other", "x", "y"))


@dataclass(frozen=True)
class EditKind:
    """One of the model's ways to change a world."""

    name: str
    label: str
    help: str
    arguments: Mapping[str, Field]
    tool: Tool = "brush"
    genetic: bool = False
    """Whether it can make cells or change their genomes, and so begin taxa."""


@dataclass(frozen=True)
class Imported:
    parameters: Values
    notices: tuple[str, ...] = ()
    """What the file held that could not be taken as it was."""


@dataclass(frozen=True)
class OwnFile:
    """A kind of file that defines a world of one model, and opens as a scenario does."""

    label: str
    suffixes: tuple[str, ...]
    read: Callable[[Path], Imported]
    write: Callable[[PathLike, State], None]


@dataclass(frozen=True, eq=False)
class Stems:
    """Draws cells as joined to their neighbours."""

    bits: NDArray[np.uint8]
    """For each tile, a bit for a stem to the north, east, south and west, and a fifth for a slender cell."""


@dataclass(frozen=True, eq=False)
class Discs:
    """Draws cells where they are, off the lattice. There is a row for each row of `Engine.cells`."""

    ids: NDArray[np.int64]
    places: NDArray[np.float32]
    headings: NDArray[np.float32]
    """Unit vectors."""
    mirrored: NDArray[np.bool_]
    bonds: NDArray[np.int32]
    """Pairs of rows."""


class Engine(Protocol):
    """A batch of worlds on a device. They share a size and a tick, and never affect one another.

    A method that is not abstract is for the models that have such a thing.
    """

    @property
    @abstractmethod
    def tick(self) -> int: ...

    @abstractmethod
    def step(self, ticks: int) -> None:
        """Advances every world, and returns when the device has finished."""

    @abstractmethod
    def configure(self, world: int, seed: str, parameters: Values) -> None:
        """Changes the seed and the live parameters, or raises InputError with nothing changed."""

    @abstractmethod
    def apply(self, world: int, edit: Edit, number: int) -> None:
        """Makes a checked edit whole, or raises InputError with nothing changed. `number` counts edits from 1."""

    @abstractmethod
    def statistics(self) -> list[Statistics]: ...

    @abstractmethod
    def tables(self, world: int) -> dict[str, Table]:
        """The world's state."""

    @abstractmethod
    def channel(self, world: int, name: str) -> NDArray[np.float32]:
        """A value for each site, by row and column."""

    @abstractmethod
    def trait_map(self, world: int, name: str) -> NDArray[np.float32]:
        """A trait of the cell on each site, and NaN where there is none."""

    @abstractmethod
    def cells(self, world: int, names: Sequence[str] | None = None) -> Table:
        """A row for each living cell, in real units: its `tile`, and these columns or all (`id`, every trait)."""

    @abstractmethod
    def locate(self, world: int, ids: NDArray[np.int64]) -> NDArray[np.int32]:
        """The site of each of these distinct cells, or -1 for one that is not alive."""

    @abstractmethod
    def describe(self, world: int, site: int, cell: int | None = None) -> Description:
        """Of a site, and of this cell on it where it can hold several."""

    def figures(self, world: int) -> Stems | Discs | None:
        return None

    def take_notices(self) -> list[str]:
        """What the user should be told of the ticks and edits since the last call."""
        return []

    def listen(self, *, lives: bool, watched: Sequence[int]) -> None:
        """Chooses what is reported: every birth and death, and the doings of the cells with these ids."""
        if lives or watched:
            raise InputError("this model reports no events")

    def take_events(self) -> dict[str, Table]:
        """All that was reported since the last call, in order of world, tick and site."""
        return {}

    def name_taxa(self, world: int, tiles: NDArray[Any], names: NDArray[np.int64]) -> NDArray[np.int64]:
        """Puts these cells in these taxa, and reports origins from now on. Gives the names that it used."""
        raise InputError(NO_TAXA)

    def taxa(self, world: int) -> NDArray[np.int64]:
        """For each row of `cells`."""
        raise InputError(NO_TAXA)

    def genotypes(self, world: int) -> Table:
        """For each row of `cells`: its `id`, `tile`, `kin`, and MARKS that differ if its taxon must."""
        raise InputError(NO_TAXA)

    def take_origins(self, world: int) -> Table:
        """The taxa that ticks have begun since the last call, parents first."""
        raise InputError(NO_TAXA)

    def check_caches(self, world: int, state: State) -> None:
        """Raises InputError if what the device holds beside the state is not true of it."""
        return


@dataclass(frozen=True, eq=False)
class Model:
    name: str
    title: str
    author: str
    rules_version: int
    """Rises whenever the same scenario would give another digest."""
    showcase: str
    """The preset that the window opens."""
    lattice: Lattice
    parameters: Mapping[str, Field]
    """Among them are `width` and `height`. A Document among them needs an editor of the model's own."""
    tables: Mapping[str, Columns]
    edits: Mapping[str, EditKind]
    statistics: Sequence[Statistic]
    """In a model with cells, the first is `population`."""
    milestones: Sequence[Milestone]
    channels: Layers
    traits: Layers
    """There are none in a model without cells."""
    check_parameters: Callable[[Values], None]
    """Refuses values that are each in range but do not go together."""
    device_bytes: Callable[[Values], Sequence[int]]
    """The size of each array that one new world needs."""
    create: Callable[[str, Values], State]
    """The world at tick 0, from a seed and parameters."""
    check_state: Callable[[State], None]
    """Refuses a state that breaks a law of the model, or that the kernels could not safely run."""
    open_engine: Callable[[Device, Sequence[State]], Engine]
    kinships: tuple[str, ...] = ()
    """The traits by which cells are selected together: the first by a double click, the last from a table."""
    events: Mapping[str, Columns] = field(default_factory=dict)
    narrate: Callable[[Mapping[str, Table]], list[Happening]] | None = None
    """Events, in real units, as words."""
    genealogy: Genealogy | None = None
    own_file: OwnFile | None = None
    archive: Callable[[], Archive] = Archive
    """Whatever stores a run passes its JSON through one, on the way out and on the way in."""
    present_cells: Callable[[Table, Values], Table] = lambda cells, _: cells
    """The engine's `cells` as users get them, in the same vocabulary as the state's tables."""
    present_table: Callable[[str, Table, State], Table] = lambda _name, table, _state: table
    """A decoded table as users get it: each row names what it belongs to, and a number that it lacks is NaN."""
    plotted: Callable[[Values], Mapping[str, str | None]] = lambda _: {"population": None}
    """The statistics that are plotted at first, each with its #rrggbb if it has a colour of its own."""
    pace: int = 100
    """The ticks a second at which it is best watched."""
    sample_every: int = 25
    enlargeable: bool = False
    """Whether a run goes the same way in the middle of a larger world, until it meets an edge."""

    @property
    def individual(self) -> str:
        """What users call one of its cells, such as "atom"."""
        return self.statistics[0].unit.removesuffix("s") if self.kinships else "cell"
