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
from workbench.lineage.tracing import ROOT
from workbench.sdk.columns import NOBODY
from workbench.sdk.genealogy import CAUSES, MARKS, Genealogy
from workbench.sdk.state import Table, row_count
from workbench.tabular import write_csv

PHYLOGENY_KINDS = {"csv": "ALife Data Standard tables", "nwk": "Newick trees"}
_NEWICK_SUFFIXES = (".nwk", ".newick", ".tre")


def check_phylogeny_path(path: PathLike) -> None:
    if Path(path).suffix.lower() not in (".csv", *_NEWICK_SUFFIXES):
        raise InputError(f"a phylogeny is written as .csv or .nwk, not as {Path(path).name}")


@dataclass(frozen=True, eq=False)
class Phylogeny:
    tick: int
    taxa: Table
    """`taxon` is each one's lasting number. Parents come before their children; `parent` and `donor` are rows."""
    samples: Table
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

    def row_of(self, taxon: int | None) -> int | None:
        return next(iter(np.flatnonzero(self.taxa["taxon"] == taxon).tolist()), None)

    def numbers_of(self, rows: NDArray[Any] | int) -> NDArray[np.int64]:
        """The numbers of the taxa in these rows. A founder's parent is the root."""
        return np.asarray(np.append(self.taxa["taxon"], ROOT)[rows])

    def _marks(self, row: int) -> list[int]:
        return [int(self.taxa[name][row]) for name in MARKS]

    def genotype(self, row: int) -> str:
        return self.genealogy.genotype(self._marks(row))

    def difference(self, row: int) -> str:
        """From its parent, in words."""
        if (parent := self.taxa["parent"][row]) == NOBODY:
            return ""
        words = self.genealogy.difference(self._marks(parent), self._marks(row))
        return words + f" (over {self.taxa['skipped'][row]:,} pruned taxa)" * bool(self.taxa["skipped"][row])

    def muller(self, columns: int, height: int, *, as_shares: bool) -> tuple[NDArray[np.int32], float]:
        """The row whose band covers each point of a picture [across, up], with −1 for the rest of the cells and −2
        for none; and the cells that its height stands for. A clade's band lies in the middle of its parent's."""
        ticks, sample = np.unique(self.samples["tick"], return_inverse=True)
        rows, band = np.unique(self.samples["row"], return_inverse=True)
        cells = np.zeros((len(ticks), len(rows)))
        np.add.at(cells, (sample, band), self.samples["cells"] / 2)
        starts, sizes = (
            np.append(column, [beyond])[rows] for column, beyond in zip(self.layout, (-1, len(self) + 1), strict=True)
        )
        # Half of a taxon's cells lie below its descendants, and half above.
        halves = np.lexsort((np.append(0 * starts, -starts), np.append(starts, starts + sizes - 0.5))) % len(rows)
        tops, at = np.cumsum(cells[:, halves], axis=1), np.linspace(ticks[0], ticks[-1], columns)
        tallest, places = 1 if as_shares else max(1.0, tops[:, -1].max()), np.interp(at, ticks, np.arange(len(ticks)))
        picture, owners = np.empty((columns, height), np.int32), np.append(rows[halves], -2)
        for column, place in enumerate(places):
            stack = tops[int(place)] * (1 - place % 1) + tops[int(np.ceil(place))] * (place % 1)
            reach = max(stack[-1], 1e-9) if as_shares else tallest
            picture[column] = owners[np.searchsorted(stack, (np.arange(height) + 0.5) * reach / height)]
        return picture, tallest

    def table(self) -> Table:
        """In the ALife Data Standard. An id is a taxon's number, and id 0 is a root over the founders."""
        taxa, rows = self.taxa, range(len(self))

        def rooted(root: object, values: Any) -> NDArray[Any]:
            return np.array([root, *(values.tolist() if isinstance(values, np.ndarray) else values)], object)

        return {
            "id": np.append(ROOT, taxa["taxon"]),
            "ancestor_list": rooted("[none]", (f"[{parent}]" for parent in self.numbers_of(taxa["parent"]))),
            "origin_time": rooted(self.traced_from, taxa["origin"]),
            "destruction_time": rooted(self.traced_from, np.where(taxa["end"] == NOBODY, np.inf, taxa["end"])),
            "cause": rooted("root", np.take(CAUSES, taxa["cause"])),
            "donor_id": rooted(None, (donor or None for donor in self.numbers_of(taxa["donor"]).tolist())),
            **{name: rooted(0, taxa[name]) for name in ("kin", "cells", "peak", "skipped")},
            "genotype": rooted("", map(self.genotype, rows)),
            "difference": rooted("", map(self.difference, rows)),
        }

    def newick(self) -> str:
        """Nodes are labelled with the ids of `table`. A branch runs from its parent's origin to its own."""
        parents, origins = self.taxa["parent"].tolist(), [*self.taxa["origin"].tolist(), self.traced_from]
        (places, sizes), words, open_rows = self.layout, ["("], list[int]()
        numbers = self.taxa["taxon"].tolist()

        def label(row: int) -> str:
            return f"{numbers[row]}:{origins[row] - origins[parents[row]]}"

        for row in [*np.argsort(places).tolist(), None]:
            while open_rows and (row is None or open_rows[-1] != parents[row]):
                words += ")", label(open_rows.pop())
            if row is not None:
                words += [","] * (words[-1] != "(") + ["(" if sizes[row] > 1 else label(row)]
                open_rows += [row] if sizes[row] > 1 else []
        return "".join([*words, ")"] * bool(len(self))) + "0;\n"

    def save(self, path: PathLike) -> None:
        check_phylogeny_path(path)
        if Path(path).suffix.lower() == ".csv":
            write_csv(path, self.table())
        else:
            write_text(path, self.newick())
