"""Reads the part of a Cellular Swarm file that defines the organism: its constants, its genome and its cells."""

import math
import re
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from workbench.errors import InputError, quoted, within
from workbench.models.morphogenesis.csim.keys import CONSTANT_KEYS, LIST_KEYS
from workbench.models.morphogenesis.csim.objects import FileObject, clamped, parse_id
from workbench.models.morphogenesis.entries import (
    Action,
    Amounts,
    Cell,
    CellType,
    Comparison,
    Condition,
    Entry,
    Gene,
    Genome,
    ListName,
    Morphogen,
    Role,
    StartingCell,
)
from workbench.models.morphogenesis.genome import (
    ACTION_KINDS,
    ACTION_VALUES,
    COMPARISONS,
    CONDITION_KINDS,
    LAST_ID,
    MOST_AMOUNT,
    NOUNS,
    fields_of,
)
from workbench.models.morphogenesis.parameters import NONE, PARAMETERS
from workbench.models.morphogenesis.tables import CONCENTRATION
from workbench.sdk.fields import Real

_PLACE = re.compile(r"\s*\(\s*([+-]?[0-9]{1,9})\s*,\s*([+-]?[0-9]{1,9})\s*\)\s*")
_MORPHOGEN = fields_of("morphogens", {})
_THRESHOLD = fields_of("conditions", {"kind": "morphogen"})["threshold"]
_NEIGHBOURS = replace(fields_of("conditions", {"kind": "neighbours"})["neighbours"], default=0)

_Entry = TypeVar("_Entry", bound=Entry)


def _title(list_name: ListName, entry: Entry) -> str:
    """Such as "the gene 3 ('Grow')", since the file lists an entry under its id."""
    title = f"the {NOUNS[list_name]} {entry['id']}"
    return f"{title} ({quoted(entry['name'])})" if entry["name"] else title


def _listed_entries(simulation: FileObject, list_key: str) -> dict[int, FileObject]:
    entries = {}
    for key, data in simulation.child(list_key).members.items():
        with within(f"{list_key}, entry {quoted(key)}"):
            identity = parse_id("its key", key)
            entry = FileObject(data)
            if parse_id("id", entry.get("id", identity)) != identity or identity in entries:
                raise InputError("its id must be the same as its key, and no other entry's")
        entries[identity] = entry
    return entries


def _threshold(data: FileObject, comparison: Comparison) -> float:
    given = data.get("thresholdConcentration", 0)
    threshold = clamped("thresholdConcentration", given, _THRESHOLD)
    assert isinstance(given, int | float)
    if threshold or not given:
        return threshold
    # It is too small to hold. An empty cell must still fall on the right side of it.
    is_same_as_0 = comparison == ("above" if given > 0 else "below")
    return 0 if is_same_as_0 else math.copysign(CONCENTRATION.scale, given)


class SimulationReader:
    """Raises InputError for what cannot be read, and notes what it could not take as it was."""

    def __init__(self, simulation: FileObject) -> None:
        self._simulation = simulation
        self._notices: dict[str, None] = {}
        ceiling = simulation.get("maxConcentration")
        if isinstance(ceiling, int | float) and ceiling > MOST_AMOUNT:
            raise InputError(f"maxConcentration is {quoted(ceiling)}, and the most that can be held is {MOST_AMOUNT:,}")
        self.constants = {name: simulation.number(key, PARAMETERS[name]) for name, key in CONSTANT_KEYS.items()}
        self._lists = {list_name: _listed_entries(simulation, key) for list_name, key in LIST_KEYS.items()}
        self._is_early = any(condition.get("strong") is not None for condition in self._lists["conditions"].values())

    @property
    def notices(self) -> tuple[str, ...]:
        """Each once, in the order in which they arose."""
        return tuple(self._notices)

    def _note(self, notice: str) -> None:
        self._notices[notice] = None

    def has(self, list_name: ListName, identity: int) -> bool:
        """Whether the file has such an entry."""
        return identity in self._lists[list_name]

    def reference(self, key: str, value: object, list_name: ListName) -> int:
        """The value as the id of an entry that the file has."""
        identity = parse_id(key, value, NONE)
        if not self.has(list_name, identity):
            raise InputError(f"{key} refers to the {NOUNS[list_name]} with id {identity}, which does not exist")
        return identity

    def genome(self, type_colour: Callable[[int], str]) -> Genome:
        """The file keeps the colour of each type's id apart from the genome."""
        return Genome(
            morphogens=self._read_list("morphogens", self._morphogen),
            types=[
                CellType(id=identity, name=data.name("name"), colour=type_colour(identity))
                for identity, data in self._lists["types"].items()
            ],
            conditions=self._read_list("conditions", self._condition),
            actions=self._read_list("actions", self._action),
            genes=self._read_list("genes", self._gene),
        )

    def _read_list(self, list_name: ListName, read: Callable[[Entry, FileObject], _Entry]) -> list[_Entry]:
        entries = []
        for identity, data in self._lists[list_name].items():
            entry = Entry(id=identity, name=data.name("name"))
            with within(_title(list_name, entry)):
                entries.append(read(entry, data))
        return entries

    def _morphogen(self, entry: Entry, data: FileObject) -> Morphogen:
        return {
            **entry,
            "diffusion": data.number("diffusionFactor", _MORPHOGEN["diffusion"]),
            "decay": data.number("decayFactor", _MORPHOGEN["decay"]),
        }

    def _condition(self, entry: Entry, data: FileObject) -> Condition:
        kind = data.option("conditionType", CONDITION_KINDS, default=None)
        negated = data.flag("not")
        if kind == "type":
            cell_type = self.reference("cellTypeId", data.get("cellTypeId"), "types")
            return {**entry, "kind": kind, "negated": negated, "type": cell_type}
        if kind == "neighbours":
            comparison = data.option("comparisonType", COMPARISONS)
            neighbours = int(data.number("neighbourThreshold", _NEIGHBOURS))
            return {**entry, "kind": kind, "negated": negated, "comparison": comparison, "neighbours": neighbours}
        morphogen = self.reference("morphogenId", data.get("morphogenId"), "morphogens")
        comparison = data.option("comparisonType", COMPARISONS)
        return {
            **entry,
            "kind": kind,
            "negated": negated,
            "morphogen": morphogen,
            "comparison": comparison,
            "threshold": _threshold(data, comparison),
        }

    def _action(self, entry: Entry, data: FileObject) -> Action:
        kind = data.option("actionType", ACTION_KINDS, default=None)
        if kind == "die":
            return {**entry, "kind": kind}
        if kind == "change type":
            return {**entry, "kind": kind, "type": self.reference("cellTypeId", data.get("cellTypeId"), "types")}
        reach = self.constants["max_concentration"] if kind == "change morphogens" else 1
        amounts = self._amounts(data, "actionMorphogens", ACTION_VALUES[kind], reach, _title("actions", entry))
        return {**entry, "kind": kind, "amounts": amounts}

    def _gene(self, entry: Entry, data: FileObject) -> Gene:
        def members(key: str, list_name: ListName) -> list[int]:
            return [self.reference(key, member, list_name) for member in data.sequence(key)]

        activators = members("activatorConditionIDs", "conditions")
        inhibitors = members("inhibitorConditionIDs", "conditions")
        return {
            **entry,
            "activators": activators,
            "inhibitors": inhibitors,
            "actions": members("actionIDs", "actions"),
            "any_activator": data.flag("activatorAny", self._early_any(entry, "activator", activators)),
            "any_inhibitor": data.flag("inhibitorAny", self._early_any(entry, "inhibitor", inhibitors)),
        }

    def _early_any(self, gene: Entry, role: Role, members: list[int]) -> bool:
        """Whether one member is enough. In early files a list needed all its strong members, and one weak one."""
        if not self._is_early:
            return False
        weak = sum(not self._lists["conditions"][member].get("strong") for member in members)
        if 1 < weak < len(members):
            title = _title("genes", gene)
            self._note(f"the {role}s of {title} mix strong conditions with several weak ones; now all are needed")
        return 0 < weak == len(members)

    def _amounts(self, owner: FileObject, key: str, field: Real, reach: float, owner_title: str) -> Amounts:
        amounts = {}
        for text, value in owner.child(key).members.items():
            identity = parse_id(f"a key of {key}", text, -LAST_ID)
            if self.has("morphogens", identity):
                amounts[str(identity)] = clamped(f"{key}[{text}]", value, field, reach)
            else:
                self._note(f"{owner_title} listed the unknown morphogen {identity}, which was dropped")
        return amounts

    def cell(self, data: object) -> Cell:
        """A cell of the organism, or of the palette."""
        cell = FileObject(data)
        if cell.get("geneIDs"):
            self._note("cells list their own geneIDs, which are ignored: every cell has every gene")
        amounts = self._amounts(cell, "morphogens", CONCENTRATION, self.constants["max_concentration"], "a cell")
        return Cell(type=self.reference("cellTypeID", cell.get("cellTypeID", 0), "types"), amounts=amounts)

    def starting_cells(self) -> list[StartingCell]:
        """In the file's order."""
        cells: dict[tuple[int, int], StartingCell] = {}
        for key, data in self._simulation.child("cells").members.items():
            with within(f"the cell {quoted(key)}"):
                place = _PLACE.fullmatch(key.replace("−", "-"))
                if not place:
                    raise InputError("its key must be (q, r)")
                q, r = int(place[1]), int(place[2])
                if (q, r) in cells:
                    raise InputError("an earlier cell has the same place")
                cells[q, r] = {"q": q, "r": r, **self.cell(data)}
        return list(cells.values())
