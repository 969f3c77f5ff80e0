"""What a model declares of its statistics, of the layers that the view shows, and of its own kind of file."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Literal

from workbench.errors import unknown
from workbench.files import PathLike
from workbench.sdk.fields import Values
from workbench.sdk.state import State

Statistics = dict[str, int | float | None]
"""A value for each declared statistic. A mean or extreme over no cells is None."""


@dataclass(frozen=True)
class Statistic:
    """A number about a whole world, which is sampled, plotted and written to CSV files."""

    name: str
    """What programs and files call it. It never changes."""
    help: str
    """A sentence that says exactly what it counts."""
    unit: str = ""
    """Statistics with the same unit can share an axis."""
    _: KW_ONLY
    label: str
    """What people call it, as in a legend: "Mean energy", or "infected"."""
    colour: str | None = None
    """Its #rrggbb in a plot, if it stands for something that has a colour in the view."""


@dataclass(frozen=True)
class Noun:
    """A word in lower case, as it is used of one thing and of several."""

    one: str
    many: str

    def counted(self, count: int) -> str:
        """Such as "1 cell" or "1,200 cells"."""
        return f"{count:,} {self.one if count == 1 else self.many}"


@dataclass(frozen=True)
class Kinship:
    """A way in which cells belong together: those with the same value of one of the model's `traits`.

    The view holds a trait as a float32, so its values must stay within 2²⁴. An id will not do.
    """

    trait: str
    noun: Noun
    """What such a group is called."""


@dataclass(frozen=True)
class Parts:
    """Things of which a cell has several, such as enzymes. The Histogram and the Scatter can plot their fields."""

    table: str
    """As users get it, this table has a column `cell` with each row's owner's id, and NaN where a row lacks a field."""
    noun: Noun
    fields: "Sequence[Layer]"
    """Its columns that are worth plotting. One that holds text is categorical, and lists its categories."""


@dataclass(frozen=True)
class Cells:
    """What a model with individuals says of them. Its engine has the capability `HasCells`."""

    noun: Noun
    """What users call them, such as cells or atoms."""
    population: str
    """The name of the statistic that counts them."""
    lineage: Kinship
    """The group that lasts: it is listed in a table, followed and assayed."""
    body: Kinship | None = None
    """The group that a double click selects, such as a plant or a molecule, if that is not the lineage."""
    parts: Parts | None = None

    @property
    def whole(self) -> Kinship:
        """What a double click selects."""
        return self.body or self.lineage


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


@dataclass(frozen=True)
class Imported:
    """The parameters that a model's own file gives."""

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
