"""A run's family tree at one tick: its taxa in words, its Muller plot, and its exports."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.errors import InputError
from workbench.files import PathLike, write_text
from workbench.lineage import trees
from workbench.lineage.ancestry import ROOT
from workbench.sdk.columns import NOBODY
from workbench.sdk.genealogy import Genealogy, Marks
from workbench.sdk.state import Table, row_count
from workbench.tabular import write_csv

PHYLOGENY_KINDS = {"csv": "ALife Data Standard tables", "nwk": "Newick trees"}
_NEWICK_SUFFIXES = (".nwk", ".newick", ".tre")


def check_phylogeny_path(path: PathLike) -> None:
    if Path(path).suffix.lower() not in (".csv", *_NEWICK_SUFFIXES):
        raise InputError(f"a phylogeny is written as .csv or .nwk, not as {Path(path).name}")


@dataclass(frozen=True, eq=False)
class Phylogeny:
    """A family tree, as `Run.phylogeny` gives it. Its methods take a taxon's row of `taxa`, not its number."""

    tick: int
    taxa: Table
    """`taxon` is each one's lasting number. Parents come before their children; `parent` and `donor` are rows."""
    samples: Table
    """For each census, the `cells` of the clade of each `row` that was common then."""
    genealogy: Genealogy

    def __len__(self) -> int:
        return row_count(self.taxa)

    @property
    def traced_from(self) -> int:
        """Later than 0 in a run that was saved without its tree."""
        return int(self.samples["tick"][0])

    @cached_property
    def layout(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Each taxon's place in an order that keeps clades together, and the taxa in its clade."""
        return trees.preorder(self.taxa["parent"])

    @cached_property
    def causes(self) -> NDArray[np.str_]:
        """How each taxon began, as one of the genealogy's `causes`."""
        return np.take(self.genealogy.causes, self.taxa["cause"])

    def row_of(self, taxon: int | None) -> int | None:
        """The row of the taxon with this number, or None if it is not in the tree."""
        return next(iter(np.flatnonzero(self.taxa["taxon"] == taxon).tolist()), None)

    def numbers_of(self, rows: NDArray[Any] | int) -> NDArray[np.int64]:
        """The numbers of the taxa in these rows. A founder's parent is the root."""
        return np.asarray(np.append(self.taxa["taxon"], ROOT)[rows])

    def _marks(self, row: int) -> Marks:
        return {name: int(self.taxa[name][row]) for name in self.genealogy.all_marks}

    def genotype(self, row: int) -> str:
        """A taxon's genotype, in words."""
        return self.genealogy.genotype(self._marks(row))

    def difference(self, row: int) -> str:
        """From its parent, in words."""
        if (parent := self.taxa["parent"][row]) == NOBODY:
            return ""
        words = self.genealogy.difference(self._marks(parent), self._marks(row))
        skipped = self.taxa["skipped"][row]
        return f"{words} (over {skipped:,} pruned taxa)" if skipped else words

    def muller_bands(self) -> tuple[NDArray[Any], NDArray[Any], NDArray[np.float64]]:
        """The censuses' ticks; the row of each band from the bottom up, with −1 for the rest of the cells; and the
        top of each band at each census. A clade lies in the middle of its parent, so every row has two bands."""
        ticks, sample = np.unique(self.samples["tick"], return_inverse=True)
        rows, band = np.unique(self.samples["row"], return_inverse=True)
        cells = np.zeros((len(ticks), len(rows)))
        np.add.at(cells, (sample, band), self.samples["cells"] / 2)
        starts, sizes = (
            np.append(column, [beyond])[rows] for column, beyond in zip(self.layout, (-1, len(self) + 1), strict=True)
        )
        # Half of a taxon's cells lie below its descendants, and half above.
        halves = np.lexsort((np.append(0 * starts, -starts), np.append(starts, starts + sizes - 0.5))) % len(rows)
        return ticks, rows[halves], np.cumsum(cells[:, halves], axis=1)

    def muller(self, columns: int, height: int, *, as_shares: bool) -> tuple[NDArray[np.int32], float]:
        """The row whose band covers each point of a picture [across, up], with −1 for the rest of the cells and −2
        for none; and the cells that its height stands for."""
        ticks, rows, tops = self.muller_bands()
        tallest = 1 if as_shares else max(1.0, tops[:, -1].max())
        places = np.interp(np.linspace(ticks[0], ticks[-1], columns), ticks, np.arange(len(ticks)))
        owners = np.append(rows, -2)
        picture = np.empty((columns, height), np.int32)
        for column, place in enumerate(places):
            stack = tops[int(place)] * (1 - place % 1) + tops[int(np.ceil(place))] * (place % 1)
            reach = max(stack[-1], 1e-9) if as_shares else tallest
            picture[column] = owners[np.searchsorted(stack, (np.arange(height) + 0.5) * reach / height)]
        return picture, tallest

    def table(self) -> Table:
        """In the ALife Data Standard. An id is a taxon's number, and id 0 is a root over the founders."""
        taxa = self.taxa
        rows = range(len(self))

        def rooted(root: object, values: Any) -> NDArray[Any]:
            return np.array([root, *(values.tolist() if isinstance(values, np.ndarray) else values)], object)

        return {
            "id": np.append(ROOT, taxa["taxon"]),
            "ancestor_list": rooted("[none]", (f"[{parent}]" for parent in self.numbers_of(taxa["parent"]))),
            "origin_time": rooted(self.traced_from, taxa["origin"]),
            "destruction_time": rooted(self.traced_from, np.where(taxa["end"] == NOBODY, np.inf, taxa["end"])),
            "cause": rooted("root", self.causes),
            "donor_id": rooted(None, (donor or None for donor in self.numbers_of(taxa["donor"]).tolist())),
            **{name: rooted(0, taxa[name]) for name in ("kin", "cells", "peak", "skipped")},
            "genotype": rooted("", map(self.genotype, rows)),
            "difference": rooted("", map(self.difference, rows)),
        }

    def newick(self) -> str:
        """Nodes are labelled with the ids of `table`. A branch runs from its parent's origin to its own."""
        if not len(self):
            return f"{ROOT};\n"
        numbers, parents = self.taxa["taxon"].tolist(), self.taxa["parent"].tolist()
        origins = [*self.taxa["origin"].tolist(), self.traced_from]
        places, sizes = self.layout
        words = ["("]
        open_rows: list[int] = []

        def label(row: int) -> str:
            return f"{numbers[row]}:{origins[row] - origins[parents[row]]}"

        def close_up_to(parent: int) -> None:
            while open_rows and open_rows[-1] != parent:
                words.extend((")", label(open_rows.pop())))

        for row in np.argsort(places).tolist():
            close_up_to(parents[row])
            if words[-1] != "(":
                words.append(",")
            if sizes[row] > 1:
                words.append("(")
                open_rows.append(row)
            else:
                words.append(label(row))
        close_up_to(NOBODY)
        return "".join(words) + f"){ROOT};\n"

    def save(self, path: PathLike) -> None:
        """Writes `table` to a .csv file, or `newick` to a .nwk, .newick or .tre file."""
        check_phylogeny_path(path)
        if Path(path).suffix.lower() == ".csv":
            write_csv(path, self.table())
        else:
            write_text(path, self.newick())
