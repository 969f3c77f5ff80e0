"""A family tree as it is stored in keyframes and files: its tables, their laws, and their earlier forms."""

from collections.abc import Callable, Collection, Mapping

import numpy as np

from workbench.errors import within
from workbench.sdk.columns import NOBODY
from workbench.sdk.fields import Choice, Switch, Whole, by_name
from workbench.sdk.genealogy import Genealogy
from workbench.sdk.state import LAST_TICK, Columns, Table, check_tables, require, row_count

ROOT = 0
"""The number of the taxon that stands over the founders, and has no row."""

Ancestry = Mapping[str, Table]


def _whole(name: str, help: str, low: int = 0, high: int = LAST_TICK, dtype: str = "i4") -> Whole:
    return Whole(name, None, help, low, high, dtype=dtype)


MOST_TAXA = 2**53
_TAXON = _whole("taxon", "The name that the engine has for it.", 0, 2**63 - 1, "i8")
_PACKED_MARKS = by_name(*(_whole(f"mark_{part}", "", -(2**63), 2**63 - 1, "i8") for part in "abc"))
"""Version 0.2.0 had these three in every model, in place of the model's own marks."""


def ancestry_tables(genealogy: Genealogy) -> dict[str, Columns]:
    """The columns of each table of a tree of this genealogy."""
    return _tables(genealogy, genealogy.all_marks)


def _tables(genealogy: Genealogy, marks: Columns) -> dict[str, Columns]:
    return {
        "taxa": by_name(
            _TAXON,
            _whole("number", "What users call it: its place, from 1, among all that have begun.", 1, MOST_TAXA, "i8"),
            _whole("parent", "Its parent's row, which is earlier, or −1 for a founder.", NOBODY),
            _whole("donor", "The row of another taxon that gave it genes, such as its prey's, or −1.", NOBODY),
            Choice("cause", None, "How it began.", genealogy.causes, dtype="u1"),
            _whole("origin", "The tick at which it began."),
            _whole("end", "The first census at which it had no cell, or −1.", NOBODY),
            _whole("kin", "Its lineage."),
            _whole("peak", "The most cells that it has had at a census."),
            Switch("common", None, "Whether its clade has ever been common.", dtype="u1"),
            _whole("skipped", "The pruned taxa between it and its parent."),
            *marks.values(),
        ),
        "samples": by_name(
            _whole("tick", "A census."),
            _whole("row", "A clade that was common then, or −1 for all the rest.", NOBODY),
            _whole("cells", "Its cells, less those of the common clades within it."),
        ),
        "living": by_name(_TAXON),
        "numbering": by_name(
            _whole("last", "The last number that was given, perhaps to a taxon since pruned.", 0, MOST_TAXA, "i8"),
            Switch("provisional", None, "Whether it began in a tree that was stored without numbers.", dtype="u1"),
        ),
    }


def numbering(last: int, *, provisional: bool) -> Table:
    return {"last": np.array([last], np.int64), "provisional": np.array([provisional], np.uint8)}


def read_ancestry(
    genealogy: Genealogy, taxa_columns: Collection[str], read: Callable[[Mapping[str, Columns]], dict[str, Table]]
) -> Ancestry:
    """A stored tree in today's form, whichever version stored it. It still needs `check_ancestry`.

    `taxa_columns` are the names in its table of taxa, and `read` gives the tables that it is asked for.
    """
    unpack = genealogy.unpack_marks if "mark_a" in taxa_columns else None
    declared = _tables(genealogy, _PACKED_MARKS if unpack else genealogy.all_marks)
    is_numbered = "number" in taxa_columns
    if not is_numbered:
        del declared["numbering"]
        declared["taxa"] = {name: column for name, column in declared["taxa"].items() if name != "number"}
    tables = read(declared)
    taxa = tables["taxa"]
    if unpack:
        with within("the file is damaged"):
            check_tables(declared, tables)
            marks = unpack(*(taxa.pop(name) for name in _PACKED_MARKS))
            for name, mark in genealogy.all_marks.items():
                taxa[name] = marks[name].astype(mark.dtype)
                require(np.array_equal(taxa[name], marks[name]), f"the column taxa/{name} holds a value out of range")
    if not is_numbered:
        # Version 0.2.0 called taxa by their rows. Only a replay could count those that were pruned.
        count = row_count(taxa)
        taxa["number"] = np.arange(1, count + 1, dtype=np.int64)
        tables["numbering"] = numbering(count, provisional=True)
    return tables


def is_provisional(ancestry: Ancestry | None) -> bool:
    """Whether a replay from tick 0 might give its taxa other numbers."""
    return ancestry is not None and bool(ancestry["numbering"]["provisional"][0])


def check_ancestry(genealogy: Genealogy, ancestry: Ancestry, cells: int) -> None:
    """Raises InputError unless it is a tree that holds each of this many living cells."""
    check_tables(ancestry_tables(genealogy), ancestry)
    taxa, samples, living = ancestry["taxa"], ancestry["samples"], ancestry["living"]["taxon"]
    in_order = (taxa["parent"] < np.arange(row_count(taxa))).all() and (np.diff(samples["tick"]) >= 0).all()
    known = all((rows < row_count(taxa)).all() for rows in (taxa["donor"], samples["row"]))
    require(in_order and known and len(np.unique(taxa["taxon"])) == row_count(taxa), "the family tree is broken")
    last = ancestry["numbering"]["last"]
    rising = (np.diff(taxa["number"], prepend=ROOT) > 0).all()
    require(rising and len(last) == 1 and (taxa["number"] <= last).all(), "the family tree's numbers are out of order")
    require(len(living) == cells and np.isin(living, taxa["taxon"]).all(), "a cell is not in the family tree")
