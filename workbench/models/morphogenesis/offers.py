"""What the editor offers to add to a genome. Each offer has an effect as it comes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from workbench.models.morphogenesis.entries import ListName
from workbench.models.morphogenesis.genome import by_id, genome_of, names_in
from workbench.models.morphogenesis.parameters import starting_cells_of
from workbench.models.morphogenesis.workshop import Workshop, rounded
from workbench.sdk.fields import Values

_BODYS_SHARE_OF_THE_GRID = 0.3
_NEW_SIGNAL = "It comes with a gene by which the cells at the rim make that morphogen."
_NEW_TYPE = "The cells take a new type, and go back to the first type when no gene gives it to them."


@dataclass(frozen=True)
class Offer:
    """One thing that can be added."""

    words: str
    note: str
    """A sentence or two on what it does."""
    make: Callable[[Workshop], int]
    """Makes the entry, with whatever else it needs, and gives its id."""
    activator: Callable[[Workshop], int] = Workshop.at_the_rim
    """For an action, makes the condition under which it is best seen, should it need a gene of its own."""


def _of(make: Callable[[Workshop, int], int], identity: int) -> Callable[[Workshop], int]:
    return lambda workshop: make(workshop, identity)


def condition_offers(parameters: Values) -> Iterator[Offer]:
    """New conditions for a genome with these parameters."""
    genome = genome_of(parameters)
    yield Offer("The cell is at the rim", "It has fewer than 6 neighbours.", Workshop.at_the_rim)
    yield Offer("The cell is enclosed", "It has all 6 neighbours.", Workshop.enclosed)
    for identity, name in names_in(genome, "morphogens").items():
        note = "The threshold is chosen so that it is true of some of the cells."
        yield Offer(f"{name} is above a threshold", note, _of(Workshop.is_strong, identity))
        yield Offer(f"{name} is below a threshold", note, _of(Workshop.is_weak, identity))
    yield Offer(
        "A new morphogen is above a threshold", _NEW_SIGNAL, lambda workshop: workshop.is_strong(workshop.signal())
    )
    for identity, name in names_in(genome, "types").items():
        yield Offer(f"The cell is {name}", "It has this type.", _of(Workshop.is_of_type, identity))
    yield Offer("The cell is alive", "This is always true: it has fewer than 7 neighbours.", Workshop.always)


def _become_a_new_type(workshop: Workshop) -> int:
    return workshop.become(workshop.passing_type())


def _make_a_new_morphogen(workshop: Workshop) -> int:
    return workshop.make(workshop.morphogen())


def action_offers(parameters: Values) -> Iterator[Offer]:
    """New actions for a genome with these parameters."""
    genome = genome_of(parameters)
    yield Offer("Divide", "A daughter takes a free site beside the cell, and half of its morphogens.", Workshop.divide)
    yield Offer("Take a new colour", _NEW_TYPE, _become_a_new_type)
    for identity, name in names_in(genome, "types").items():
        yield Offer(f"Become {name}", "The cell takes this type.", _of(Workshop.become, identity), Workshop.always)
    yield Offer("Make a new morphogen", "It seeps to the cells around, and fades as it goes.", _make_a_new_morphogen)
    for identity, name in names_in(genome, "morphogens").items():
        yield Offer(f"Make {name}", "The cell adds some at each step.", _of(Workshop.make, identity), Workshop.always)
        yield Offer(f"Use up {name}", "The cell removes some at each step.", _of(Workshop.use_up, identity))
        yield Offer(
            f"Push {name} away", "The cell hands it to neighbours that do not push.", _of(Workshop.push, identity)
        )
    yield Offer("Die", "The cell vanishes, with all that it holds.", Workshop.die, Workshop.enclosed)


def _stores(parameters: Values) -> dict[int, float]:
    """How much the starting cells hold of each morphogen that never decays, if they hold any."""
    cells = starting_cells_of(parameters)
    lasting = (morphogen["id"] for morphogen in genome_of(parameters)["morphogens"] if not morphogen["decay"])
    totals = {identity: sum(cell["amounts"].get(str(identity), 0) for cell in cells) for identity in lasting}
    return {identity: total for identity, total in totals.items() if total}


def _grow_on(store: int, total: float, workshop: Workshop) -> int:
    sites = workshop.parameters["width"] * workshop.parameters["height"]
    threshold = total / (_BODYS_SHARE_OF_THE_GRID * sites)
    if len(held := workshop.held(store)):
        threshold = min(threshold, float(np.median(held)) / 2)  # so that a body that has stopped grows on
    return workshop.gene_for(workshop.divide(), workshop.is_strong(store, rounded(threshold, 1)), "Grow")


def _grow_without_end(workshop: Workshop) -> int:
    return workshop.gene_for(workshop.divide(), workshop.at_the_rim(), "Spread")


def _coloured_where(workshop: Workshop, condition: int, part: str) -> int:
    cell_type = workshop.passing_type()
    return workshop.gene_for(workshop.become(cell_type), condition, f"{workshop.name_of('types', cell_type)} {part}")


def _colour_the_rim(workshop: Workshop) -> int:
    return _coloured_where(workshop, workshop.at_the_rim(), "rim")


def _band_of(workshop: Workshop, morphogen: int) -> int:
    return _coloured_where(workshop, workshop.is_strong(morphogen), "band")


def _give_off_a_signal(workshop: Workshop) -> int:
    return workshop.gene_for(_make_a_new_morphogen(workshop), workshop.at_the_rim())


def _die_when_enclosed(workshop: Workshop) -> int:
    return workshop.gene_for(workshop.die(), workshop.enclosed(), "Hollow out")


def gene_offers(parameters: Values) -> Iterator[Offer]:
    """Whole genes for a genome with these parameters."""
    genome = genome_of(parameters)
    names = names_in(genome, "morphogens")
    for store, total in _stores(parameters).items():
        note = "Cells divide while they have enough. They share it out as they do, so the body stops at a set size."
        yield Offer(f"Grow while there is {names[store]}", note, partial(_grow_on, store, total))
    yield Offer("Grow without end", "Each cell at the rim divides, until the grid is full.", _grow_without_end)
    yield Offer("Colour the rim", f"It is active where a cell has a free side. {_NEW_TYPE}", _colour_the_rim)
    for morphogen in genome["morphogens"]:
        if morphogen["decay"]:  # One that does not decay evens out, and so marks no place.
            note = "Cells with much of it take a new colour. Add this again for another band, where there is more."
            yield Offer(f"Colour a band by {names[morphogen['id']]}", note, _of(_band_of, morphogen["id"]))
    yield Offer(
        "Colour a band by a new morphogen",
        f"Cells with much of it take a new colour. {_NEW_SIGNAL}",
        lambda workshop: _band_of(workshop, workshop.signal()),
    )
    yield Offer(
        "Make a new morphogen at the rim",
        "It seeps inwards and fades, so other genes can tell by it how deep a cell lies.",
        _give_off_a_signal,
    )
    yield Offer("Die when enclosed", "A cell with all 6 neighbours dies, which leaves holes.", _die_when_enclosed)


def shown_condition(offer: Offer, workshop: Workshop) -> int:
    """A condition that is made apart from any gene. It has the cells coloured by where it is true."""
    condition = offer.make(workshop)
    workshop.colouring = f"condition_{condition}"
    return condition


def action_with_a_gene(offer: Offer, workshop: Workshop) -> int:
    """An action that is made apart from any gene gets one of its own, since nothing else would run it."""
    action = offer.make(workshop)
    workshop.gene_for(action, offer.activator(workshop))
    return action


def _last_morphogen(workshop: Workshop, otherwise: Callable[[], int]) -> int:
    morphogens = workshop.genome["morphogens"]
    return morphogens[-1]["id"] if morphogens else otherwise()


def _values_for(workshop: Workshop, kind: str) -> Values:
    match kind:
        case "morphogen":
            morphogen = _last_morphogen(workshop, workshop.signal)
            return {"morphogen": morphogen, "comparison": "above", "threshold": workshop.telling_threshold(morphogen)}
        case "neighbours":
            return {"comparison": "below", "neighbours": 6}
        case "change type":
            types = workshop.genome["types"]
            return {"type": types[-1]["id"] if len(types) > 1 else workshop.passing_type()}
        case "change morphogens":
            return {"amounts": {str(_last_morphogen(workshop, workshop.morphogen)): workshop.ceiling}}
        case "transport":
            return {"amounts": {str(_last_morphogen(workshop, workshop.signal)): 1}}
        case _:
            return {}


def change_kind(workshop: Workshop, list_name: ListName, identity: int, kind: str) -> None:
    """Makes a condition or an action one of another kind, with values by which that kind does something."""
    entry: Values = by_id(workshop.genome[list_name])[identity]
    if entry["kind"] != kind:
        workshop.change(list_name, identity, kind=kind, **_values_for(workshop, kind))


def refer_to_new(workshop: Workshop, list_name: ListName, identity: int, key: str) -> None:
    """Makes a morphogen or a type for this key of a condition or an action, and puts it there."""
    entry: Values = by_id(workshop.genome[list_name])[identity]
    value: object
    if key == "morphogen":
        morphogen = workshop.signal()
        workshop.change(list_name, identity, threshold=workshop.telling_threshold(morphogen))
        value = morphogen
    elif key == "type":
        value = workshop.passing_type() if list_name == "actions" else workshop.cell_type()
    else:
        morphogen = workshop.morphogen()
        workshop.colouring = f"morphogen_{morphogen}"
        value = {**entry["amounts"], str(morphogen): workshop.ceiling}
    workshop.change(list_name, identity, **{key: value})
