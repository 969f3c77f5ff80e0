"""A model's reference page, from its declarations."""

from collections.abc import Iterable, Iterator
from inspect import cleandoc
from itertools import groupby

from workbench.sdk.field_values import defaults
from workbench.sdk.fields import Document, Field
from workbench.sdk.model import Model


def _cell(value: object) -> str:
    return " ".join(str(value).split()).replace("|", "\\|")


def _table(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    header = list(header)
    return "\n".join(f"| {' | '.join(map(_cell, row))} |" for row in (header, ["---"] * len(header), *rows))


def _fields(fields: Iterable[Field]) -> str:
    def row(field: Field) -> tuple[str, ...]:
        default = f"{field.default:.6g}" if isinstance(field.default, float) else str(field.default)
        if field.default is None or (
            isinstance(field, Document) and (field.group or not isinstance(field.default, str))
        ):
            default = ""
        values = field.allowed.removeprefix("a number from ") + (f" {field.unit}" if field.unit else "")
        return f"`{field.name}`", default.lower() if isinstance(field.default, bool) else default, values, field.help

    return _table(("Name", "Default", "Values", "Meaning"), map(row, fields))


def _sections(model: Model) -> Iterator[str]:
    yield "## Parameters"
    for (group, live), members in groupby(model.parameters.values(), lambda field: (field.group, field.live)):
        if group:
            yield f"### {group}"
        yield "These can change during a run." if live else "These apply only when a world is made."
        yield _fields(members)
    yield "## Statistics"
    statistics = ((f"`{one.name}`", one.label, one.unit, one.help) for one in model.statistics)
    yield _table(("Name", "Label", "Unit", "Meaning"), statistics)
    usual = defaults(model.parameters.values())
    for title, layers in (("Channels", model.channels(usual)), ("Traits", model.traits(usual))):
        if layers:
            yield f"## {title}"
            yield _table(("Name", "Meaning"), ((f"`{layer.name}`", layer.help) for layer in layers))
    yield "## Edits"
    for kind in model.edits.values():
        yield f"### {kind.name}"
        yield cleandoc(kind.help)
        if kind.arguments:
            yield _fields(kind.arguments.values())
    for title, tables in (("State", model.tables), ("Optional state", model.optional_tables), ("Events", model.events)):
        if tables:
            yield f"## {title}"
        for name, columns in tables.items():
            yield f"### {name}"
            yield _table(("Column", "Meaning"), ((f"`{column.name}`", column.help) for column in columns.values()))


def reference(model: Model) -> str:
    """The model's reference page, in Markdown."""
    opening = [
        f"# {model.title}: reference",
        "This page lists the model's parameters, its statistics, the values that tiles have (channels) and that cells "
        "have (traits), its edits, and the columns of its tables. Use these names in scenarios, commands and Python.",
    ]
    return "\n\n".join([*opening, *_sections(model)]) + "\n"
