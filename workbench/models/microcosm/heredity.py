"""How Microcosm's genomes are handed on: to a child, mutated, and from a prey to its predator."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np

from workbench.models.microcosm.alignment import EnzymeAlignment, enzymes_of, kind_of, with_enzymes
from workbench.models.microcosm.genomes import check_specimen, patch_toward
from workbench.sdk.fields import Values
from workbench.sdk.heredity import Alignment, Ancestor, HeredityOfCells, Specimen
from workbench.sdk.inspection import Change
from workbench.sdk.regions import Sites
from workbench.sdk.state import State, Table, select_rows


class MicrocosmHeredity(HeredityOfCells):
    gift_cause = "predation"
    without_gifts: ClassVar[Values] = {"predation": False}

    def births(self, events: Mapping[str, Table]) -> Table:
        born = select_rows(events["lives"], events["lives"]["kind"] == "born")
        return {"tick": born["tick"], "cell": born["cell"], "parent": born["other"]}

    def gifts(self, events: Mapping[str, Table]) -> Table:
        eaten = select_rows(events["lives"], events["lives"]["enzymes_passed"] != 0)
        return {"tick": eaten["tick"], "cell": eaten["other"], "donor": eaten["cell"]}

    def align(self, ancestors: Sequence[Ancestor], parameters: Values) -> Alignment:
        return EnzymeAlignment(ancestors, parameters)

    def knockouts(self, specimen: Specimen) -> Mapping[str, Specimen | str]:
        """An enzyme goes with all its copies, which would otherwise stand in for it."""
        enzymes = enzymes_of(specimen)
        others = {kind: [one for one in enzymes if kind_of(one) != kind] for kind in map(kind_of, enzymes)}
        return {
            kind: with_enzymes(specimen, kept) if kept else "it is the only enzyme" for kind, kept in others.items()
        }

    def transplant(self, specimen: Specimen, state: State, sites: Sites) -> list[tuple[Change, Sites]]:
        """A patch names enzymes by their slots, so each length of genome needs its own."""
        cells = select_rows(state.tables["cells"], np.isin(state.tables["cells"]["tile"], sites))
        counts, checked = cells["enzyme_count"], check_specimen(specimen)
        return [
            (Change("", "patch_genome", {"patch": patch_toward(checked, count)}), cells["tile"][counts == count])
            for count in np.unique(counts).tolist()
        ]
