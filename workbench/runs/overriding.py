"""What becomes of a parameter that a user gives, when a scenario's `set_parameters` edit sets it too.

A name is a parameter's, such as `rule`, or that of one number within a document, such as `rule.mortality`.
"""

from collections.abc import Mapping
from typing import Any

from workbench.sdk.field_values import parse_changes
from workbench.sdk.fields import Document, Field, Values

Declared = Mapping[str, Field]


def value_of(declared: Declared, parameters: Values, name: str) -> Any:
    """None for a number that its document lacks."""
    whole, _, path = name.partition(".")
    field = declared[whole]
    return field.numbers(parameters[whole]).get(path) if path and isinstance(field, Document) else parameters[whole]


def with_given(declared: Declared, values: Values, given: Values) -> dict[str, Any]:
    """The same settings, each with the given value in place of its own. A document gains the given numbers."""
    changed: dict[str, Any] = {}
    for name, value in values.items():
        whole = name.partition(".")[0]
        if whole in given:
            changed[whole] = given[whole]
        else:
            changed[name] = given.get(name, value)
    for name, number in given.items():
        whole, _, path = name.partition(".")
        if path and whole in changed:
            document = {whole: declared[whole].parse(changed[whole])}
            if value_of(declared, document, name) is not None:
                changed |= parse_changes(declared, document, {name: number})
    return changed


def overridden(declared: Declared, settings: Values, given: Values) -> str | None:
    """The first of the given names to which these settings would give another value."""
    for name, value in given.items():
        whole = name.partition(".")[0]
        if name in settings and name != whole:
            is_kept = float(settings[name]) == value
        elif whole in settings:
            is_kept = value_of(declared, {whole: declared[whole].parse(settings[whole])}, name) == value
        else:
            is_kept = not any(other.startswith(f"{name}.") for other in settings)
        if not is_kept:
            return name
    return None
