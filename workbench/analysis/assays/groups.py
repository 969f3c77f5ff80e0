"""The cells that an assay is about, and the counting of their descendants in a fork."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.errors import InputError
from workbench.runs.run import Run
from workbench.runs.specimens import has_specimens
from workbench.sdk.declarations import Kinship
from workbench.sdk.engine import Engine, HasCells, TracesTaxa
from workbench.sdk.fields import Whole
from workbench.sdk.genealogy import Genealogy
from workbench.sdk.model import Model
from workbench.sdk.regions import Sites


def genealogy_of(model: Model) -> Genealogy:
    if model.genealogy is None or not has_specimens(model):
        raise InputError(f"the model {model.name} has no lineages to assay")
    return model.genealogy


def lineage_of(model: Model) -> Kinship:
    genealogy_of(model)
    assert model.cells is not None
    return model.cells.lineage


@dataclass(frozen=True, eq=False)
class Group:
    """Some living cells of a run as it now stands."""

    name: str
    """Such as "lineage 3"."""
    sites: Sites
    is_lineage: bool = False

    @staticmethod
    def of(run: Run, cells: object) -> Group:
        """From a lineage's number, or from a truth value for each row of `run.cells()`. Refuses an empty one."""
        kinship = lineage_of(run.model)
        living = run.cell_columns([kinship.trait])
        if isinstance(cells, Group):
            group = cells
        elif isinstance(cells, np.ndarray | list) and len(cells) and np.asarray(cells).dtype == bool:
            if np.shape(cells) != living["tile"].shape:
                count = len(living["tile"])
                raise InputError(f"a selection has a truth value for each of the {count:,} rows of cells()")
            group = Group("the selection", living["tile"][np.asarray(cells)])
        elif isinstance(cells, list | tuple) or (isinstance(cells, np.ndarray) and cells.ndim):
            raise InputError(
                "a lineage must be one number, and a selection has a truth value for each row of cells(); "
                'to choose by id, give numpy.isin(run.cells()["id"], ids)'
            )
        else:
            kin = Whole(f"the {kinship.noun.one}", None, "", 1, 2**53).parse(cells)
            group = Group(f"{kinship.noun.one} {kin}", living["tile"][living[kinship.trait] == kin], is_lineage=True)
        if not len(group.sites):
            raise InputError(f"{group.name} has no living cell")
        return group


class LineageCount:
    """Counts the lineages that stand on some sites now, and those on others, or else all other cells."""

    def __init__(self, engine: Engine, world: int, trait: str, sites: Sites, rivals: Sites | None) -> None:
        self._engine, self._world, self._trait = HasCells.of(engine), world, trait
        cells = self._engine.cells(world, [trait])
        self._own = np.unique(cells[trait][np.isin(cells["tile"], sites)])
        self._rivals = None if rivals is None else np.unique(cells[trait][np.isin(cells["tile"], rivals)])

    def count(self) -> tuple[int, int]:
        kins = self._engine.cells(self._world, [self._trait])[self._trait]
        own = int(np.isin(kins, self._own).sum())
        return own, len(kins) - own if self._rivals is None else int(np.isin(kins, self._rivals).sum())


class DescendantCount:
    """Counts the cells that stand on some sites now with their descendants, and all other cells.

    It puts them in taxa of their own, and follows the taxa that arise from those. Where an engine keeps its own names
    for taxa, one that also has a cell elsewhere is not counted.
    """

    def __init__(self, engine: Engine, world: int, sites: Sites) -> None:
        self._engine, self._world = TracesTaxa.of(engine), world
        tiles = self._engine.cells(world, [])["tile"]
        self._set_apart(tiles, np.isin(tiles, sites))

    def _set_apart(self, tiles: NDArray[Any], is_member: NDArray[np.bool_]) -> None:
        names = self._engine.name_taxa(self._world, tiles, is_member.astype(np.int64))
        self._taxa = np.setdiff1d(names[is_member], names[~is_member])

    def _members(self) -> NDArray[np.bool_]:
        origins, taxa = self._engine.take_origins(self._world), set(self._taxa.tolist())
        for taxon, parent in zip(origins["taxon"].tolist(), origins["parent"].tolist(), strict=True):
            if parent in taxa:
                taxa.add(taxon)
        living = self._engine.taxa(self._world)
        is_member = np.isin(living, list(taxa))
        self._taxa = np.unique(living[is_member])
        return is_member

    def count(self) -> tuple[int, int]:
        is_member = self._members()
        return int(is_member.sum()), int((~is_member).sum())

    @contextmanager
    def through_edit(self) -> Iterator[None]:
        """An edit that places cells or changes genomes reports no taxa, so the members are known again by their ids."""
        members = self._engine.cells(self._world, ["id"])["id"][self._members()]
        yield
        cells = self._engine.cells(self._world, ["id"])
        self._set_apart(cells["tile"], np.isin(cells["id"], members))
