"""Iterators over arrays, strings, Maps and Sets. As in JavaScript, they see what changes while they run."""

from collections.abc import Iterator
from typing import Literal

from workbench.models.pair_rules.javascript.conversions import type_name
from workbench.models.pair_rules.javascript.machine import Machine
from workbench.models.pair_rules.javascript.members import filled, length_of
from workbench.models.pair_rules.javascript.values import ABSENT, Hidden, JsObject, Value, characters, code_units

Yields = Literal["keys", "values", "entries"]


def is_iterable(value: Value) -> bool:
    return isinstance(value, str) or (isinstance(value, JsObject) and value.kind in ("Array", "Map", "Set", "Iterator"))


def new_iterator(machine: Machine, source: JsObject, yields: Yields) -> JsObject:
    made = machine.empty_object("Iterator")
    made.update({Hidden.SOURCE: source, Hidden.YIELDS: yields, Hidden.POSITION: 0})
    return made


def iterator_of(machine: Machine, value: Value) -> JsObject:
    if not is_iterable(value):
        machine.refuse(f"an array is needed here, not a value of the type {type_name(value)}")
    source: JsObject = machine.array(map(code_units, characters(value))) if isinstance(value, str) else value
    if source.kind == "Iterator":
        return source
    return new_iterator(machine, source, "entries" if source.kind == "Map" else "values")


def take_next(machine: Machine, iterator: JsObject) -> Value:
    """ABSENT at the end, and from then on."""
    source, yields = iterator[Hidden.SOURCE], iterator[Hidden.YIELDS]
    is_an_array = source.kind == "Array"
    values = source if is_an_array else source[Hidden.VALUES]
    while (index := machine.read(iterator, Hidden.POSITION)) is not None and index < length_of(machine, values):
        machine.charge(1)
        machine.write(iterator, Hidden.POSITION, index + 1)
        key = float(index) if is_an_array else machine.read(source[Hidden.KEYS], index)
        if key is ABSENT:  # the entry was deleted
            continue
        if yields == "keys":
            return key
        value = filled(machine.read(values, index))
        return value if yields == "values" else machine.array([key, value])
    machine.write(iterator, Hidden.POSITION, None)
    return ABSENT


def each(machine: Machine, iterable: Value) -> Iterator[Value]:
    iterator = iterator_of(machine, iterable)
    while (item := take_next(machine, iterator)) is not ABSENT:
        yield item
