"""Genomes as JSON data: the original's patch format, and specimens."""

from collections.abc import Collection, Mapping
from typing import Any

from workbench.errors import InputError, quoted, unknown, within
from workbench.models.microcosm.tables import (
    CELL_FIELDS,
    ELEMENTS,
    ENZYME_FIELDS,
    ENZYME_SLOTS,
    FIELDS_OF_TYPE,
    GENES,
    METABOLIC_TYPES,
)
from workbench.sdk.fields import Values, Whole, parse_values
from workbench.sdk.state import Table

PATCH_SCHEMA = "microcosm.genome_patch.v1"
MOST_OPERATIONS = 1000

_INDEX = Whole("index", None, "", 0, ENZYME_SLOTS - 1)
_MASK = Whole("specificity_mask", None, "", 1, (1 << len(ELEMENTS)) - 1)
_KEYS_OF_OPERATION = {
    "update": ("op", "index", "fields"),
    "replace": ("op", "index", "enzyme", "fields"),
    "append": ("op", "enzyme", "fields"),
    "remove": ("op", "index"),
}


def class_defaults(enzyme_type: str, parameters: Values) -> dict[str, Any]:
    """The fields of a new enzyme, with fixed values where a mutation would draw them."""
    fields = {name: ENZYME_FIELDS[name].default for name in FIELDS_OF_TYPE[enzyme_type]}
    if enzyme_type in METABOLIC_TYPES:
        fields |= {name: parameters[name] for name in fields if name in parameters}
        fields["enval_throughput"] = parameters[f"{enzyme_type}_throughput"]
        fields["specificity"] = ELEMENTS if enzyme_type == "transmutase" else parameters["default_specificity"]
    return {"enzyme_type": enzyme_type, **fields}


def _object(data: object, what: str, keys: Collection[str]) -> dict[str, Any]:
    """A JSON object with only these keys. A null is the same as no key."""
    if not isinstance(data, Mapping):
        raise InputError(f"{what} must be an object, not {quoted(data)}")
    for key in data:
        if key not in keys:
            raise unknown(f"key of {what}", key, keys)
    return {key: value for key, value in data.items() if value is not None}


def _list(data: object, what: str, most: int) -> list[Any]:
    if not isinstance(data, list | tuple) or len(data) > most:
        raise InputError(f"{what} must be a list of at most {most}, not {quoted(data)}")
    return list(data)


def enzyme_fields(data: object) -> dict[str, Any]:
    """An enzyme in the patch format, as checked values under the names of ENZYME_FIELDS."""
    keys = [*(ENZYME_FIELDS.keys() - {"specificity"}), "specificity_elements", _MASK.name]
    fields = _object(data, "an enzyme", keys)
    if _MASK.name in fields:
        if "specificity_elements" in fields:
            raise InputError("give specificity_mask or specificity_elements, not both")
        fields["specificity"] = ENZYME_FIELDS["specificity"].decode(_MASK.parse(fields.pop(_MASK.name)))
    elif "specificity_elements" in fields:
        letters = _list(fields.pop("specificity_elements"), "specificity_elements", MOST_OPERATIONS)
        fields["specificity"] = "".join(map(str, letters))
    return parse_values("field of an enzyme", ENZYME_FIELDS, fields)


def enzyme_json(fields: Values) -> dict[str, Any]:
    """The reverse of `enzyme_fields`."""
    return {
        "specificity_elements" if name == "specificity" else name: list(value) if name == "specificity" else value
        for name, value in fields.items()
    }


def _new_enzyme(data: object) -> dict[str, Any]:
    fields = enzyme_fields(data)
    if "enzyme_type" not in fields:
        raise InputError("a new enzyme needs an enzyme_type")
    return enzyme_json(fields)


def _operation(data: object) -> dict[str, Any]:
    given = _object(data, "an operation", _KEYS_OF_OPERATION["replace"])
    name = given.get("op")
    if name is None:
        raise InputError(f"an operation needs an op: {', '.join(_KEYS_OF_OPERATION)}")
    if not isinstance(name, str) or name not in _KEYS_OF_OPERATION:
        raise unknown("op", name, _KEYS_OF_OPERATION)
    given = _object(given, f"the op {name}", _KEYS_OF_OPERATION[name])
    operation: dict[str, Any] = {"op": name}
    if name != "append":
        operation["index"] = _INDEX.parse(given.get("index"))
    if name == "update":
        operation["fields"] = enzyme_json(enzyme_fields(given.get("fields")))
    elif name != "remove":
        if ("enzyme" in given) == ("fields" in given):
            raise InputError(f"the op {name} needs one of enzyme and fields")
        operation["enzyme"] = _new_enzyme(given.get("enzyme", given.get("fields")))
    return operation


def check_patch(data: object) -> dict[str, Any]:
    given = _object(data, "a genome patch", ("schema", "genome", "enzymes"))
    if given.get("schema", PATCH_SCHEMA) != PATCH_SCHEMA:
        raise InputError(f"the schema must be {PATCH_SCHEMA}, not {quoted(given['schema'])}")
    operations = []
    for position, operation in enumerate(_list(given.get("enzymes", []), "enzymes", MOST_OPERATIONS)):
        with within(f"enzymes[{position}]"):
            operations.append(_operation(operation))
    genes = parse_values("gene", GENES, _object(given.get("genome", {}), "the genome", GENES))
    return {"schema": PATCH_SCHEMA, "genome": genes, "enzymes": operations}


def check_specimen(data: object) -> dict[str, Any]:
    """A specimen is a list of enzymes, with any genes and an energy. What it leaves out is drawn as for a founder."""
    given = _object(data, "a specimen", ("energy", "genome", "enzymes"))
    enzymes = []
    for position, enzyme in enumerate(_list(given.get("enzymes"), "a specimen's enzymes", ENZYME_SLOTS)):
        with within(f"enzymes[{position}]"):
            enzymes.append(_new_enzyme(enzyme))
    if not enzymes:
        raise InputError("a specimen needs at least one enzyme")
    energy = {"energy": CELL_FIELDS["energy"].parse(given["energy"])} if "energy" in given else {}
    return {**energy, "genome": check_patch({"genome": given.get("genome")})["genome"], "enzymes": enzymes}


def decoded_enzyme(enzymes: Table, row: int) -> dict[str, Any]:
    enzyme_type = ENZYME_FIELDS["enzyme_type"].decode(enzymes["enzyme_type"][row])
    return {
        name: ENZYME_FIELDS[name].decode(enzymes[name][row]) for name in ("enzyme_type", *FIELDS_OF_TYPE[enzyme_type])
    }


def specimen_of(cell: Table, enzymes: Table) -> dict[str, Any]:
    """From tables that hold one cell."""
    return {
        "energy": CELL_FIELDS["energy"].decode(cell["energy"][0]),
        "genome": {name: gene.decode(cell[name][0]) for name, gene in GENES.items()},
        "enzymes": [enzyme_json(decoded_enzyme(enzymes, row)) for row in range(cell["enzyme_count"][0])],
    }


def patch_toward(specimen: Mapping[str, Any], enzyme_count: int) -> dict[str, Any]:
    """The patch that gives the specimen's genome to a cell with this many enzymes."""
    enzymes = specimen["enzymes"]
    operations = [
        {"op": "replace", "index": index, "enzyme": enzyme}
        if index < enzyme_count
        else {"op": "append", "enzyme": enzyme}
        for index, enzyme in enumerate(enzymes)
    ]
    operations += [{"op": "remove", "index": len(enzymes)}] * (enzyme_count - len(enzymes))
    return {"schema": PATCH_SCHEMA, "genome": specimen["genome"], "enzymes": operations}
