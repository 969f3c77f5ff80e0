"""Says why a gene can have no effect, and names the conditions and actions that no gene uses.

Each reason is a promise that the organism would develop in just the same way without the entry. Whatever is in doubt
gets no reason.
"""

from collections.abc import Iterator
from itertools import combinations

from workbench.models.morphogenesis.entries import Action, Gene, ListName
from workbench.models.morphogenesis.genome import amounts_of, by_id, genome_of, names_in
from workbench.models.morphogenesis.logic import MOST_NEIGHBOURS, NEIGHBOURS, TYPE, Logic, Sense, can_meet
from workbench.models.morphogenesis.prospects import prospects_of
from workbench.models.morphogenesis.tables import ceiling
from workbench.models.morphogenesis.wording import condition_phrase, listing
from workbench.sdk.fields import plain
from workbench.sdk.idle_entries import IdleEntry, Outlook

_DECIDING_PARAMETERS = {"genome", "palette", "max_concentration", "diffusion_threshold"}
"""The reasons rest on these. While an edit of one is still to come, it might wake any gene."""
_ALONE = "there is only one cell, and no active gene divides it"


class _Diagnosis:
    """Finds the reasons for the genes of one organism."""

    def __init__(self, outlook: Outlook) -> None:
        self._parameters = outlook.parameters
        self._genome = genome_of(outlook.parameters)
        self._conditions = by_id(self._genome["conditions"])
        self._actions = by_id(self._genome["actions"])
        self._logic = Logic(self._genome, ceiling(outlook.parameters))
        self._prospects = prospects_of(outlook, self._logic)
        self._ranges = self._prospects.ranges(self._logic.widest)
        self._active = {gene["id"]: self._logic.active(gene) for gene in self._genome["genes"]}
        """The clauses that each gene needs."""
        running = [self._actions[identity] for identity in self._prospects.actions]
        self._types_given = {action["type"] for action in running if action["kind"] == "change type"}
        transports = [amounts_of(action) for action in running if action["kind"] == "transport"]
        self._biased = {morphogen for biases in transports for morphogen, bias in biases.items() if bias}
        self._always_active = {gene["id"] for gene in self._genome["genes"] if self._logic.is_always_active(gene)}
        self._users: dict[int, list[int]] = {identity: [] for identity in self._actions}
        """The places of the genes that list each action, in order."""
        for place, gene in enumerate(self._genome["genes"]):
            for member in gene["actions"]:
                self._users[member].append(place)

    def reason(self, place: int) -> str | None:
        """Why the gene at this place can have no effect, or None if it may have one."""
        gene = self._genome["genes"][place]
        if not gene["activators"]:
            return "it has no activator to switch it on" + ("" if gene["actions"] else ", and no action")
        if not gene["actions"]:
            return "it has no action"
        if not can_meet(self._active[gene["id"]], self._logic.widest):
            return self._contradiction(gene)
        if gene["id"] not in self._prospects.genes:
            return self._want(gene)
        reasons = []
        for member in dict.fromkeys(gene["actions"]):
            reason = self._futility(gene, self._actions[member])
            if reason is None:
                return self._overruling(place)
            reasons.append(reason)
        return ", and ".join(dict.fromkeys(reasons))

    def _phrase(self, condition: int) -> str:
        return f"“{condition_phrase(self._genome, self._conditions[condition])}”"

    # Genes that no cell could switch on

    def _contradiction(self, gene: Gene) -> str:
        logic = self._logic
        if can_meet(logic.holding(gene, "activator"), logic.widest):
            if can_meet(logic.failing(gene, "inhibitor"), logic.widest):
                return "its inhibitors block it whenever its activators are true"
            return "its inhibitors block it in every cell"

        activators = list(dict.fromkeys(gene["activators"]))
        impossible = [one for one in activators if not can_meet(logic.each([one], true=True), logic.widest)]
        if impossible:
            limits = dict.fromkeys(self._limit(logic.senses[one]) for one in impossible)
            return f"{listing(map(self._phrase, impossible))} can never be true: {listing(limits)}"
        for pair in combinations(activators, 2):
            if logic.senses[pair[0]] == logic.senses[pair[1]] and not can_meet(
                logic.each(pair, true=True), logic.widest
            ):
                return f"it needs both {listing(map(self._phrase, pair))}, which cannot be true together"
        return "its activators cannot all be true together"

    def _limit(self, sense: Sense) -> str:
        if sense == NEIGHBOURS:
            return f"a cell has from 0 to {MOST_NEIGHBOURS} neighbours"
        if sense == TYPE:
            return "the genome has no other type"
        return f"a concentration lies between 0 and {plain(self._parameters['max_concentration'])}"

    # Genes that wait for something that this organism never has

    def _want(self, gene: Gene) -> str:
        """Names only the lacks that keep it off, by seeing which of them it could be spared."""
        logic = self._logic
        clauses = self._active[gene["id"]]
        ranges = dict(self._ranges)
        lacks = []
        for sense in dict.fromkeys(logic.senses[member] for member in gene["activators"] + gene["inhibitors"]):
            if can_meet(clauses, ranges | {sense: logic.widest[sense]}):
                lacks.append(sense)
            else:
                ranges[sense] = logic.widest[sense]
        return ", and ".join(self._lack(sense, gene) for sense in lacks)

    def _lack(self, sense: Sense, gene: Gene) -> str:
        if sense.morphogen is not None:
            return self._absence(sense.morphogen)
        if sense == NEIGHBOURS:
            return _ALONE
        clauses = self._active[gene["id"]]
        wanted = [
            name
            for identity, name in names_in(self._genome, "types").items()
            if identity not in self._prospects.types
            and can_meet([*clauses, {TYPE: frozenset({identity})}], self._logic.widest)
        ]
        return f"no cell is {listing(wanted, 'or')}, and no active gene makes one so"

    def _absence(self, morphogen: int) -> str:
        name = names_in(self._genome, "morphogens")[morphogen]
        if not self._prospects.added[morphogen]:
            return f"no active gene makes {name}, and no cell holds any until you paint some"
        if by_id(self._genome["morphogens"])[morphogen]["decay"] == 1:
            return f"{name} has a decay of 1, so all that is made of it is lost at once"
        vanishing = plain(self._parameters["diffusion_threshold"])
        return f"too little {name} is made: a concentration of {vanishing} or less is lost at once"

    # Genes that may be active, to no purpose

    def _futility(self, gene: Gene, action: Action) -> str | None:
        """Why this action changes nothing in the cells where the gene is active."""
        match action["kind"]:
            case "divide":
                with_room = {NEIGHBOURS: frozenset(range(MOST_NEIGHBOURS))}
                if not can_meet([*self._active[gene["id"]], with_room], self._ranges):
                    return "it is active only in enclosed cells, which have no room to divide"
            case "change type":
                return self._futility_of_becoming(gene, action["type"])
            case "change morphogens":
                changed = [morphogen for morphogen, change in amounts_of(action).items() if change]
                return self._absence_of_all(changed) if changed else "it adds and removes nothing"
            case "transport":
                return self._futility_of_transport(action)
        return None

    def _absence_of_all(self, morphogens: list[int]) -> str | None:
        if self._prospects.morphogens.isdisjoint(morphogens):
            return ", and ".join(map(self._absence, morphogens))
        return None

    def _futility_of_becoming(self, gene: Gene, new_type: int) -> str | None:
        # Keeping a type is an effect if another action would have changed it.
        if self._types_given != {new_type}:
            return None
        of_another_type = {TYPE: self._logic.widest[TYPE] - {new_type}}
        if can_meet([*self._active[gene["id"]], of_another_type], self._ranges):
            return None
        return f"it is active only in cells that are {names_in(self._genome, 'types')[new_type]} already"

    def _futility_of_transport(self, action: Action) -> str | None:
        if not self._prospects.has_neighbours:
            return _ALONE
        # A bias of 0 is an effect if it cancels that of another action.
        moved = [morphogen for morphogen in amounts_of(action) if morphogen in self._biased]
        return self._absence_of_all(moved) if moved else "it pushes and pulls nothing"

    def _overruling(self, place: int) -> str | None:
        """Of several changes of type the last counts. An action runs only at the first active gene that lists it."""
        genes = self._genome["genes"]
        gene = genes[place]
        if any(self._actions[member]["kind"] != "change type" for member in gene["actions"]):
            return None
        last_use = max(self._users[member][-1] for member in gene["actions"])
        for later in range(last_use + 1, len(genes)):
            other = genes[later]
            if other["id"] in self._always_active or _have_the_same_conditions(gene, other):
                own = (self._actions[member] for member in other["actions"] if self._users[member][0] == later)
                if any(action["kind"] == "change type" for action in own):
                    name = names_in(self._genome, "genes")[other["id"]]
                    return f"the gene “{name}” comes later and sets the type of the same cells, and the last one counts"
        return None


def _have_the_same_conditions(one: Gene, other: Gene) -> bool:
    return (
        one["activators"] == other["activators"]
        and one["inhibitors"] == other["inhibitors"]
        and one["any_activator"] == other["any_activator"]
        and one["any_inhibitor"] == other["any_inhibitor"]
    )


def _unused(outlook: Outlook) -> Iterator[IdleEntry]:
    genome = genome_of(outlook.parameters)
    used: dict[ListName, set[int]] = {
        "conditions": {member for gene in genome["genes"] for member in gene["activators"] + gene["inhibitors"]},
        "actions": {member for gene in genome["genes"] for member in gene["actions"]},
    }
    for list_name, members in used.items():
        for place, (identity, name) in enumerate(names_in(genome, list_name).items()):
            if identity not in members:
                yield IdleEntry(f"genome.{list_name}", place, name, "no gene uses it")


def idle_entries(outlook: Outlook) -> list[IdleEntry]:
    """The genes that can have no effect, in order, and then the unused conditions and actions."""
    if any(_DECIDING_PARAMETERS & edit.arguments.keys() for edit in outlook.coming_edits):
        return []
    diagnosis = _Diagnosis(outlook)
    genes = [
        IdleEntry("genome.genes", place, name, reason)
        for place, name in enumerate(names_in(genome_of(outlook.parameters), "genes").values())
        if (reason := diagnosis.reason(place))
    ]
    return [*genes, *_unused(outlook)]
