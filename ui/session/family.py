"""A family tree as panels and films show it: with the map's colours, and perhaps a chosen clade."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench import Run
from workbench.lineage.phylogeny import Phylogeny
from workbench.lineage.trees import clade_sums, path_sums
from workbench.sdk.columns import NOBODY
from workbench.sdk.declarations import Layer, Noun, layer_named

from ..view.colours import clade_colours
from .open_run import OpenRun
from .selection import CLADE

_GOLDEN_RATIO = (1 + 5**0.5) / 2
_THINNEST_CLADE = 3
"""In pixels. A thinner one is left out until the user zooms in, so that a large tree is not a solid block."""
_HOW = {
    "founder": "a founder",
    "placed": "placed by an edit",
    "edit": "edited from taxon {parent}",
    "mutation": "a mutant of taxon {parent}",
    "predation": "from taxon {parent}, by eating taxon {donor}",
}


@dataclass(frozen=True, eq=False)
class Family:
    tree: Phylogeny
    chosen: int | None
    """A row."""
    kinship: Layer
    """The trait by which the map colours lineages."""
    noun: Noun
    """What the cells are called."""
    lineage: Noun

    @staticmethod
    def of(open_run: OpenRun) -> "Family":
        kin = open_run.selection.kin
        return Family.in_run(open_run.run, open_run.phylogeny(), kin[1] if kin and kin[0] == CLADE else None)

    @staticmethod
    def in_run(run: Run, tree: Phylogeny, clade: int | None = None) -> "Family":
        cells = run.model.cells
        assert cells is not None
        kinship = layer_named("trait", run.traits, cells.lineage.trait)
        return Family(tree, tree.row_of(clade), kinship, cells.noun, cells.lineage.noun)

    def colours(self) -> NDArray[np.uint8]:
        """Each taxon's shade of its lineage's colour. It follows from nothing that a pruning changes."""
        taxa = self.tree.taxa
        depths = path_sums(taxa["parent"], 1 + taxa["skipped"]) - 1
        return clade_colours(self.kinship, taxa["kin"], depths, taxa["taxon"])

    def in_chosen_clade(self) -> NDArray[np.bool_]:
        places, sizes = self.tree.layout
        if self.chosen is None:
            return np.zeros(len(places), bool)
        return np.asarray((places >= places[self.chosen]) & (places < places[self.chosen] + sizes[self.chosen]))

    def drawn(self, taxa_per_pixel: float) -> NDArray[np.bool_]:
        """The taxa that are worth a line at this scale, and their ancestors."""
        taxa, rows = self.tree.taxa, np.arange(len(self.tree))
        notable = (self.tree.layout[1] >= _THINNEST_CLADE * taxa_per_pixel) | (rows == self.chosen)
        notable |= (taxa["peak"] >= taxa["peak"].max(initial=0) / 4) | self.edited()
        # A young tree has few large clades, so the most populous fill the room that there is.
        room = int(len(rows) / (_THINNEST_CLADE * taxa_per_pixel))
        scattered = rows * _GOLDEN_RATIO % 1  # so that equals are picked from all over the tree
        notable[np.argsort(scattered - taxa["clade_cells"])[:room]] = True
        return clade_sums(taxa["parent"], notable) > 0

    def line_ends(self) -> NDArray[np.int64]:
        """An extinct taxon's line runs on to its last child, which a pruned descendant may have had."""
        taxa = self.tree.taxa
        ends, has_parent = np.where(taxa["end"] == NOBODY, self.tree.tick, taxa["end"]), taxa["parent"] != NOBODY
        np.maximum.at(ends, taxa["parent"][has_parent], taxa["origin"][has_parent])
        return ends

    def name(self, row: int) -> str:
        """A clade's number, and what sets it apart."""
        taxa = self.tree.taxa
        words = self.tree.difference(row) or f"founder of {self.lineage.one} {taxa['kin'][row]}"
        return f"{taxa['taxon'][row]}: {words}"

    def edited(self) -> NDArray[np.bool_]:
        return np.isin(self.tree.causes, ("placed", "edit"))

    def caption(self) -> str:
        tree, taxa = self.tree, self.tree.taxa
        if self.chosen is None:
            since = f", traced from tick {tree.traced_from:,}" if tree.traced_from else ""
            return f"{len(tree):,} taxa, {np.count_nonzero(taxa['cells']):,} alive{since}. Click a clade."
        own = {name: int(values[self.chosen]) for name, values in taxa.items()}
        how = _HOW[tree.genealogy.causes[own["cause"]]].format(
            parent=tree.numbers_of(own["parent"]), donor=tree.numbers_of(own["donor"])
        )
        life = self.noun.counted(own["cells"]) if own["cells"] else f"gone by tick {own['end']:,}"
        difference = f": {words}" if (words := tree.difference(self.chosen)) else ""
        return (
            f"Taxon {own['taxon']} arose at tick {own['origin']:,}, {how}{difference}. "
            f"It has {tree.genotype(self.chosen)}; {life}. Its clade has {self.noun.counted(own['clade_cells'])}."
        )
