"""Cellular Swarm's files: a .csim, or an older NAME.json with perhaps a NAME.vis.json beside it."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from workbench.errors import InputError, quoted, within
from workbench.files import PathLike, parse_json, read_text, user_path, write_text
from workbench.models.morphogenesis.genome import (
    ACTION_KINDS,
    ACTION_VALUES,
    COMPARISONS,
    CONDITION_KINDS,
    ID_LISTS,
    LAST_ID,
    MOST_AMOUNT,
    NOUNS,
    Entry,
    fields_of,
)
from workbench.models.morphogenesis.parameters import COLOURINGS, LONGEST_SIDE, NONE, PARAMETERS, VIEW, VIEW_TABLES
from workbench.models.morphogenesis.state import CONCENTRATION
from workbench.sdk.declarations import Imported
from workbench.sdk.fields import Field, Real, Switch, Values, Whole

_VERSION = "1.0.260825"
_MARGIN = 40
_LONGEST_NAME = 200
_LARGEST_FILE = 128 * 2**20
_PLACE = re.compile(r"\s*\(\s*([+-]?[0-9]{1,9})\s*,\s*([+-]?[0-9]{1,9})\s*\)\s*")

# Our names, and the file's.
_TABLES = {
    "morphogens": "morphogens",
    "types": "cellTypes",
    "conditions": "geneConditions",
    "actions": "geneActions",
    "genes": "genes",
}
_CONSTANTS = {
    "max_concentration": "maxConcentration",
    "diffusion_steps": "diffusionSteps",
    "diffusion_threshold": "diffusionThreshold",
    "diffusion_factor": "diffusionFactor",
}
_KEYS = {
    "diffusion": "diffusionFactor",
    "decay": "decayFactor",
    "negated": "not",
    "morphogen": "morphogenId",
    "threshold": "thresholdConcentration",
    "type": "cellTypeId",
    "neighbours": "neighbourThreshold",
    "comparison": "comparisonType",
    "amounts": "actionMorphogens",
    "activators": "activatorConditionIDs",
    "inhibitors": "inhibitorConditionIDs",
    "actions": "actionIDs",
    "any_activator": "activatorAny",
    "any_inhibitor": "inhibitorAny",
}
_KINDS = {"conditions": ("conditionType", CONDITION_KINDS), "actions": ("actionType", ACTION_KINDS)}
_SHOWN_IDS = {
    **{colour: f"{colour}MorphogenId" for colour in ("red", "green", "blue")},
    **{"grey": "singleMorphogenId", "gene": "geneId", "condition": "geneConditionId"},
}
_SHOWN_BY = dict(zip(COLOURINGS, (("red", "green", "blue"), ("grey",), (), ("gene",), ("condition",)), strict=True))
_COLOURS = {
    "active": "activeGeneColor",
    "inactive": "inactiveGeneColor",
    "met": "metConditionColor",
    "unmet": "notMetConditionColor",
}
_UNUSED: dict[str, Entry] = {
    "conditions": {
        "morphogenId": 0,
        "thresholdConcentration": 0.0,
        "cellTypeId": 0,
        "neighbourThreshold": 0,
        "comparisonType": 0,
    },
    "actions": {"actionMorphogens": {}, "cellTypeId": 0},
}


class _Object:
    """A JSON object whose keys match in any case. A null is as good as missing."""

    def __init__(self, data: object) -> None:
        if not isinstance(data, dict):
            raise InputError(f"expected an object, not {quoted(data)}")
        self.items: dict[str, Any] = {key.lower(): value for key, value in data.items() if value is not None}

    def get(self, key: str, default: Any = None) -> Any:
        return self.items.get(key.lower(), default)

    def child(self, key: str) -> "_Object":
        with within(key):
            return _Object(self.get(key, {}))

    def sequence(self, key: str) -> list[Any]:
        if not isinstance(items := self.get(key, []), list):
            raise InputError(f"{key} must be a list, not {quoted(items)}")
        return items

    def option(self, key: str, options: tuple[str, ...], default: int | None = 0) -> str:
        return options[int(Whole(key, None, "", 0, len(options) - 1).parse(self.get(key, default)))]


def _id(key: str, value: object, low: int = 0) -> int:
    return int(Whole(key, None, "", low, LAST_ID).parse(value))


def _clamped(key: str, value: object, field: Field, reach: float = math.inf) -> Any:
    assert isinstance(field, Real | Whole)
    if isinstance(value, bool) or not isinstance(value, int | float) or value != value:
        raise InputError(f"{key} must be a number, not {quoted(value)}")
    number = min(max(value, field.low, -reach), field.high, reach)
    return replace(field, name=key).parse(number if field.encode(number) else 0)


def _name(given: object) -> str:
    return "".join(filter(str.isprintable, " ".join(str(given).split())))[:_LONGEST_NAME]


def _colour(data: _Object) -> str:
    return "#" + "".join(f"{int(_clamped(part, data.get(part, 0), Whole('', 0, '', 0, 255))):02x}" for part in "RGB")


class _Importer:
    def __init__(self, simulation: _Object) -> None:
        self._simulation = simulation
        self.notices: dict[str, None] = {}
        ceiling = simulation.get("maxConcentration")
        if isinstance(ceiling, int | float) and ceiling > MOST_AMOUNT:
            raise InputError(f"maxConcentration is {quoted(ceiling)}, and the most that can be held is {MOST_AMOUNT:,}")
        self.constants = {
            name: _clamped(key, simulation.get(key, PARAMETERS[name].default), PARAMETERS[name])
            for name, key in _CONSTANTS.items()
        }
        self._tables = {table: dict(self._entries(table)) for table in _TABLES}

    def _entries(self, table: str) -> Iterator[tuple[int, _Object]]:
        seen = set()
        for key, data in self._simulation.child(_TABLES[table]).items.items():
            with within(f"{_TABLES[table]}, entry {quoted(key)}"):
                identity, entry = _id("its key", key), _Object(data)
                if _id("id", entry.get("id", identity)) != identity or identity in seen:
                    raise InputError("its id must be the same as its key, and no other entry's")
            seen.add(identity)
            yield identity, entry

    def _known(self, key: str, value: object, table: str) -> int:
        if (identity := _id(key, value, NONE)) not in self._tables[table]:
            raise InputError(f"{key} refers to the {NOUNS[table]} with id {identity}, which does not exist")
        return identity

    def _amounts(self, owner: _Object, key: str, field: Real, reach: float, where: str) -> dict[str, float]:
        amounts = {}
        for text, value in owner.child(key).items.items():
            if (identity := _id(f"a key of {key}", text, -LAST_ID)) in self._tables["morphogens"]:
                amounts[str(identity)] = _clamped(f"{key}[{text}]", value, field, reach)
            else:
                self.notices[f"{where} listed the unknown morphogen {identity}, which was dropped"] = None
        return amounts

    def _is_any(self, gene: _Object, role: str, title: str) -> bool:
        """In early files a list needed all its strong members, and one weak one."""
        members = (self._tables["conditions"][int(member)] for member in gene.sequence(_KEYS[f"{role}s"]))
        flags = [member.get("strong") for member in members]
        if not any(entry.get("strong") is not None for entry in self._tables["conditions"].values()):
            return False
        weak = sum(not flag for flag in flags)
        if 1 < weak < len(flags):
            self.notices[f"the {role}s of {title} mix strong conditions with several weak ones; now all are needed"] = (
                None
            )
        return 0 < weak == len(flags)

    def _field(self, entry: _Object, name: str, field: Field, kind: str, title: str) -> Any:
        key, ceiling = _KEYS[name], self.constants["max_concentration"]
        if name in ID_LISTS:
            return [self._known(key, member, ID_LISTS[name]) for member in entry.sequence(key)]
        if name in ("morphogen", "type"):
            return self._known(key, entry.get(key), f"{name}s")
        if name == "comparison":
            return entry.option(key, COMPARISONS)
        if name == "amounts":
            return self._amounts(entry, key, ACTION_VALUES[kind], ceiling if kind == ACTION_KINDS[0] else 1, title)
        if isinstance(field, Switch):
            given = entry.get(key, name.startswith("any_") and self._is_any(entry, name[4:], title))
            return Switch(key, False, "").parse(given)
        number = _clamped(key, given := entry.get(key, 0 if name == "neighbours" else field.default), field)
        if name == "threshold" and given and not number:
            # Too small to hold. An empty cell must still fall on the right side of it.
            is_same_as_0 = entry.option("comparisonType", COMPARISONS) == ("above" if given > 0 else "below")
            return 0 if is_same_as_0 else math.copysign(CONCENTRATION.scale, given)
        return number

    def table(self, table: str) -> list[Entry]:
        entries = []
        for identity, entry in self._tables[table].items():
            name = _name(entry.get("name", ""))
            title = f"the {NOUNS[table]} {identity}" + f" ({quoted(name)})" * bool(name)
            with within(title):
                made: Entry = {"id": identity, "name": name}
                if table in _KINDS:
                    made["kind"] = entry.option(*_KINDS[table], default=None)
                fields = {own: field for own, field in fields_of(table, made).items() if own in _KEYS}
                made |= {
                    own: self._field(entry, own, field, made.get("kind", ""), title) for own, field in fields.items()
                }
            entries.append(made)
        return entries

    def cell(self, data: object) -> Entry:
        cell = _Object(data)
        if cell.get("geneIDs"):
            self.notices["cells list their own geneIDs, which are ignored: every cell has every gene"] = None
        amounts = self._amounts(cell, "morphogens", CONCENTRATION, self.constants["max_concentration"], "a cell")
        return {"type": self._known("cellTypeID", cell.get("cellTypeID", 0), "types"), "amounts": amounts}

    def cells(self) -> list[Entry]:
        cells: dict[tuple[int, int], Entry] = {}
        for key, data in self._simulation.child("cells").items.items():
            with within(f"the cell {quoted(key)}"):
                if not (place := _PLACE.fullmatch(key.replace("−", "-"))):
                    raise InputError("its key must be (q, r)")
                if (site := (int(place[1]), int(place[2]))) in cells:
                    raise InputError("an earlier cell has the same place")
                cells[site] = {"q": site[0], "r": site[1], **self.cell(data)}
        return list(cells.values())

    def view(self, settings: _Object) -> Entry:
        view: Entry = {"colouring": settings.option("visualizationType", COLOURINGS)}
        view["amplifier"] = _clamped("amplifier", settings.get("amplifier", 1), VIEW["amplifier"])
        view |= {name: _colour(settings.child(key)) for name, key in _COLOURS.items() if settings.get(key)}
        for name, key in _SHOWN_IDS.items():
            identity, table = _id(key, settings.get(key, NONE), NONE), VIEW_TABLES[name]
            # What the chosen colouring does not use may be a leftover.
            if identity in self._tables[table] or (identity != NONE and name in _SHOWN_BY[view["colouring"]]):
                view[name] = self._known(key, identity, table)
        return view

    def palette(self, settings: _Object) -> list[Entry]:
        palette = []
        for place, data in enumerate(settings.sequence("cellPalette"), 1):
            with within(f"cellPalette, entry {place}"):
                pair = _Object(data)
                palette.append({"name": _name(pair.get("Item2", "")), **self.cell(pair.get("Item1"))})
        return palette


def _size(cells: list[Entry]) -> dict[str, int]:
    across = max((abs(cell["q"]) for cell in cells), default=0)
    down = max((abs(cell["r"] + cell["q"] // 2) for cell in cells), default=0)
    reaches = {"width": across, "height": down}
    return {
        side: min(LONGEST_SIDE, max(PARAMETERS[side].default, 2 * (reach + _MARGIN))) for side, reach in reaches.items()
    }


def read_csim(path: Path) -> Imported:
    whole = _Object(parse_json(read_text(path, _LARGEST_FILE)))
    simulation, settings = whole.child("simulationData"), whole.child("visualizationData")
    if whole.get("simulationData") is None:
        simulation, beside = whole, path.with_suffix(".vis.json")
        with within(beside.name):
            settings = _Object(parse_json(read_text(beside)) if user_path(beside).exists() else {})
    if all(simulation.get(key) is None for key in ("cells", *_TABLES.values())):
        raise InputError("this is not a Cellular Swarm simulation: it has no cells and no genome")
    importer = _Importer(simulation)
    genome, cells = {table: importer.table(table) for table in _TABLES}, importer.cells()
    with within("visualizationData"):
        colours = settings.child("cellTypeColors")
        for entry in genome["types"]:
            entry["colour"] = _colour(colours.child(str(entry["id"])))
        design = {
            "genome": genome,
            "cells": cells,
            "view": importer.view(settings),
            "palette": importer.palette(settings),
        }
    return Imported({**importer.constants, **_size(cells), **design}, tuple(importer.notices))


def _exported_entry(table: str, entry: Entry) -> Entry:
    made = {"id": entry["id"], "name": entry["name"], **_UNUSED.get(table, {})}
    made |= {_KEYS[name]: value for name, value in entry.items() if name in _KEYS}
    if "comparison" in entry:
        made["comparisonType"] = COMPARISONS.index(entry["comparison"])
    if table in _KINDS:
        made[_KINDS[table][0]] = _KINDS[table][1].index(entry["kind"])
    return made


def _exported_cell(cell: Entry) -> Entry:
    return {"cellTypeID": cell["type"], "morphogens": cell["amounts"]}


def _exported_colour(colour: str) -> Mapping[str, int]:
    return dict(zip("RGBA", bytes.fromhex(f"{colour[1:]}ff"), strict=True))


def write_csim(path: PathLike, parameters: Values, cells: list[Entry]) -> None:
    genome, view = parameters["genome"], parameters["view"]
    simulation = {
        "version": _VERSION,
        "id": 0,
        "name": Path(path).stem,
        "cells": {f"({cell['q']}, {cell['r']})": _exported_cell(cell) for cell in cells},
        **{
            key: {entry["id"]: _exported_entry(table, entry) for entry in genome[table]}
            for table, key in _TABLES.items()
        },
        **{key: parameters[name] for name, key in _CONSTANTS.items()},
    }
    settings = {
        "visualizationType": COLOURINGS.index(view["colouring"]),
        "amplifier": view["amplifier"],
        **{key: view[name] for name, key in _SHOWN_IDS.items()},
        **{key: _exported_colour(view[name]) for name, key in _COLOURS.items()},
        "cellTypeColors": {entry["id"]: _exported_colour(entry["colour"]) for entry in genome["types"]},
        "cellPalette": [{"Item1": _exported_cell(cell), "Item2": cell["name"]} for cell in parameters["palette"]],
    }
    write_text(path, json.dumps({"simulationData": simulation, "visualizationData": settings}, separators=(",", ":")))
