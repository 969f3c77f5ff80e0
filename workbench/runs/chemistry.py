"""What some cells ate and made over a span of ticks: the question, and its answer as tables."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from workbench.errors import InputError, quoted, unknown
from workbench.files import PathLike
from workbench.sdk.columns import ID
from workbench.sdk.fields import Whole
from workbench.sdk.flow_tables import Counted, FlowTable
from workbench.sdk.model import Model
from workbench.sdk.state import LAST_TICK, Table
from workbench.tabular import write_csv

_MOST_KIN = 2**31 - 1


def _whole(name: str, value: object, least: int, most: int) -> int | None:
    return None if value is None else int(Whole(name, None, "", least, most).parse(value))


@dataclass(frozen=True)
class Whose:
    """Which cells are asked about: a lineage, a clade, some cells by their ids, or by default all."""

    lineage: int | None = None
    clade: int | None = None
    cells: tuple[int, ...] | None = None

    @staticmethod
    def checked(lineage: object, clade: object, cells: object) -> "Whose":
        if sum(given is not None for given in (lineage, clade, cells)) > 1:
            raise InputError("give only one of lineage, clade and cells")
        if cells is not None and (isinstance(cells, str) or not isinstance(cells, Iterable)):
            raise InputError(f"cells is a list of cells' ids, not {quoted(cells)}")
        ids = None if cells is None else tuple(sorted(set(map(ID.parse, cells))))
        # The clade of the tree's root is the whole world.
        return Whose(_whole("lineage", lineage, 1, _MOST_KIN), _whole("clade", clade, 0, _MOST_KIN) or None, ids)

    @property
    def is_chosen(self) -> bool:
        """Whether they must be counted apart from their lineages. Otherwise one count serves every lineage."""
        return self.clade is not None or self.cells is not None

    @property
    def is_world(self) -> bool:
        return self == Whose()

    def in_words(self, model: Model) -> str:
        """Such as "lineage 7"."""
        assert model.cells is not None
        if self.lineage is not None:
            return f"{model.cells.lineage.noun.one} {self.lineage}"
        if self.clade is not None:
            return f"clade {self.clade}"
        return "the world" if self.cells is None else f"the {model.cell_noun.counted(len(self.cells))} selected"


@dataclass(frozen=True)
class Span:
    """The ticks after `start` up to `end`, or the `last` so many. Without an end, it runs to the present tick."""

    start: int = 0
    end: int | None = None
    last: int | None = None

    @staticmethod
    def checked(start: object, end: object, last: object = None) -> "Span":
        if last is not None and start is not None:
            raise InputError("give only one of start and last")
        span = Span(
            _whole("start", start, 0, LAST_TICK) or 0,
            _whole("end", end, 0, LAST_TICK),
            _whole("last", last, 1, LAST_TICK),
        )
        if span.end is not None and span.start > span.end:
            raise InputError(f"start = {span.start:,} is after end = {span.end:,}")
        return span


class Chemistry:
    """What `Run.chemistry` gives: the tables of some cells, for the ticks after `start` up to `end`."""

    def __init__(self, model: Model, whose: Whose, counted: Counted) -> None:
        self.model, self.whose = model, whose
        self.start, self.end = counted.start, counted.end
        self._counted = replace(counted, lineage=whose.lineage, has_chosen=whose.is_chosen)
        self._declared: dict[str, FlowTable] = {table.name: table for table in model.flow_tables}

    def __repr__(self) -> str:
        return f"<Chemistry of {self.title}, with the tables {', '.join(self.names)}>"

    @property
    def title(self) -> str:
        """Such as "lineage 7 in ticks 0 to 5,000"."""
        return f"{self.whose.in_words(self.model)} in ticks {self.start:,} to {self.end:,}"

    @property
    def names(self) -> Sequence[str]:
        """Those of the tables that the model has."""
        return list(self._declared)

    @property
    def found_nobody(self) -> bool:
        """Whether none of the cells that are asked about was found in these ticks."""
        return self._counted.found_nobody

    def refuse_if_traceless(self) -> None:
        """A lineage's number or cells' ids may be mistyped, and tables of zeros would pass for an answer."""
        if (self.whose.lineage is not None or self.whose.cells is not None) and self.found_nobody:
            raise InputError(f"there is no trace of {self.title}")

    def of_lineage(self, lineage: int) -> "Chemistry":
        """That of one lineage in the same ticks, which needs no further replay."""
        if self.whose.is_chosen:
            raise InputError("of_lineage is for the chemistry of the world, or of another lineage")
        chemistry = Chemistry(self.model, Whose.checked(lineage, None, None), self._counted)
        chemistry.refuse_if_traceless()
        return chemistry

    def table(self, name: str) -> Table:
        """One of the tables, such as `food_web`, as columns in real units."""
        if name not in self.names:
            raise unknown("table", name, self.names)
        return self._declared[name].make(self._counted)

    def save(self, name: str, path: PathLike) -> None:
        """Writes one of the tables as a CSV file."""
        write_csv(path, self.table(name))
