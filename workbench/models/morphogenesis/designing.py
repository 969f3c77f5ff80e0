"""The changes that a genome's editor makes.

Each function takes the parameters in force, and gives those to set. They are checked when they are set, so until
then an entry is only `Values`.
"""

from collections.abc import Sequence

from workbench.errors import InputError
from workbench.models.morphogenesis.entries import Cell, Entry, ListName, PaletteCell
from workbench.models.morphogenesis.genome import (
    NOUNS,
    REFERRED_LISTS,
    fields_of,
    genome_of,
    references_in,
    titled,
)
from workbench.models.morphogenesis.parameters import NONE, SHOWN_LISTS, palette_of, starting_cells_of, view_of
from workbench.models.morphogenesis.wording import listing
from workbench.sdk.fields import Values


def _entries(parameters: Values, list_name: ListName) -> dict[int, Entry]:
    return {entry["id"]: entry for entry in genome_of(parameters)[list_name]}


def _first_id(parameters: Values, list_name: ListName) -> int:
    entries = genome_of(parameters)[list_name]
    if not entries:
        raise InputError(f"first add a {NOUNS[list_name]} for it to refer to")
    return entries[0]["id"]


def _completed(parameters: Values, list_name: ListName, entry: Values) -> Values:
    """With just the fields of its kind: those it has, and else defaults or the first thing that can be referred to."""
    whole = {}
    for name, field in fields_of(list_name, entry).items():
        if name in entry:
            whole[name] = entry[name]
        elif name in REFERRED_LISTS:
            whole[name] = _first_id(parameters, REFERRED_LISTS[name])
        else:
            whole[name] = field.default
    return whole


def with_entries(parameters: Values, list_name: ListName, entries: Sequence[Values]) -> Values:
    """Replaces one of the genome's lists."""
    return {"genome": {**genome_of(parameters), list_name: list(entries)}}


def with_values(parameters: Values, list_name: ListName, identity: int, values: Values) -> Values:
    """Gives an entry other values for some keys. With another kind, it gets the keys of that kind."""
    entries: dict[int, Values] = {**_entries(parameters, list_name)}
    kept = dict(entries[identity])
    if "kind" in values and values["kind"] != kept["kind"]:
        kept.pop("amounts", None)  # They mean something else to another kind of action.
    entries[identity] = _completed(parameters, list_name, {**kept, **values})
    return with_entries(parameters, list_name, list(entries.values()))


def with_new_entry(parameters: Values, list_name: ListName, values: Values) -> Values:
    """Adds an entry at the end of a list, with the lowest free id and those of the values that it has keys for."""
    entries = _entries(parameters, list_name)
    identity = next(number for number in range(len(entries) + 1) if number not in entries)
    new = _completed(parameters, list_name, {**values, "id": identity})
    return with_entries(parameters, list_name, [*entries.values(), new])


def with_new_palette_cell(parameters: Values) -> Values:
    """Adds an empty cell of the first type to the palette."""
    types = genome_of(parameters)["types"]
    if not types:
        raise InputError("first add a cell type")
    palette = palette_of(parameters)
    return {"palette": [*palette, PaletteCell(name=f"Cell {len(palette) + 1}", type=types[0]["id"], amounts={})]}


def _users(parameters: Values, list_name: ListName, identity: int) -> list[str]:
    """What keeps an entry from being deleted, in words."""
    references = references_in(genome_of(parameters))
    users = [one.user for one in references if (one.list_name, one.id) == (list_name, identity)]
    if list_name == "types":
        users += [f"the palette's cell {cell['name']!r}" for cell in palette_of(parameters) if cell["type"] == identity]
        if any(cell["type"] == identity for cell in starting_cells_of(parameters)):
            users.append("the starting cells")
    return list(dict.fromkeys(users))


def _without_morphogen(cells: Sequence[Cell], identity: int) -> list[Cell]:
    return [
        {**cell, "amounts": {key: value for key, value in cell["amounts"].items() if int(key) != identity}}
        for cell in cells
    ]


def without_entry(parameters: Values, list_name: ListName, identity: int) -> Values:
    """Deletes an entry, or raises InputError, saying where it is in use. A morphogen's amounts in cells go with it."""
    entries = _entries(parameters, list_name)
    deleted = entries.pop(identity)
    if users := _users(parameters, list_name, identity):
        raise InputError(f"{titled(list_name, deleted)} is used by {listing(users)}")
    view = view_of(parameters).copy()
    for name, shown_list in SHOWN_LISTS.items():
        if (shown_list, view[name]) == (list_name, identity):
            view[name] = NONE
    changes = {**with_entries(parameters, list_name, list(entries.values())), "view": view}
    if list_name == "morphogens":
        changes["cells"] = _without_morphogen(starting_cells_of(parameters), identity)
        changes["palette"] = _without_morphogen(palette_of(parameters), identity)
    return changes
