"""Which cells are selected, and the story of the one that is inspected. It lives on the worker's thread."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from workbench import InputError, Run, WorkbenchError
from workbench.runs.descendants import Descendants
from workbench.runs.log import parting_tick
from workbench.runs.patches import clade_at, reads_patches, trait_at
from workbench.runs.playhead import Progress
from workbench.sdk.inspection import CellEvent
from workbench.sdk.patches import Patch
from workbench.sdk.state import Table

from ..view.capturing import Attention

STORY_LENGTH = 64
CLADE = "clade"
"""Stands in for a trait in a Kin whose value is a taxon."""

Ids = NDArray[np.int64]
Kin = tuple[str, int]
"""A trait and a value of it."""


@dataclass(frozen=True)
class Picked:
    """A selection as plain data, which means the same at any tick."""

    cells: tuple[int, ...] = ()
    kin: Kin | None = None
    heirs_since: int | None = None
    """If given, the one cell is selected with all that descend from it after this tick."""


class Selection:
    """The selected cells, which the view outlines, and the one cell or site that the Inspector shows."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self.version = 0
        self._ids: Ids = np.empty(0, np.int64)
        self.kin: Kin | None = None
        """Cells that are selected together, those yet to be born included."""
        self._follows_inspected = False
        """Whether the kin is whichever the inspected cell belongs to, as a plant is when its base changes."""
        self._descendants: Descendants | None = None
        """Given while a cell is selected with all that descend from it."""
        self.site: int | None = None
        """The inspected site."""
        self.cell: int | None = None
        """The inspected cell's id."""
        self.inspected_kin: Kin | None = None
        """Its lineage."""
        self.story: deque[CellEvent] = deque(maxlen=STORY_LENGTH)
        self.end: CellEvent | None = None
        self._log = run.log

    def cells_and_sites(self) -> tuple[Ids, NDArray[np.int32]]:
        """Of the selected cells that are alive."""
        run = self._run
        if self._descendants:
            self._ids = self._living_descendants(self._descendants)
        if self.kin is None:
            sites = run.locate(self._ids) if len(self._ids) else np.empty(0, np.int32)
            return self._ids[sites >= 0], sites[sites >= 0]
        if self.kin[0] == CLADE:
            cells, members = run.cell_columns(["id"]), self._in_clade(self.kin[1])
        else:
            cells = run.cell_columns(["id", self.kin[0]])
            self.kin = (self._follows_inspected and self._kin_among(cells, self.kin[0])) or self.kin
            members = cells[self.kin[0]] == self.kin[1]
        return cells["id"][members], cells["tile"][members].astype(np.int32)

    def _living_descendants(self, descendants: Descendants) -> Ids:
        """If their replay is stopped, or fails, the cell stays selected alone."""
        try:
            return descendants.living()
        except WorkbenchError:
            self._choose(np.array([descendants.cell]), self.site, self.cell)
            raise

    def attention(self) -> Attention:
        """For the view."""
        is_group = self.kin is not None or self._descendants is not None
        seen = Attention(focus=self.site, watched=self.inspected_site())
        if self.kin and reads_patches(self._run):
            return replace(seen, selected_at=self._kin_at, dims_others=True)
        ids, sites = self.cells_and_sites()
        if not (is_group or len(ids)):
            return seen
        return replace(
            seen,
            selected_at=lambda patch: patch.of_cells(sites, 1) == 1,
            selected_cells=ids,
            dims_others=is_group or len(ids) > 1,
        )

    def _kin_at(self, patch: Patch) -> NDArray[np.bool_]:
        """Only what is on screen is read."""
        assert self.kin is not None
        trait, value = self.kin
        if trait == CLADE:
            try:
                return clade_at(self._run, value, patch)
            except InputError:
                return np.zeros(patch.shape, bool)
        if self._follows_inspected and (site := self.inspected_site()) is not None:
            y, x = divmod(site, patch.world[0])
            value = int(trait_at(self._run, trait, Patch(patch.world, (x, y), (1, 1))).item())
            self.kin = trait, value
        return np.asarray(trait_at(self._run, trait, patch) == value)

    def on(self, run: Run, progress: Progress | None = None) -> "Selection":
        """The same cells in another run of the same history, to be filmed."""
        twin = Selection(run)
        twin._ids, twin.kin, twin._follows_inspected = self._ids, self.kin, self._follows_inspected
        twin.site, twin.cell = self.site, self.cell
        if self._descendants:
            twin._descendants = Descendants(run, self._descendants.cell, self._descendants.birth_tick, progress)
        return twin

    def picked(self) -> Picked | None:
        """None while no selected cell is alive."""
        ids = self.cells_and_sites()[0]
        if not len(ids):
            return None
        if self._descendants:
            return Picked((self._descendants.cell,), heirs_since=self._descendants.birth_tick)
        return Picked(kin=self.kin) if self.kin else Picked(tuple(sorted(ids.tolist())))

    def pick(self, picked: Picked, progress: Progress | None = None) -> None:
        """Selects those cells, whether or not any is alive now. It inspects none."""
        self._choose(np.array(picked.cells, np.int64), None, None, picked.kin)
        self._follows_inspected = False
        if picked.heirs_since is not None:
            self._descendants = Descendants(self._run, picked.cells[0], picked.heirs_since, progress)

    def _in_clade(self, taxon: int) -> NDArray[np.bool_]:
        """No cell, once a rewind has gone back before the taxon or a census has pruned it."""
        try:
            return self._run.in_clade(taxon)
        except InputError:
            return np.zeros(len(self._run.cell_columns([])["tile"]), bool)

    def sites(self) -> NDArray[np.int32]:
        """Where the selected cells that are alive stand."""
        return self.cells_and_sites()[1]

    def _kin_among(self, cells: Table, trait: str) -> Kin | None:
        return next(((trait, int(value)) for value in cells[trait][cells["id"] == self.cell]), None)

    def _kin_of_inspected(self, trait: str) -> Kin | None:
        return None if self.cell is None else self._kin_among(self._run.cell_columns(["id", trait]), trait)

    def inspected_site(self) -> int | None:
        """Where the inspected cell is, or None if it is not alive."""
        site = -1 if self.cell is None else int(self._run.locate(np.array([self.cell]))[0])
        return site if site >= 0 else None

    def _choose(self, ids: Ids, site: int | None, cell: int | None, kin: Kin | None = None) -> None:
        self._ids, self.site, self.kin = ids, site, kin
        self._descendants = None
        if cell != self.cell:
            if self._run.model.narrate:
                self._run.take_events()
                self._run.listen(watched=[] if cell is None else [cell], every_tick=False)
            self.cell, self.end = cell, None
            cells = self._run.model.cells
            self.inspected_kin = self._kin_of_inspected(cells.lineage.trait) if cells else None
            self.story.clear()
        self.version += 1

    def _choose_cells(self, ids: Ids, kin: Kin | None = None) -> None:
        """The inspected cell stays if it is among them."""
        cell = self.cell if self.cell is not None and self.cell in ids else int(ids[0]) if len(ids) else None
        site = None if cell is None else int(self._run.locate(np.array([cell]))[0])
        self._choose(ids, site, cell, kin)

    def clear(self) -> None:
        """Selects and inspects nothing."""
        self._choose(self._ids[:0], None, None)

    def click(self, site: int, among: list[int] | None = None, *, toggle: bool = False) -> None:
        """`among` gives the cells under the pointer, where they do not keep to their sites."""
        cells = self._run.cell_columns(["id"])
        clicked = cells["id"][cells["tile"] == site if among is None else np.isin(cells["id"], among)]
        ids = np.setxor1d(self.cells_and_sites()[0], clicked) if toggle else clicked
        if toggle and not np.isin(clicked, ids).any():
            self._choose_cells(ids)
        else:
            self._choose(ids, site, int(clicked[0]) if len(clicked) else None)

    def select_where(self, names: list[str], test: Callable[[Table], NDArray[np.bool_]], *, add: bool = False) -> None:
        """Selects the cells for which `test`, given their tiles and these columns, is true."""
        cells = self._run.cell_columns(["id", *names])
        ids = cells["id"][test(cells)]
        self._choose_cells(np.union1d(self.cells_and_sites()[0], ids) if add else ids)

    def select_kin(self, kin: Kin, *, follows_inspected: bool = False) -> None:
        """Selects every cell with this value of a trait, from now on."""
        self.kin, self._follows_inspected = kin, follows_inspected
        self._descendants = None
        self._choose_cells(self.cells_and_sites()[0], kin)

    def select_inspected_kin(self) -> None:
        """Selects the body that the inspected cell is part of, or its lineage if the cell has died."""
        cells = self._run.model.cells
        if cells and (kin := self._kin_of_inspected(cells.whole.trait) or self.inspected_kin):
            self.select_kin(kin, follows_inspected=True)

    def select_descendants(self, progress: Progress | None = None) -> None:
        """Selects the inspected cell and all that descend from it, those yet to be born included."""
        if self.cell is None or self.inspected_site() is None:
            raise InputError(f"click a living {self._run.model.cell_noun.one} first")
        cells = self._run.cell_columns(["id", "birth_tick"])
        descendants = Descendants(self._run, self.cell, int(cells["birth_tick"][cells["id"] == self.cell][0]), progress)
        self._choose(descendants.living(), self.site, self.cell)
        self._descendants = descendants

    def catch_up(self) -> None:
        """Adds what the inspected cell has done, and forgets what a rewind or an undo took back."""
        run = self._run
        if self.cell is None:
            return
        site = self.inspected_site()
        self.site = self.site if site is None else site
        if run.model.narrate is None:
            return
        kept = [event for event in self.story if event.tick <= min(run.tick, self._shared_until())]
        self.story = deque(kept, STORY_LENGTH)
        for event in run.model.narrate(run.take_events()):
            if event.fatal:
                self.end = event
            else:
                self.story.append(event)
        if self.end and (self.end.tick > run.tick or site is not None):
            self.end = None
        self._log = run.log

    def _shared_until(self) -> int:
        log = self._run.log
        return self._run.tick if log[: len(self._log)] == self._log else parting_tick(self._log, log)
