"""Refuses a number within a document, such as a rule's variable, that a plan changes to no effect."""

from collections.abc import Sequence
from dataclasses import replace

from workbench.analysis.treatments import Worlds
from workbench.errors import InputError
from workbench.runs.overriding import value_of
from workbench.sdk.fields import Document, Values

_WHY = "it may be unused there, or be declared again or assigned before it is read"


def _document_of(worlds: Worlds, name: str) -> Document | None:
    whole, _, path = name.partition(".")
    field = worlds.scenario.model.parameters.get(whole)
    return field if path and isinstance(field, Document) else None


def _settled(worlds: Worlds, treatment: str | None, point: Values, document: Document) -> Values | None:
    """The run's parameters, unless an edit changes the document later, which might wake any of its numbers."""
    try:
        in_turn = worlds.parameters_of(treatment, point)
    except InputError:
        return None
    first = in_turn[0][document.name]
    return in_turn[0] if all(parameters[document.name] == first for parameters in in_turn) else None


def _are_alike(document: Document, one: Values | None, other: Values | None) -> bool:
    return bool(one and other and document.meaning(one[document.name]) == document.meaning(other[document.name]))


def _check_factor(worlds: Worlds, points: Sequence[Values], name: str, document: Document) -> None:
    first = {name: points[0][name]}
    others = [point for point in points if point[name] != first[name]]
    if others and all(
        _are_alike(document, *(_settled(worlds, treatment, one, document) for one in (point, {**point, **first})))
        for treatment in worlds.names
        for point in others
    ):
        raise InputError(f"{name} is varied, but each value gives the same {document.name}; {_WHY}")


def _check_setting(worlds: Worlds, points: Sequence[Values], title: str, name: str, document: Document) -> None:
    treatment, declared = worlds.treatments[title], worlds.scenario.model.parameters
    rest = {other: value for other, value in treatment.parameters.items() if other != name}
    without = replace(worlds, treatments={title: replace(treatment, parameters=rest)})
    for point in points:
        given, usual = (_settled(one, title, point, document) for one in (worlds, without))
        if not given or not usual or not _are_alike(document, given, usual):
            return
        # A control may well spell out the usual value.
        if value_of(declared, given, name) == value_of(declared, usual, name):
            return
    raise InputError(f"treatment {title}: {name} leaves the {document.name} the same; {_WHY}")


def check_numbers_take_effect(worlds: Worlds, points: Sequence[Values]) -> None:
    for name in points[0]:
        if document := _document_of(worlds, name):
            _check_factor(worlds, points, name, document)
    for title, treatment in worlds.treatments.items():
        for name in treatment.parameters:
            if document := _document_of(worlds, name):
                _check_setting(worlds, points, title, name, document)
