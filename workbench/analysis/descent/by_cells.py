"""Traces a line of descent from cell to cell, in two replays.

The first listens to every birth, and so finds the cell's ancestors. The second stops wherever one of them is born,
takes genes from another cell or is edited, and reads its genome. Neither asks anything of the model's kernels.
"""

from collections import defaultdict, deque
from collections.abc import Generator, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace

import numpy as np

from workbench.analysis.descent.past import Past, Pedigree, Tracing, specimen_of
from workbench.device.device import Device
from workbench.errors import InputError
from workbench.runs.batch import Batch
from workbench.sdk.engine import HasCells, ReportsEvents
from workbench.sdk.heredity import Ancestor, HeredityOfCells, Specimen
from workbench.sdk.state import Table, decode_table, joined, select_rows


@dataclass(frozen=True)
class _Visit:
    """A tick in which the line's genome may have changed."""

    tick: int
    cell: int
    is_birth: bool
    donors: tuple[int, ...]


def trace_by_cells(past: Past, heredity: HeredityOfCells, cell: int, device: Device) -> Tracing:
    founder, visits = yield from _find_visits(past, heredity, cell, device)
    reader = _Reader(heredity, founder, visits)
    batch = past.replay(device, reader.watch)
    reader.look(batch)
    for visit in visits:
        # At the end of its first tick, a cell that has fed no longer has the genome that it was born with.
        if visit.is_birth and (visit.donors or visit.cell == cell):
            yield from (0.5 + past.share_done(batch) / 2 for _ in batch.advance(visit.tick - 1))
            reader.newborn = _as_born(batch, heredity, visit.cell, device)
        yield from (0.5 + past.share_done(batch) / 2 for _ in batch.advance(visit.tick))
        reader.look(batch)
    yield from (0.5 + past.share_done(batch) / 2 for _ in batch.advance(past.tick))
    if not reader.line:
        raise past.never_lived(cell)
    return reader.line


def _find_visits(
    past: Past, heredity: HeredityOfCells, cell: int, device: Device
) -> Generator[float, None, tuple[int, list[_Visit]]]:
    """Gives the cell's founder too."""
    batch = past.replay(device, lambda *_: nullcontext())
    listener = ReportsEvents.of(batch.engine)
    listener.listen(lives=True, watched=[])

    def take_events() -> dict[str, Table]:
        return {name: decode_table(past.model.events[name], table) for name, table in listener.take_events().items()}

    pedigree, gifts = Pedigree("cell"), [heredity.gifts(take_events())]
    for _ in batch.advance(past.tick):
        events = take_events()
        pedigree.add(heredity.births(events))
        gifts.append(heredity.gifts(events))
        if pedigree.is_overgrown:
            living = np.append(HasCells.of(batch.engine).cells(0, ["id"])["id"], cell)
            kept, given = pedigree.prune(living), joined(*gifts)
            assert kept is not None
            gifts = [select_rows(given, np.isin(given["cell"], np.append(living, kept["parent"])))]
        yield past.share_done(batch) / 2
    past.check_arrival(batch)
    births = pedigree.line_to(cell)
    return births[0]["parent"] if births else cell, _visits(births, joined(*gifts), cell)


def _visits(births: list[dict[str, int]], gifts: Table, cell: int) -> list[_Visit]:
    # What a parent takes in the tick of its child's birth, or later, the child does not inherit.
    handed_on = {birth["parent"]: birth["tick"] for birth in births}
    gifts = select_rows(gifts, np.isin(gifts["cell"], [*handed_on, cell]))
    born = {(birth["tick"], birth["cell"]) for birth in births}
    donors: dict[tuple[int, int], list[int]] = defaultdict(list)
    for tick, taker, donor in zip(*(gifts[name].tolist() for name in ("tick", "cell", "donor")), strict=True):
        if taker == cell or tick < handed_on[taker]:
            donors[tick, taker].append(donor)
    return [_Visit(*when, when in born, tuple(donors[when])) for when in sorted(born | donors.keys())]


def _as_born(batch: Batch, heredity: HeredityOfCells, cell: int, device: Device) -> Specimen | None:
    """Of a cell that is born in the next tick, which is tried on a copy of the world in which no genes pass."""
    state = batch.state(0)
    engine = batch.model.open_engine(
        device, [replace(state, parameters={**state.parameters, **heredity.without_gifts})]
    )
    engine.step(1)
    return specimen_of(engine, cell)


class _Reader:
    """Reads the genome of whichever cell carries the line, as the replay comes to each visit and each edit."""

    def __init__(self, heredity: HeredityOfCells, founder: int, visits: list[_Visit]) -> None:
        self._heredity, self._carrier, self._generation = heredity, founder, 0
        self._visits = deque(visits)
        self._has_looked = False
        self.line: list[Ancestor] = []
        self.newborn: Specimen | None = None
        """The genome that the next birth gives, if the end of its tick may not show it."""

    def _add(self, tick: int, cause: str, specimen: Specimen | None, donors: tuple[int, ...] = ()) -> None:
        if specimen is not None:
            self.line.append(Ancestor(tick, self._carrier, self._generation, cause, specimen, donors))

    def look(self, batch: Batch) -> None:
        """Takes in what the ticks up to now have done."""
        if not self._has_looked:
            self._has_looked = True
            self._add(batch.tick, "founder", specimen_of(batch.engine, self._carrier))
        if not self._visits or self._visits[0].tick > batch.tick:
            return
        visit = self._visits.popleft()
        now = specimen_of(batch.engine, visit.cell)
        if visit.is_birth:
            if not (self.newborn or now):
                raise InputError(f"the {batch.model.cell_noun.one} {visit.cell} was gone within the tick of its birth")
            self._carrier = visit.cell
            self._generation += 1
            self._add(visit.tick, "mutation", self.newborn or now)
            self.newborn = None
        if visit.donors:
            self._add(visit.tick, self._heredity.gift_cause, now, visit.donors)

    @contextmanager
    def watch(self, batch: Batch, _world: int, is_genetic: bool) -> Iterator[None]:
        self.look(batch)
        before = specimen_of(batch.engine, self._carrier) if is_genetic else None
        yield
        if is_genetic and (after := specimen_of(batch.engine, self._carrier)) != before:
            self._add(batch.tick, "edit" if self.line else "placed", after)
