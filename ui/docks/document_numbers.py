"""The numbers within a rule or a genome, as fields of the Parameters panel."""

from collections.abc import Mapping
from typing import Any

from workbench.runs.lessons import LARGEST_NUMBER, free_number
from workbench.sdk.fields import Document, Field, Values
from workbench.sdk.model import Model

_MOST_LISTED = 300


def _heading(name: str, document: Any, path: str) -> str:
    """That of the entry which holds the number, such as "Genome, morphogens: Fuel"."""
    keys, heading = path.split("."), name.capitalize()
    if isinstance(document, Mapping) and isinstance(entries := document.get(keys[0]), list) and len(keys) > 2:
        entry = entries[int(keys[1])]
        called = entry.get("name") if isinstance(entry, Mapping) else None
        return f"{heading}, {keys[0]}: {called or keys[1]}"
    return heading


def numbers_within(model: Model, parameters: Values, first: Values) -> dict[Field, float]:
    """Each with its value, and with its value among the `first` parameters as its default.

    Whole numbers are left to the model's own panel, as most of them only refer to other entries.
    """
    found: dict[Field, float] = {}
    for name, document in model.parameters.items():
        if not isinstance(document, Document) or not model.worth_sweeping(f"{name}."):
            continue
        defaults = document.numbers(first[name])
        for path, number in document.numbers(parameters[name]).items():
            default = defaults.get(path, 0)
            if isinstance(number, float) and max(abs(number), abs(default)) <= LARGEST_NUMBER:
                heading, help = _heading(name, parameters[name], path), f"{name}.{path}, a number within the {name}."
                found[free_number(f"{name}.{path}", default, help, live=document.live, group=heading)] = number
            if len(found) == _MOST_LISTED:
                return found
    return found


def short_name(field: Field) -> str:
    """Without what its heading says already."""
    keys = field.name.split(".")
    return ".".join(keys[3:] if ":" in field.group else keys[1:]) or field.name
