"""Tests many variants of one cell's genome at once: with each change on its line reverted, or each part knocked out.

In every fork, a random half of some host cells is given a variant, and in the control the genome itself. The other
half stays as it is. So a variant always has rivals, even where one clade has filled the world.
"""

from __future__ import annotations

import copy
from collections import Counter
from collections.abc import Generator, Mapping, Sequence

import numpy as np

from workbench.analysis.assays.forks import CONTROL, PAIRS, TICKS, TREATED, Forks, SetUp
from workbench.analysis.assays.groups import Group, lineage_of
from workbench.analysis.assays.ranking import Ranking
from workbench.analysis.descent.line import LineOfDescent, heredity_of
from workbench.device.device import Device
from workbench.errors import InputError, quoted, unknown
from workbench.runs.run import Run
from workbench.sdk.columns import ID
from workbench.sdk.draws import Draws
from workbench.sdk.heredity import Difference, Specimen
from workbench.sdk.state import State

Variants = Mapping[str, Specimen | str]
"""By name: a genome, or the reason why there is none to test."""


class Screen:
    """It copies what it needs of the run. Make one with `revert_each` or `knock_out_each`."""

    def __init__(self, run: Run, title: str, kind: str, genome: Specimen, variants: Variants, among: Group) -> None:
        heredity = heredity_of(run.model)
        self.title = f"{title}, in half of {among.name}"
        self._kind = kind
        self.untested = {name: reason for name, reason in variants.items() if isinstance(reason, str)}
        """The reason for each variant that cannot be made, or would be no different."""
        self.names = [name for name in variants if name not in self.untested]
        """Of the variants that are tested."""
        if not self.names:
            reasons = "".join(f" ({name}: {reason})" for name, reason in list(self.untested.items())[:1])
            raise InputError(f"there is nothing to test{reasons}")
        genomes = copy.deepcopy([genome, *(one for one in variants.values() if not isinstance(one, str))])

        def design(start: State, seed: str, number: int) -> SetUp:
            hosts = np.sort(carriers[np.argsort(Draws(seed, 0, carriers).bits("hosts"))[: self.changed]])
            return SetUp(heredity.transplant(genomes[number], start, hosts), hosts, by_lineage=False)

        self.forks = Forks(run, design)
        carriers = np.intersect1d(among.sites, heredity.carriers(self.forks.start))
        self.changed = (len(carriers) + 1) // 2
        """The cells that get a variant in each fork."""
        if not self.changed:
            raise InputError(f"no {run.model.cell_noun.one} of {among.name} carries a genome")
        self.forks.tried(CONTROL)

    def rankings(self, ticks: int, pairs: int, device: Device) -> Generator[tuple[float, Ranking | None], None, None]:
        """Often gives the share that is done, and the ranking by the seeds that have finished."""
        ranking, ranked = None, None
        for share, outcomes in self.forks.outcomes(ticks, pairs, [self.changed] * len(self.names), device):
            if outcomes and outcomes is not ranked:
                ranking = Ranking(
                    self.title, self._kind, dict(zip(self.names, outcomes, strict=True)), dict(self.untested)
                )
                ranked = outcomes
            yield share, ranking

    def run(self, ticks: int = TICKS.default, pairs: int = PAIRS.default) -> Ranking:
        """It runs `pairs` forks for each variant, and as many controls, which they share."""
        ranking = None
        for _, latest in self.rankings(ticks, pairs, self.forks.device):
            ranking = latest
        assert ranking is not None
        return ranking

    def number_of(self, name: str | None) -> int:
        """Of a variant among a seed's forks. None stands for the control."""
        if name is not None and name not in self.names:
            raise unknown("variant", name, self.names)
        return CONTROL if name is None else TREATED + self.names.index(name)

    def fork(self, pair: int, name: str | None) -> Run:
        """A run at the start of one variant's fork, or for None of the control, on the seed with this index."""
        return self.forks.fork(pair, self.number_of(name))


def _hosts(run: Run, cell: int, among: object) -> Group:
    if among is not None:
        return Group.of(run, among)
    trait = lineage_of(run.model).trait
    cells = run.cell_columns(["id", trait])
    if not len(own := cells[trait][cells["id"] == cell]):
        raise InputError(f"{run.model.cell_noun.one} {cell} is not alive, so say among which cells to test its genome")
    return Group.of(run, int(own[0]))


def knock_out_each(run: Run, cell: int, *, among: object = None) -> Screen:
    """Tests a living cell's genome without each of its enzymes or genes in turn.

    The hosts are `among` these cells, given as to `knockout`, or else among the cell's lineage.
    """
    heredity, cell, noun = heredity_of(run.model), ID.parse(cell), run.model.cell_noun.one
    genome = run.specimen(cell)
    title = f"Knock-outs of {noun} {cell}"
    return Screen(run, title, "part that was knocked out", genome, heredity.knockouts(genome), _hosts(run, cell, among))


def reversions(line: LineOfDescent, changes: Sequence[Difference]) -> Variants:
    """The line's last genome with each of these changes taken back."""
    variants: dict[str, Specimen | str] = {}
    steps = Counter(change.locus for change in line.changes)
    own = set(line.changes)
    for change in changes:
        when = f"tick {line.ancestors[change.ancestor].tick:,}" if change in own else f"{steps[change.locus]:,} steps"
        name = f"{line.words(change)} ({when})"
        if name in variants:  # two edits in one tick can make the same change
            name = f"{name} [{len(variants) + 1}]"
        try:
            variants[name] = line.alignment.reverted(change)
        except InputError as error:
            variants[name] = str(error)
    return variants


def revert_each(
    run: Run, line: LineOfDescent, changes: Sequence[Difference] | None = None, *, among: object = None
) -> Screen:
    """Tests the last genome of a line of descent with each of these changes taken back in turn.

    They are some of `line.changes` or, by default, all of `line.net_changes()`. `among` is as for `knock_out_each`.
    """
    if not isinstance(line, LineOfDescent) or line.model is not run.model:
        raise InputError(f"expected a line of descent in the model {run.model.name}, not {quoted(line)}")
    net = line.net_changes()
    chosen = net if changes is None else list(changes)
    known = {*line.changes, *net}
    for change in chosen:
        if not isinstance(change, Difference) or change not in known:
            raise InputError(f"{quoted(change)} is not one of this line's changes")
    variants = reversions(line, list(dict.fromkeys(chosen)))
    title = f"Reversions in {run.model.cell_noun.one} {line.cell}"
    return Screen(run, title, "change that was reverted", line.specimen(), variants, _hosts(run, line.cell, among))
