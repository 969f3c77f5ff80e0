"""Values for a set of declared fields, such as a world's parameters: checking, completing and storing them."""

from collections.abc import Container, Iterable, Mapping
from typing import Any

from workbench.errors import InputError, quoted, unknown
from workbench.sdk.fields import Document, Field, Quantity, Values, finite_number


def parse_values(kind: str, declared: Mapping[str, Field], given: object) -> dict[str, Any]:
    """Checks each of the values given. `kind` says what they are, for a message about a wrong name."""
    if not isinstance(given, Mapping):
        raise InputError(f"expected a table that gives a value for each {kind}, not {quoted(given)}")
    for name in given:
        if name not in declared:
            raise unknown(kind, name, declared)
    return {name: declared[name].parse(value) for name, value in given.items()}


def flattened(given: Mapping[str, Any], whole: Container[str] = ()) -> dict[str, Any]:
    """TOML reads a.b = 1 as a table in a table. This undoes that, except for the names that are to stay whole."""
    flat: dict[str, Any] = {}
    for name, value in given.items():
        inner = flattened(value) if isinstance(value, Mapping) and value and name not in whole else None
        found = {name: value} if inner is None else {f"{name}.{key}": item for key, item in inner.items()}
        if twice := flat.keys() & found.keys():
            raise InputError(f"{min(twice)} is given twice")
        flat |= found
    return flat


def settings_in(declared: Mapping[str, Field], given: object) -> dict[str, Any]:
    """The values as given, under the name of a parameter or, with dots, of one number within a document."""
    if not isinstance(given, Mapping):
        raise InputError(f"expected parameter names with their values, not {quoted(given)}")
    for name in given:
        if not isinstance(name, str):
            raise unknown("parameter", name, declared)
    documents = [
        name for name, value in given.items() if isinstance(declared.get(name), Document) and isinstance(value, Mapping)
    ]
    paths = [
        name for name in documents if all(finite_number(leaf) is not None for leaf in flattened(given[name]).values())
    ]
    return flattened(given, given.keys() - paths)


def parse_changes(declared: Mapping[str, Field], present: Values, given: object) -> dict[str, Any]:
    """New values for some parameters. A name with a dot sets one number within a document."""
    given = settings_in(declared, given)
    parts = {
        name: value
        for name, value in given.items()
        if isinstance(declared.get(name.partition(".")[0]), Document) and "." in name
    }
    changes = parse_values("parameter", declared, {name: value for name, value in given.items() if name not in parts})
    for name, value in parts.items():
        whole, _, path = name.partition(".")
        document, old = declared[whole], changes.get(whole, present[whole])
        assert isinstance(document, Document)
        if path not in (known := document.numbers(old)):
            raise unknown("parameter", name, (f"{whole}.{other}" for other in known))
        if (number := finite_number(value)) is None:
            raise InputError(f"{name} must be a number, not {quoted(value)}")
        changes[whole] = document.parse(document.with_number(old, path, number))
    return changes


def parse_record(kind: str, declared: Mapping[str, Field], given: object) -> dict[str, Any]:
    """Checks the values given, and fills in the defaults of the others."""
    values = parse_values(kind, declared, given)
    return {name: values[name] if name in values else field.parse(field.default) for name, field in declared.items()}


def encoded(declared: Mapping[str, Field], values: Values) -> dict[str, int]:
    """The integers that store these values."""
    fields = ((name, field) for name, field in declared.items() if values.get(name) is not None)
    return {name: field.encode(values[name]) for name, field in fields if isinstance(field, Quantity)}


def defaults(quantities: Iterable[Field]) -> dict[str, Any]:
    """Each field's default, under its name."""
    return {quantity.name: quantity.parse(quantity.default) for quantity in quantities}
