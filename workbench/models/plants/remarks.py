"""Why a gene, or a part of one, can have no effect."""

from collections.abc import Iterator, Sequence

from workbench.models.plants.genes import (
    BRANCHES,
    SIDES,
    Branch,
    Gene,
    grown_by,
    next_places,
    question,
    used_conditions,
)
from workbench.models.plants.routes import Routes, is_empty

_TOUCHING_SIDES = (
    ("left", "ahead", "left"),
    ("right", "ahead", "right"),
    ("ahead", "left", "right"),
    ("ahead", "right", "left"),
)
"""The side of a gene's leaf, the side of its sprout, and the side of that sprout on which a leaf touches the first."""


def _genes_in_words(numbers: Sequence[int]) -> str:
    *others, last = numbers
    return f"genes {', '.join(map(str, others))} and {last}" if others else f"gene {last}"


def _why_case_never_arises(routes: Routes, gene: int, branch: Branch) -> str:
    arising = routes.branches(gene)
    if not any(other.is_attached == branch.is_attached for other in arising):
        return f"only lone sprouts run gene {gene}"
    reason = "its condition never holds" if branch.is_met else "its condition always holds"
    if any(other.is_met == branch.is_met for other in arising):
        return f"{reason} for {'an attached' if branch.is_attached else 'a lone'} sprout"
    return reason if (gene, True) in routes.sprouts else f"{reason} for the lone sprouts that run it"


def _why_unreachable(routes: Routes, gene: int) -> str:
    count = len(routes.genes)
    for source in routes.depths:
        stored = routes.genes[source]
        # The cases of lone sprouts come first, as those can run any gene that is reached.
        for branch in reversed(BRANCHES) if used_conditions(stored) else ():
            if any(stored[place] % count == gene for place in next_places(stored, branch)):
                reason = _why_case_never_arises(routes, source, branch)
                return f"It cannot be reached. Gene {source} names it, but never goes there, because {reason}."
    others = (source for source in range(count) if source != gene)
    if sources := [source for source in others if any(link.target == gene for link in routes.exits(source))]:
        leads = "leads" if len(sources) == 1 else "lead"
        return f"It cannot be reached. Only {_genes_in_words(sources)} {leads} to it, which cannot be reached either."
    return "It cannot be reached, because no other gene leads to it. Choose it as another gene's sprout or next gene."


def _grows_a_leaf(stored: Gene, side: str) -> bool:
    return not used_conditions(stored) and grown_by(stored[list(SIDES).index(side)]) == "leaf"


def _genes_that_shade(routes: Routes, gene: int) -> list[int]:
    """Those that this gene's new sprouts run, and that grow a leaf next to one of its own."""
    next_genes = {link.by: link.target for link in routes.exits(gene)}
    shading = {
        next_genes[sprout]
        for leaf, sprout, next_leaf in _TOUCHING_SIDES
        if sprout in next_genes
        and _grows_a_leaf(routes.genes[gene], leaf)
        and _grows_a_leaf(routes.genes[next_genes[sprout]], next_leaf)
    }
    return sorted(shading)


def _on_growth(routes: Routes, gene: int) -> Iterator[str]:
    left, ahead, right = map(grown_by, routes.genes[gene][: len(SIDES)])
    if is_empty(routes.genes[gene]) and gene == 0:
        yield "It is empty, so the plant never starts. Choose what it grows."
    elif is_empty(routes.genes[gene]):
        yield "It is empty, so an attached sprout waits here, and a lone one goes back to gene 0."
    elif ahead == "leaf" and "leaf" in (left, right):
        yield "A leaf ahead touches a leaf at the side by a corner, and leaves that touch gain nothing."
    elif shading := _genes_that_shade(routes, gene):
        yield (
            f"Its leaf will touch the next leaf, from {_genes_in_words(shading)}, and leaves that touch gain nothing. "
            "Let its sprout run another gene, which grows no leaf there."
        )


def _idle_circle(routes: Routes, gene: int) -> list[int]:
    """This gene and all that follow it, if it is come back to and none of them grows or gives a command."""
    following: set[int] = set()
    waiting = [gene]
    while waiting:
        source = waiting.pop()
        stored = routes.genes[source]
        if not used_conditions(stored) or any(branch.command_in(stored) for branch in routes.branches(source)):
            return []
        targets = {link.target for link in routes.exits(source)}
        waiting.extend(targets - following)
        following |= targets
    return sorted(following) if gene in following else []


def _on_decision(routes: Routes, gene: int) -> Iterator[str]:
    stored = routes.genes[gene]
    arising = routes.branches(gene)
    for branch in BRANCHES:
        # The other case of "always" is not shown, so it needs no remark.
        is_shown = branch.is_met or question(stored) != "always"
        is_settled = not any(other.is_met == branch.is_met for other in arising)
        if branch in arising or not is_shown:
            continue
        reason = _why_case_never_arises(routes, gene, branch)
        if is_settled and not branch.is_attached:
            yield f"“{'Then' if branch.is_met else 'Otherwise'}” has no effect, because {reason}."
        elif not is_settled and branch.command_in(stored):
            yield f"“{branch.commands.words[stored[branch.place]].capitalize()}” has no effect, because {reason}."
    gives_commands = any(branch.command_in(stored) for branch in arising)
    targets = {link.target for link in routes.exits(gene)}
    if not gives_commands and targets == {gene}:
        yield "It gives no command and leads only to itself, so a sprout waits here."
    elif circle := _idle_circle(routes, gene):
        yield f"A sprout goes round {_genes_in_words(circle)}, none of which grows anything or gives a command."
    elif not gives_commands and len(targets) == 1 and len({branch.is_met for branch in arising}) > 1:
        yield f"Its condition has no effect, because it goes to gene {min(targets)} either way."


def remarks(routes: Routes, gene: int) -> list[str]:
    """A sentence or two for each thing about this gene that can have no effect. Most genes in use have none."""
    if not routes.reaches(gene):
        return [_why_unreachable(routes, gene)]
    if used_conditions(routes.genes[gene]):
        return list(_on_decision(routes, gene))
    return list(_on_growth(routes, gene))
