"""Which genes lead to which, and so which of them a plant can ever run.

A sprout is followed as its gene and whether it is attached. Whatever depends on the world is taken to be possible, so
a gene that is found unreachable is so in any world. One that is found reachable may still wait for a rare event.
Mutations are left out.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from workbench.models.plants.genes import (
    BRANCHES,
    NOTHING,
    ON_FAILURE,
    ON_SUCCESS,
    SIDES,
    Branch,
    Gene,
    grown_by,
    used_conditions,
)
from workbench.models.plants.opcodes import CONDITIONS, ENDING_COMMANDS, SEEDING_COMMANDS, SURE_COMMANDS

Sprout = tuple[int, bool]
"""Its gene, and whether it is attached."""

FOUNDER: Sprout = (0, False)
"""Every plant starts so, as does a seed that sprouts and a sprout that detaches with too much energy."""


@dataclass(frozen=True)
class Link:
    """One way in which a gene leads to another."""

    source: int
    target: int
    by: str
    """The side on which it grows a sprout, or "yes" or "no" for whether its conditions hold."""
    how: str
    """In words, such as "by its sprout on the left"."""
    ends_attached: bool
    """Whether the sprout that runs the target is attached."""


def _settled(condition: str, p: int, is_attached: bool) -> bool | None:
    """Whether a condition holds, if that is the same in every world."""
    if condition == "attached":
        return is_attached
    if p == 0 and condition in ("chance", "level_divides", "level_is_a_multiple"):
        return True
    if p == 0 and condition in ("poor_tile", "level_below", "block_organic_below", "block_charge_below"):
        return False
    if condition.startswith("many_free_tiles") and p % 10 == 9:
        return False
    if condition.startswith("level_") and not is_attached:  # so its level is 0
        return condition != "level_above"
    return None


def _excludes(one: tuple[str, int], other: tuple[str, int]) -> bool:
    """Whether two conditions cannot both hold. It knows each such pair in only one order."""
    (name, p), (other_name, other_p) = one, other
    if name.endswith("_above"):
        return other_name == name.replace("_above", "_below") and other_p <= p
    if name == "all_sides_free":
        return other_name.startswith("not_free_")
    return other_name == f"not_{name}" or (name, other_name) == ("energy_has_fallen", "energy_has_not_fallen")


def possible_branches(gene: Gene, is_attached: bool) -> list[Branch]:
    """The cases that can arise when such a sprout runs a gene. A gene that grows has none."""
    asked = [(CONDITIONS.names[gene[place]], gene[place + 1]) for place in used_conditions(gene)]
    answers = [_settled(name, p, is_attached) for name, p in asked]
    is_contradictory = len(asked) == 2 and (_excludes(*asked) or _excludes(*reversed(asked)))
    can_be = {True: False not in answers and not is_contradictory, False: not all(answers)}
    return [branch for branch in BRANCHES if asked and branch.is_attached == is_attached and can_be[branch.is_met]]


def _links_of_branch(source: int, genes: Sequence[Gene], branch: Branch) -> Iterator[Link]:
    gene = genes[source]
    command = branch.command_in(gene)
    by = "yes" if branch.is_met else "no"
    if command is None:
        how = "if its condition holds" if branch.is_met else "if its condition does not hold"
        yield Link(source, gene[branch.next_gene] % len(genes), by, how, branch.is_attached)
        return
    words = f"“{branch.commands.words[gene[branch.place]]}”"
    if command in SEEDING_COMMANDS:
        yield Link(source, 0, by, f"by the seed of {words}", ends_attached=False)
    if command in ENDING_COMMANDS:
        return
    ends_attached = command == "attach" or (branch.is_attached and command != "detach")
    yield Link(source, gene[branch.place + ON_SUCCESS] % len(genes), by, f"after {words}", ends_attached)
    if command not in SURE_COMMANDS:
        yield Link(source, gene[branch.place + ON_FAILURE] % len(genes), by, f"if {words} fails", branch.is_attached)


def links_from(genes: Sequence[Gene], sprout: Sprout) -> Iterator[Link]:
    """Where such a sprout can go next, and where the sprouts and seeds that it makes start."""
    source, is_attached = sprout
    gene = genes[source]
    if not used_conditions(gene):
        for value, (side, words) in zip(gene, SIDES.items(), strict=False):
            if grown_by(value) == "sprout":
                yield Link(source, value % len(genes), side, f"by its sprout {words}", ends_attached=True)
    for branch in possible_branches(gene, is_attached):
        yield from _links_of_branch(source, genes, branch)


def is_empty(gene: Gene) -> bool:
    """Whether it neither asks nor grows anything."""
    return not used_conditions(gene) and all(grown_by(value) == NOTHING for value in gene[: len(SIDES)])


class Routes:
    """All the ways through a genome, from a founder and from any `living` sprouts that are in the middle of it."""

    def __init__(self, genes: Sequence[Gene], living: Iterable[Sprout] = ()) -> None:
        self.genes = genes
        self.sprouts: set[Sprout] = set()
        """All that there can ever be."""
        self.depths: dict[int, int] = {}
        """For each gene that can be reached, the fewest links to it. They are in the order in which they were found."""
        self.links: list[Link] = []
        """Those that can be taken."""
        self._explore(FOUNDER)
        for sprout in living:
            self._explore(sprout)

    def _explore(self, start: Sprout) -> None:
        waiting = deque([(start, max(self.depths.values(), default=-1) + 1)])
        while waiting:
            sprout, depth = waiting.popleft()
            if sprout in self.sprouts:
                continue
            self.sprouts.add(sprout)
            gene, _ = sprout
            self.depths.setdefault(gene, depth)
            waiting.appendleft(((gene, False), depth))  # A parent may die at any time.
            for link in links_from(self.genes, sprout):
                if link not in self.links:
                    self.links.append(link)
                waiting.append(((link.target, link.ends_attached), depth + 1))

    def reaches(self, gene: int) -> bool:
        return gene in self.depths

    def _sprouts_at(self, gene: int) -> list[Sprout]:
        """For a gene that cannot be reached, both kinds, so that it can be shown as it would act."""
        both = [(gene, True), (gene, False)]
        return [sprout for sprout in both if sprout in self.sprouts] or both

    def branches(self, gene: int) -> list[Branch]:
        """The cases of this gene that can arise, or that could if it were reached."""
        kinds = [is_attached for _, is_attached in self._sprouts_at(gene)]
        return [branch for is_attached in kinds for branch in possible_branches(self.genes[gene], is_attached)]

    def exits(self, gene: int) -> list[Link]:
        """The links from this gene that can be taken, or that could if it were reached."""
        return list(dict.fromkeys(link for sprout in self._sprouts_at(gene) for link in links_from(self.genes, sprout)))
