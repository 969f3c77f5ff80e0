"""The reference manual, from the declarations: `python -m workbench.models.reference > docs/reference.md`."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from workbench.models.registry import MODELS
from workbench.sdk.fields import Document, Field, defaults
from workbench.sdk.model import Model


def _table(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    header = list(header)
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (header, ["---"] * len(header), *rows))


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
    yield f"## {model.title}: parameters"
    for (group, live), members in groupby(model.parameters.values(), lambda field: (field.group, field.live)):
        yield f"### {group}"
        yield "These can change during a run." if live else "These shape a new world only."
        yield _fields(members)
    yield f"## {model.title}: statistics"
    yield _table(("Name", "Unit", "Meaning"), ((f"`{one.name}`", one.unit, one.help) for one in model.statistics))
    usual = defaults(model.parameters.values())
    for title, layers in (("channels", model.channels(usual)), ("traits", model.traits(usual))):
        if layers:
            yield f"## {model.title}: {title}"
            yield _table(("Name", "Meaning"), ((f"`{layer.name}`", layer.help) for layer in layers))
    yield f"## {model.title}: edits"
    for kind in model.edits.values():
        yield f"### {kind.name}"
        yield kind.help
        if kind.arguments:
            yield _fields(kind.arguments.values())
    for title, tables in (("state", model.tables), ("events", model.events)):
        if tables:
            yield f"## {model.title}: {title}"
        for name, columns in tables.items():
            yield f"### {name}"
            yield _table(("Column", "Meaning"), ((f"`{column.name}`", column.help) for column in columns.values()))


def reference() -> str:
    opening = [
        "# Reference",
        "Every parameter, statistic, channel, trait, edit and column, as the models declare them.",
    ]
    return "\n\n".join([*opening, *(section for model in MODELS.values() for section in _sections(model))]) + "\n"


if __name__ == "__main__":
    print(reference(), end="")
