"""Array and its methods. Most of them pass over holes, such as those of `new Array(3)`."""

from collections.abc import Callable, Iterable, Iterator

from workbench.models.pair_rules.javascript.conversions import as_text, integer, joined_items, position, type_name
from workbench.models.pair_rules.javascript.iteration import each, is_iterable
from workbench.models.pair_rules.javascript.machine import Machine
from workbench.models.pair_rules.javascript.members import (
    array_length,
    call,
    checked_function,
    filled,
    get,
    length_of,
    put,
    resize,
    rewrite,
    slots,
)
from workbench.models.pair_rules.javascript.operators import binary, is_same_item, is_true
from workbench.models.pair_rules.javascript.registry import builtin
from workbench.models.pair_rules.javascript.values import ABSENT, JsObject, Value, is_array

_LONGEST_SORT = 63
"""Up to this length, Node.js sorts just as `_insertion_sorted` does."""


@builtin("Array", "new Array")
def _new_array(machine: Machine, *items: Value) -> JsObject:
    if len(items) == 1 and type_name(items[0]) == "number":
        return machine.array([ABSENT] * array_length(machine, items[0]))
    return machine.array(items)


@builtin("Array.of")
def _array_of(machine: Machine, *items: Value) -> JsObject:
    return machine.array(items)


@builtin("Array.isArray")
def _is_an_array(_: Machine, value: Value) -> bool:
    return is_array(value)


@builtin("Array.from")
def _array_from(machine: Machine, source: Value, function: Value, this: Value) -> JsObject:
    if is_iterable(source):
        items = each(machine, source)
    else:
        machine.check_length(length := max(0, integer(machine, get(machine, source, "length"))))
        items = (get(machine, source, index) for index in range(length))
    if function is None:
        return machine.array(items)
    checked_function(machine, function)
    return machine.array(call(machine, function, this, item, float(index)) for index, item in enumerate(items))


# Changing an array


@builtin("Array.prototype.push")
def _push(machine: Machine, array: JsObject, *items: Value) -> Value:
    return rewrite(machine, array, list(items), length_of(machine, array))["length"]


@builtin("Array.prototype.pop")
def _pop(machine: Machine, array: JsObject) -> Value:
    last = max(0, length_of(machine, array) - 1)
    item = get(machine, array, last)
    resize(machine, array, last)
    return item


@builtin("Array.prototype.shift")
def _shift(machine: Machine, array: JsObject) -> Value:
    items = slots(machine, array)
    rewrite(machine, array, items[1:])
    return filled(items[0]) if items else None


@builtin("Array.prototype.unshift")
def _unshift(machine: Machine, array: JsObject, *items: Value) -> Value:
    return rewrite(machine, array, [*items, *slots(machine, array)])["length"]


@builtin("Array.prototype.splice")
def _splice(machine: Machine, array: JsObject, *arguments: Value) -> JsObject:
    items = slots(machine, array)
    start = position(machine, arguments[0], len(items), 0) if arguments else len(items)
    end = start + max(0, integer(machine, arguments[1])) if len(arguments) > 1 else len(items)
    rewrite(machine, array, [*arguments[2:], *items[end:]], start)
    return machine.array(items[start:end])


@builtin("Array.prototype.reverse")
def _reverse(machine: Machine, array: JsObject) -> JsObject:
    return rewrite(machine, array, slots(machine, array)[::-1])


@builtin("Array.prototype.fill")
def _fill(machine: Machine, array: JsObject, value: Value, start: Value, end: Value) -> JsObject:
    machine.charge(length := length_of(machine, array))
    for index in range(position(machine, start, length, 0), position(machine, end, length, length)):
        put(machine, array, index, value)
    return array


def _insertion_sorted(items: list[Value], precedes: Callable[[Value, Value], bool]) -> list[Value]:
    """The order of the comparisons matters to a comparison that is random, as in a common way to shuffle."""
    if len(items) < 2:
        return items
    descends = precedes(items[1], items[0])
    run = 2
    while run < len(items) and precedes(items[run], items[run - 1]) == descends:
        run += 1
    done = items[:run][::-1] if descends else items[:run]
    for item in items[run:]:
        low, high = 0, len(done)
        while low < high:
            middle = (low + high) // 2
            if precedes(item, done[middle]):
                high = middle
            else:
                low = middle + 1
        done.insert(low, item)
    return done


def _sorted(machine: Machine, items: list[Value], compare: Value) -> list[Value]:
    """Undefined items come last, and holes after those."""
    present = [item for item in items if item is not None and item is not ABSENT]
    last = sorted((item for item in items if item is None or item is ABSENT), key=lambda item: item is ABSENT)
    if compare is None:
        return sorted(present, key=lambda item: as_text(machine, item)) + last
    checked_function(machine, compare)
    if len(present) > _LONGEST_SORT:
        machine.refuse(f"a rule can sort at most {_LONGEST_SORT} items by a function")

    def precedes(one: Value, other: Value) -> bool:
        return bool(binary(machine, "<", call(machine, compare, None, one, other), 0.0))

    return _insertion_sorted(present, precedes) + last


@builtin("Array.prototype.sort")
def _sort(machine: Machine, array: JsObject, compare: Value) -> JsObject:
    items = slots(machine, array)
    result = _sorted(machine, items, compare)
    if length_of(machine, array) != len(items):
        machine.refuse("an array's length cannot change while it is sorted")
    return rewrite(machine, array, result)


# Making another array


@builtin("Array.prototype.slice")
def _slice(machine: Machine, array: JsObject, start: Value, end: Value) -> JsObject:
    items = slots(machine, array)
    length = len(items)
    return machine.array(items[position(machine, start, length, 0) : position(machine, end, length, length)])


def _flattened(machine: Machine, items: Iterable[Value], depth: int) -> Iterator[Value]:
    for item in items:
        if depth > 0 and is_array(item):
            yield from _flattened(machine, slots(machine, item), depth - 1)
        else:
            yield item


@builtin("Array.prototype.concat")
def _concat(machine: Machine, *parts: Value) -> JsObject:
    return machine.array(_flattened(machine, parts, 1))


@builtin("Array.prototype.flat")
def _flat(machine: Machine, array: JsObject, depth: Value) -> JsObject:
    items = _flattened(machine, slots(machine, array), 1 if depth is None else integer(machine, depth))
    return machine.array(item for item in items if item is not ABSENT)


@builtin("Array.prototype.toSorted")
def _to_sorted(machine: Machine, array: JsObject, compare: Value) -> JsObject:
    return machine.array(_sorted(machine, list(each(machine, array)), compare))


@builtin("Array.prototype.toReversed")
def _to_reversed(machine: Machine, array: JsObject) -> JsObject:
    return machine.array(list(each(machine, array))[::-1])


@builtin("Array.prototype.with")
def _with(machine: Machine, array: JsObject, index: Value, value: Value) -> JsObject:
    items, place = list(each(machine, array)), integer(machine, index)
    if not -len(items) <= place < len(items):
        machine.refuse(f"the array has no item {place}")
    items[place] = value
    return machine.array(items)


# Looking into an array


@builtin("Array.prototype.at", "String.prototype.at")
def _at(machine: Machine, sequence: Value, index: Value) -> Value:
    length, place = int(get(machine, sequence, "length")), integer(machine, index)
    return get(machine, sequence, place % length) if -length <= place < length else None


@builtin("Array.prototype.join")
def _join(machine: Machine, array: JsObject, separator: Value) -> str:
    return joined_items(machine, array, "," if separator is None else as_text(machine, separator))


@builtin("Array.prototype.toString")
def _to_string(machine: Machine, array: JsObject) -> str:
    return joined_items(machine, array, ",")


@builtin("Array.prototype.includes")
def _includes(machine: Machine, array: JsObject, wanted: Value, start: Value) -> bool:
    items = slots(machine, array)
    return any(is_same_item(machine, filled(item), wanted) for item in items[position(machine, start, len(items), 0) :])


def _first_equal(machine: Machine, items: list[Value], indices: range, wanted: Value) -> float:
    present = (index for index in indices if items[index] is not ABSENT)
    return float(next((index for index in present if binary(machine, "===", items[index], wanted)), -1))


@builtin("Array.prototype.indexOf")
def _index_of(machine: Machine, array: JsObject, wanted: Value, start: Value) -> float:
    items = slots(machine, array)
    return _first_equal(machine, items, range(position(machine, start, len(items), 0), len(items)), wanted)


@builtin("Array.prototype.lastIndexOf")
def _last_index_of(machine: Machine, array: JsObject, wanted: Value, *start: Value) -> float:
    items = slots(machine, array)
    last = integer(machine, start[0]) if start else -1
    last = len(items) + last if last < 0 else min(last, len(items) - 1)
    return _first_equal(machine, items, range(last, -1, -1), wanted)


# Calling a function for each item


def _visits(
    machine: Machine, array: JsObject, function: Value, this: Value, *, holes: bool = False, backward: bool = False
) -> Iterator[tuple[int, Value, Value]]:
    """Each index, its item as it is by then, and what the function returns for it."""
    run = checked_function(machine, function).call
    machine.charge(length := length_of(machine, array))
    for index in reversed(range(length)) if backward else range(length):
        item = machine.read(array, index)
        if holes or item is not ABSENT:
            yield index, filled(item), run(this, [filled(item), float(index), array])


@builtin("Array.prototype.forEach")
def _for_each(machine: Machine, array: JsObject, function: Value, this: Value) -> None:
    for _ in _visits(machine, array, function, this):
        pass


@builtin("Array.prototype.map")
def _map(machine: Machine, array: JsObject, function: Value, this: Value) -> JsObject:
    results = [ABSENT] * length_of(machine, array)
    for index, _, result in _visits(machine, array, function, this):
        results[index] = result
    return machine.array(results)


@builtin("Array.prototype.flatMap")
def _flat_map(machine: Machine, array: JsObject, function: Value, this: Value) -> JsObject:
    results = (result for *_, result in _visits(machine, array, function, this))
    return machine.array(item for item in _flattened(machine, results, 1) if item is not ABSENT)


@builtin("Array.prototype.filter")
def _filter(machine: Machine, array: JsObject, test: Value, this: Value) -> JsObject:
    return machine.array(item for _, item, result in _visits(machine, array, test, this) if is_true(machine, result))


@builtin("Array.prototype.some")
def _some(machine: Machine, array: JsObject, test: Value, this: Value) -> bool:
    return any(is_true(machine, result) for *_, result in _visits(machine, array, test, this))


@builtin("Array.prototype.every")
def _every(machine: Machine, array: JsObject, test: Value, this: Value) -> bool:
    return all(is_true(machine, result) for *_, result in _visits(machine, array, test, this))


def _declare_search(name: str, *, backward: bool) -> None:
    def search(machine: Machine, array: JsObject, test: Value, this: Value) -> tuple[float, Value]:
        visits = _visits(machine, array, test, this, holes=True, backward=backward)
        return next(((float(index), item) for index, item, result in visits if is_true(machine, result)), (-1.0, None))

    builtin(f"Array.prototype.{name}Index")(lambda machine, array, test, this: search(machine, array, test, this)[0])
    builtin(f"Array.prototype.{name}")(lambda machine, array, test, this: search(machine, array, test, this)[1])


_declare_search("find", backward=False)
_declare_search("findLast", backward=True)


def _reduced(machine: Machine, array: JsObject, function: Value, indices: range, start: tuple[Value, ...]) -> Value:
    checked_function(machine, function)
    machine.charge(len(indices))
    total = start[0] if start else ABSENT
    for index in indices:
        if (item := machine.read(array, index)) is not ABSENT:
            total = item if total is ABSENT else call(machine, function, None, total, item, float(index), array)
    if total is ABSENT:
        machine.refuse("an empty array can be reduced only with a value to start from")
    return total


@builtin("Array.prototype.reduce")
def _reduce(machine: Machine, array: JsObject, function: Value, *start: Value) -> Value:
    return _reduced(machine, array, function, range(length_of(machine, array)), start)


@builtin("Array.prototype.reduceRight")
def _reduce_right(machine: Machine, array: JsObject, function: Value, *start: Value) -> Value:
    return _reduced(machine, array, function, range(length_of(machine, array))[::-1], start)
