"""Traces a line of descent from taxon to taxon, in a model where every change of a genome begins one.

The family tree usually holds the whole line, with each mutation. If it has merged some of those taxa, or the cell is
dead, a replay finds them. The genomes of the founder and of edits are read in a replay that goes only as far as they.
"""

from collections.abc import Generator, Iterator
from contextlib import contextmanager

import numpy as np

from workbench.analysis.descent.past import Past, Pedigree, Tracing, rows_of, specimen_of
from workbench.device.device import Device
from workbench.errors import InputError
from workbench.runs.batch import Batch
from workbench.sdk.columns import ID_PLACED, ID_TICK_SHIFT, NOBODY
from workbench.sdk.engine import TracesTaxa
from workbench.sdk.genealogy import COMMON_CAUSES, Genealogy
from workbench.sdk.heredity import Ancestor, HeredityOfTaxa, Specimen
from workbench.sdk.state import Table, blank_table

_Taxon = dict[str, int]
"""Its name as `taxon`, its `origin`, its `cause` and its marks."""

_FOUNDER, _PLACED, _EDIT = map(COMMON_CAUSES.index, ("founder", "placed", "edit"))


def trace_by_taxa(past: Past, heredity: HeredityOfTaxa, cell: int, device: Device) -> Tracing:
    genealogy = past.model.genealogy
    assert genealogy is not None
    taxa, done = _from_the_tree(past, cell), 0.0
    if taxa is None:
        taxa, done = (yield from _by_replay(past, genealogy, cell, device)), 0.5
    made_by_hand = [taxon for taxon in taxa if taxon["cause"] < len(COMMON_CAUSES)]
    reader = _Reader({taxon["taxon"] for taxon in made_by_hand})
    batch = past.replay(device, reader.watch)
    reader.look(batch)
    for _ in batch.advance(last := made_by_hand[-1]["origin"]):
        yield done + (1 - done) * (batch.tick - past.first_tick) / (last - past.first_tick)
    if reader.wanted:
        raise InputError(f"no replay of this run shows the genome of the founder of {past.model.cell_noun.one} {cell}")

    line: list[Ancestor] = []
    mutations = 0
    for taxon in taxa:
        if (specimen := reader.specimens.get(taxon["taxon"])) is None:
            specimen = heredity.mutated(line[-1].specimen, taxon)
            mutations += 1
        line.append(Ancestor(taxon["origin"], taxon["taxon"], mutations, genealogy.causes[taxon["cause"]], specimen))
    return line


def _from_the_tree(past: Past, cell: int) -> list[_Taxon] | None:
    ancestry = past.present.ancestry
    is_cell = past.present.state.tables["cells"]["id"] == cell
    if ancestry is None or ancestry["samples"]["tick"][0] != past.first_tick or not is_cell.any():
        return None
    taxa, line = ancestry["taxa"], []
    (row,) = rows_of(taxa["taxon"], ancestry["living"]["taxon"][is_cell])
    while row != NOBODY:
        line.append({name: int(column[row]) for name, column in taxa.items()})
        row = taxa["parent"][row]
    return None if any(taxon["skipped"] for taxon in line) else line[::-1]


def _by_replay(past: Past, genealogy: Genealogy, cell: int, device: Device) -> Generator[float, None, list[_Taxon]]:
    recorder = _Recorder(genealogy, cell)
    batch = past.replay(device, recorder.watch)
    birth = past.first_tick if cell & ID_PLACED else min(cell >> ID_TICK_SHIFT, past.tick)
    for goal in (past.first_tick, birth, past.tick):
        for _ in batch.advance(goal):
            recorder.take_origins(batch)
            yield past.share_done(batch) / 2
        recorder.look(batch)
    past.check_arrival(batch)
    if recorder.taxon == NOBODY:
        raise past.never_lived(cell)
    return recorder.pedigree.line_to(recorder.taxon)


class _Recorder:
    """Keeps every taxon that has living descendants, and notes the one that a cell was last in."""

    def __init__(self, genealogy: Genealogy, cell: int) -> None:
        self._genealogy, self._cell = genealogy, cell
        self._has_begun = False
        self.pedigree = Pedigree("taxon")
        self.taxon = NOBODY

    def take_origins(self, batch: Batch) -> None:
        engine = TracesTaxa.of(batch.engine)
        origins = engine.take_origins(0)
        self.pedigree.add({name: origins[name] for name in ("taxon", "parent", "origin", "cause", *self._marks)})
        if self.pedigree.is_overgrown:
            self.pedigree.prune(np.append(engine.taxa(0), self.taxon))

    @property
    def _marks(self) -> list[str]:
        return list(self._genealogy.origin_marks)

    def _add(self, tick: int, taxa: Table) -> None:
        """Those that no tick began."""
        count = len(taxa["taxon"])
        self.pedigree.add(taxa | {"origin": np.full(count, tick)} | blank_table(self._genealogy.origin_marks, count))

    def look(self, batch: Batch) -> Table:
        """Gives each living cell's `id` and `taxon`."""
        engine = TracesTaxa.of(batch.engine)
        cells = engine.cells(0, ["id"]) | {"taxon": engine.taxa(0)}
        if not self._has_begun:
            self._has_begun = True
            names = np.unique(engine.name_taxa(0, cells["tile"], cells["taxon"]))
            nobody, founder = np.full(len(names), NOBODY), np.full(len(names), _FOUNDER)
            self._add(batch.tick, {"taxon": names, "parent": nobody, "cause": founder})
        self.taxon = next(iter(cells["taxon"][cells["id"] == self._cell].tolist()), self.taxon)
        return cells

    @contextmanager
    def watch(self, batch: Batch, _world: int, is_genetic: bool) -> Iterator[None]:
        before = self.look(batch)
        self.take_origins(batch)
        yield
        if is_genetic:
            after = self.look(batch)
            names, first = np.unique(after["taxon"], return_index=True)
            is_new = ~np.isin(names, before["taxon"])
            parents = np.append(before["taxon"], NOBODY)[rows_of(before["id"], after["id"][first[is_new]])]
            causes = np.where(parents == NOBODY, _PLACED, _EDIT)
            self._add(batch.tick, {"taxon": names[is_new], "parent": parents, "cause": causes})


class _Reader:
    """Reads the genomes of some taxa as soon as they are there."""

    def __init__(self, wanted: set[int]) -> None:
        self.wanted = wanted
        self.specimens: dict[int, Specimen] = {}

    def look(self, batch: Batch) -> None:
        engine = TracesTaxa.of(batch.engine)
        taxa = engine.taxa(0)
        for taxon in self.wanted.intersection(np.unique(taxa).tolist()):
            members = engine.cells(0, ["id"])["id"][taxa == taxon].tolist()
            if specimen := next(filter(None, (specimen_of(batch.engine, member) for member in members)), None):
                self.specimens[taxon] = specimen
                self.wanted.remove(taxon)

    @contextmanager
    def watch(self, batch: Batch, _world: int, is_genetic: bool) -> Iterator[None]:
        if not self.specimens:
            self.look(batch)
        yield
        if is_genetic:
            self.look(batch)
