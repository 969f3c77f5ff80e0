"""Genomes as JSON data: the original's patch format, and specimens."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Literal, TypedDict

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
from workbench.sdk.field_values import parse_values
from workbench.sdk.fields import Values, Whole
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


EnzymeJson = dict[str, float | str | list[str]]
"""An `Enzyme` in the patch format, where its specificity is the list `specificity_elements`."""


class Update(TypedDict):
    op: Literal["update"]
    index: int
    fields: EnzymeJson


class Replace(TypedDict):
    op: Literal["replace"]
    index: int
    enzyme: EnzymeJson


class Append(TypedDict):
    op: Literal["append"]
    enzyme: EnzymeJson


class Remove(TypedDict):
    op: Literal["remove"]
    index: int


Operation = Update | Replace | Append | Remove


class Patch(TypedDict):
    schema: str
    genome: dict[str, float]
    """New values for some of the GENES."""
    enzymes: list[Operation]


class _OptionalEnergy(TypedDict, total=False):
    energy: float


class Specimen(_OptionalEnergy):
    """What it leaves out is drawn as for a founder."""

    genome: dict[str, float]
    enzymes: list[EnzymeJson]


@dataclass(frozen=True)
class Enzyme:
    """Some or all of an enzyme's fields, in real units. A text that is empty was not given."""

    enzyme_type: str = ""
    specificity: str = ""
    numbers: Mapping[str, float] = field(default_factory=dict)
    """The other fields, under their names in ENZYME_FIELDS."""

    @staticmethod
    def of(fields: Values) -> Enzyme:
        """From checked values, under their names in ENZYME_FIELDS."""
        numbers = dict(fields)
        return Enzyme(numbers.pop("enzyme_type", ""), numbers.pop("specificity", ""), numbers)

    @staticmethod
    def from_json(data: object) -> Enzyme:
        """From the patch format. Raises InputError for anything else."""
        keys = [*(ENZYME_FIELDS.keys() - {"specificity"}), "specificity_elements", _MASK.name]
        fields = _object(data, "an enzyme", keys)
        if _MASK.name in fields:
            if "specificity_elements" in fields:
                raise InputError("give specificity_mask or specificity_elements, not both")
            fields["specificity"] = ENZYME_FIELDS["specificity"].decode(_MASK.parse(fields.pop(_MASK.name)))
        elif "specificity_elements" in fields:
            letters = _list(fields.pop("specificity_elements"), "specificity_elements", MOST_OPERATIONS)
            fields["specificity"] = "".join(map(str, letters))
        return Enzyme.of(parse_values("field of an enzyme", ENZYME_FIELDS, fields))

    @staticmethod
    def in_table(enzymes: Table, row: int) -> Enzyme:
        """With all the fields that its class has."""
        enzyme_type = ENZYME_FIELDS["enzyme_type"].decode(enzymes["enzyme_type"][row])
        names = ("enzyme_type", *FIELDS_OF_TYPE[enzyme_type])
        return Enzyme.of({name: ENZYME_FIELDS[name].decode(enzymes[name][row]) for name in names})

    @property
    def kind(self) -> dict[str, str]:
        """Its class and its specificity, as far as it has them."""
        texts = {"enzyme_type": self.enzyme_type, "specificity": self.specificity}
        return {name: text for name, text in texts.items() if text}

    @property
    def fields(self) -> dict[str, float | str]:
        """All that it has, under their names in ENZYME_FIELDS."""
        return {**self.kind, **self.numbers}

    def to_json(self) -> EnzymeJson:
        data: EnzymeJson = {}
        if self.enzyme_type:
            data["enzyme_type"] = self.enzyme_type
        if self.specificity:
            data["specificity_elements"] = list(self.specificity)
        return {**data, **self.numbers}


def class_defaults(enzyme_type: str, parameters: Values) -> dict[str, float | str]:
    """The fields of a new enzyme, with fixed values where a mutation would draw them."""
    fields = {name: ENZYME_FIELDS[name].default for name in FIELDS_OF_TYPE[enzyme_type]}
    if enzyme_type in METABOLIC_TYPES:
        fields |= {name: parameters[name] for name in fields if name in parameters}
        fields["enval_throughput"] = parameters[f"{enzyme_type}_throughput"]
        fields["specificity"] = ELEMENTS if enzyme_type == "transmutase" else parameters["default_specificity"]
    return {"enzyme_type": enzyme_type, **fields}


def _object(data: object, what: str, keys: Collection[str]) -> dict[str, object]:
    """A JSON object with only these keys. A null is the same as no key."""
    if not isinstance(data, Mapping):
        raise InputError(f"{what} must be an object, not {quoted(data)}")
    for key in data:
        if key not in keys:
            raise unknown(f"key of {what}", key, keys)
    return {key: value for key, value in data.items() if value is not None}


def _list(data: object, what: str, most: int) -> list[object]:
    if not isinstance(data, list | tuple) or len(data) > most:
        raise InputError(f"{what} must be a list of at most {most}, not {quoted(data)}")
    return list(data)


def _new_enzyme(data: object) -> EnzymeJson:
    enzyme = Enzyme.from_json(data)
    if not enzyme.enzyme_type:
        raise InputError("a new enzyme needs an enzyme_type")
    return enzyme.to_json()


def _operation(data: object) -> Operation:
    given = _object(data, "an operation", _KEYS_OF_OPERATION["replace"])
    name = given.get("op")
    if name is None:
        raise InputError(f"an operation needs an op: {', '.join(_KEYS_OF_OPERATION)}")
    if not isinstance(name, str) or name not in _KEYS_OF_OPERATION:
        raise unknown("op", name, _KEYS_OF_OPERATION)
    given = _object(given, f"the op {name}", _KEYS_OF_OPERATION[name])

    def new_enzyme() -> EnzymeJson:
        if ("enzyme" in given) == ("fields" in given):
            raise InputError(f"the op {name} needs one of enzyme and fields")
        return _new_enzyme(given.get("enzyme", given.get("fields")))

    if name == "append":
        return Append(op="append", enzyme=new_enzyme())
    index = _INDEX.parse(given.get("index"))
    if name == "replace":
        return Replace(op="replace", index=index, enzyme=new_enzyme())
    if name == "update":
        return Update(op="update", index=index, fields=Enzyme.from_json(given.get("fields")).to_json())
    return Remove(op="remove", index=index)


def check_patch(data: object) -> Patch:
    given = _object(data, "a genome patch", ("schema", "genome", "enzymes"))
    if given.get("schema", PATCH_SCHEMA) != PATCH_SCHEMA:
        raise InputError(f"the schema must be {PATCH_SCHEMA}, not {quoted(given['schema'])}")
    operations = []
    for position, operation in enumerate(_list(given.get("enzymes", []), "enzymes", MOST_OPERATIONS)):
        with within(f"enzymes[{position}]"):
            operations.append(_operation(operation))
    genes = parse_values("gene", GENES, _object(given.get("genome", {}), "the genome", GENES))
    return Patch(schema=PATCH_SCHEMA, genome=genes, enzymes=operations)


def check_specimen(data: object) -> Specimen:
    given = _object(data, "a specimen", ("energy", "genome", "enzymes"))
    enzymes = []
    for position, enzyme in enumerate(_list(given.get("enzymes"), "a specimen's enzymes", ENZYME_SLOTS)):
        with within(f"enzymes[{position}]"):
            enzymes.append(_new_enzyme(enzyme))
    if not enzymes:
        raise InputError("a specimen needs at least one enzyme")
    genome = check_patch({"genome": given.get("genome")})["genome"]
    if "energy" not in given:
        return Specimen(genome=genome, enzymes=enzymes)
    return Specimen(energy=CELL_FIELDS["energy"].parse(given["energy"]), genome=genome, enzymes=enzymes)


def specimen_of(cell: Table, enzymes: Table) -> Specimen:
    """From tables that hold one cell."""
    return Specimen(
        energy=CELL_FIELDS["energy"].decode(cell["energy"][0]),
        genome={name: gene.decode(cell[name][0]) for name, gene in GENES.items()},
        enzymes=[Enzyme.in_table(enzymes, row).to_json() for row in range(cell["enzyme_count"][0])],
    )


def patch_toward(specimen: Specimen, enzyme_count: int) -> Patch:
    """The patch that gives the specimen's genome to a cell with this many enzymes."""
    enzymes = specimen["enzymes"]
    operations: list[Operation] = [
        *(Replace(op="replace", index=index, enzyme=enzyme) for index, enzyme in enumerate(enzymes[:enzyme_count])),
        *(Append(op="append", enzyme=enzyme) for enzyme in enzymes[enzyme_count:]),
        *(Remove(op="remove", index=len(enzymes)) for _ in range(enzyme_count - len(enzymes))),
    ]
    return Patch(schema=PATCH_SCHEMA, genome=specimen["genome"], enzymes=operations)
