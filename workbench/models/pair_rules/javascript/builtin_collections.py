"""Map, Set and iterators. A Map or a Set is an array of keys and an array of values, with a hole for each deletion."""

from typing import get_args

from workbench.models.pair_rules.javascript.conversions import known
from workbench.models.pair_rules.javascript.iteration import Yields, each, new_iterator, take_next
from workbench.models.pair_rules.javascript.machine import Machine
from workbench.models.pair_rules.javascript.members import (
    call,
    checked_function,
    filled,
    get,
    length_of,
    new_object,
    rewrite,
    slots,
)
from workbench.models.pair_rules.javascript.operators import is_same_item
from workbench.models.pair_rules.javascript.registry import builtin
from workbench.models.pair_rules.javascript.values import ABSENT, Hidden, JsObject, Kind, Value, is_nullish


def _empty(machine: Machine, kind: Kind) -> JsObject:
    made = machine.empty_object(kind)
    made.update({Hidden.KEYS: machine.array([]), Hidden.VALUES: machine.array([])})
    return made


def _as_stored(machine: Machine, key: Value) -> Value:
    key = known(machine, key)
    return key + 0.0 if isinstance(key, float) else key  # which turns -0 into 0


def _place_of(machine: Machine, collection: JsObject, key: Value) -> int | None:
    key = _as_stored(machine, key)
    for place, other in enumerate(slots(machine, collection[Hidden.KEYS])):
        if type(other) is type(key) and other is not ABSENT and is_same_item(machine, other, key):
            return place
    return None


@builtin("new Map")
def _new_map(machine: Machine, entries: Value) -> JsObject:
    made = _empty(machine, "Map")
    for entry in () if is_nullish(entries) else each(machine, entries):
        _set(machine, made, *key_and_value(machine, entry))
    return made


def key_and_value(machine: Machine, entry: Value) -> tuple[Value, Value]:
    if not isinstance(entry, JsObject):
        machine.refuse("each entry must be an array of a key and a value")
    return get(machine, entry, 0), get(machine, entry, 1)


@builtin("new Set")
def _new_set(machine: Machine, items: Value) -> JsObject:
    made = _empty(machine, "Set")
    for item in () if is_nullish(items) else each(machine, items):
        _add(machine, made, item)
    return made


@builtin("Map.prototype.set")
def _set(machine: Machine, collection: JsObject, key: Value, value: Value) -> JsObject:
    keys, values = collection[Hidden.KEYS], collection[Hidden.VALUES]
    if (place := _place_of(machine, collection, key)) is None:
        end = length_of(machine, keys)
        rewrite(machine, keys, [_as_stored(machine, key)], end)
        rewrite(machine, values, [value], end)
    else:
        machine.write(values, place, value)
    return collection


@builtin("Set.prototype.add")
def _add(machine: Machine, collection: JsObject, item: Value) -> JsObject:
    return _set(machine, collection, item, _as_stored(machine, item))


@builtin("Map.prototype.get")
def _get(machine: Machine, collection: JsObject, key: Value) -> Value:
    place = _place_of(machine, collection, key)
    return None if place is None else machine.read(collection[Hidden.VALUES], place)


@builtin("Map.prototype.has", "Set.prototype.has")
def _has(machine: Machine, collection: JsObject, key: Value) -> bool:
    return _place_of(machine, collection, key) is not None


def _remove(machine: Machine, collection: JsObject, place: int) -> None:
    machine.write(collection[Hidden.KEYS], place, ABSENT)
    machine.write(collection[Hidden.VALUES], place, ABSENT)


@builtin("Map.prototype.delete", "Set.prototype.delete")
def _delete(machine: Machine, collection: JsObject, key: Value) -> bool:
    if (place := _place_of(machine, collection, key)) is not None:
        _remove(machine, collection, place)
    return place is not None


@builtin("Map.prototype.clear", "Set.prototype.clear")
def _clear(machine: Machine, collection: JsObject) -> None:
    machine.charge(length := length_of(machine, collection[Hidden.KEYS]))
    for place in range(length):
        _remove(machine, collection, place)


@builtin("Map.prototype.forEach", "Set.prototype.forEach")
def _for_each(machine: Machine, collection: JsObject, function: Value, this: Value) -> None:
    checked_function(machine, function)
    for entry in each(machine, new_iterator(machine, collection, "entries")):
        call(machine, function, this, entry[1], entry[0], collection)


def _declare_iterator(yields: Yields) -> None:
    @builtin(*(f"{owner}.prototype.{yields}" for owner in ("Array", "Map", "Set")))
    def iterator(machine: Machine, source: JsObject) -> JsObject:
        return new_iterator(machine, source, yields)


for _yields in get_args(Yields):
    _declare_iterator(_yields)


@builtin("Iterator.prototype.next")
def _next(machine: Machine, iterator: JsObject) -> JsObject:
    item = take_next(machine, iterator)
    return new_object(machine, [("value", filled(item)), ("done", item is ABSENT)])
