"""Object, the methods of functions, JSON and the console."""

import json
import math
from typing import Any, NoReturn

from workbench.models.pair_rules.javascript.builtin_collections import key_and_value
from workbench.models.pair_rules.javascript.conversions import as_key, as_text, known, short_enough, type_name
from workbench.models.pair_rules.javascript.iteration import each
from workbench.models.pair_rules.javascript.machine import Machine
from workbench.models.pair_rules.javascript.members import (
    call,
    checked_function,
    filled,
    has_member,
    new_object,
    own_keys,
    own_members,
    put,
    slots,
)
from workbench.models.pair_rules.javascript.registry import builtin
from workbench.models.pair_rules.javascript.values import (
    NULL,
    Function,
    Hidden,
    JsObject,
    Value,
    characters,
    code_units,
    is_array,
    is_nullish,
)


@builtin("Object.keys")
def _keys(machine: Machine, owner: Value) -> JsObject:
    return machine.array(map(str, own_keys(machine, owner)))


@builtin("Object.values")
def _values(machine: Machine, owner: Value) -> JsObject:
    return machine.array(value for _, value in own_members(machine, owner))


@builtin("Object.entries")
def _entries(machine: Machine, owner: Value) -> JsObject:
    return machine.array(machine.array([str(key), value]) for key, value in own_members(machine, owner))


@builtin("Object.fromEntries")
def _from_entries(machine: Machine, entries: Value) -> JsObject:
    pairs = (key_and_value(machine, entry) for entry in each(machine, entries))
    return new_object(machine, [(as_key(machine, key), value) for key, value in pairs])


def _checked_object(machine: Machine, value: Value) -> JsObject:
    if not isinstance(value, JsObject):
        machine.refuse(f"an array or an object is needed here, not a value of the type {type_name(value)}")
    return value


@builtin("Object.assign")
def _assign(machine: Machine, target: Value, *sources: Value) -> JsObject:
    obj = _checked_object(machine, target)
    for source in sources:
        for key, value in () if is_nullish(source) else own_members(machine, source):
            put(machine, obj, key, value)
    return obj


@builtin("Object.freeze")
def _freeze(machine: Machine, value: Value) -> Value:
    if isinstance(value, JsObject):
        machine.write(value, Hidden.FROZEN, True)
    return value


@builtin("Object.create")
def _create(machine: Machine, prototype: Value, descriptors: Value) -> JsObject:
    is_plain = isinstance(prototype, JsObject) and prototype.kind == "Object" and not prototype.constants
    if descriptors is not None or not (is_plain or prototype is NULL):
        machine.refuse("Object.create can be given only null or a plain object")
    made = machine.empty_object()
    made.outer = prototype if is_plain else None
    return made


@builtin("Object.hasOwn", "Object.prototype.hasOwnProperty")
def _has_own(machine: Machine, owner: Value, key: Value) -> bool:
    obj = _checked_object(machine, owner)
    if isinstance(obj, Function):
        machine.refuse("a rule cannot ask which members a function owns")
    return machine.has(obj, as_key(machine, key))


@builtin("new Object")
def _new_object(machine: Machine, value: Value) -> JsObject:
    return new_object(machine, []) if is_nullish(value) else _checked_object(machine, value)


@builtin("Function.prototype.call")
def _call(machine: Machine, function: Value, this: Value, *arguments: Value) -> Value:
    return call(machine, function, this, *arguments)


@builtin("Function.prototype.apply")
def _apply(machine: Machine, function: Value, this: Value, arguments: Value) -> Value:
    if not (is_nullish(arguments) or is_array(arguments)):
        machine.refuse("apply needs an array of arguments")
    return call(machine, function, this, *(() if is_nullish(arguments) else each(machine, arguments)))


@builtin("Function.prototype.bind")
def _bind(machine: Machine, function: Value, this: Value, *first: Value) -> Value:
    bound = machine.function(lambda _, rest: call(machine, function, this, *first, *rest), function, this, *first)
    bound.parameters = checked_function(machine, function).parameters[len(first) :]
    return bound


@builtin(*(f"console.{name}" for name in ("log", "info", "debug", "warn", "error", "table", "assert")))
def _say_nothing(_: Machine) -> None:
    return None


def _has_no_json(value: Value) -> bool:
    return value is None or isinstance(value, Function)


def _as_json(machine: Machine, value: Value) -> str:
    value = known(machine, value)
    if isinstance(value, str):
        quoted = json.dumps(characters(value), ensure_ascii=False)
        return code_units(quoted.encode(errors="backslashreplace").decode())
    if _has_no_json(value) or (isinstance(value, float) and not math.isfinite(value)):
        return "null"
    if not isinstance(value, JsObject):
        return as_text(machine, value)
    if has_member(machine, value, "toJSON") or value.kind == "prototype":
        machine.refuse("JSON.stringify can be given only plain values")
    if is_array(value):
        text = "[" + ",".join(_as_json(machine, filled(item)) for item in slots(machine, value)) + "]"
    else:
        members = [(str(key), item) for key, item in own_members(machine, value) if not _has_no_json(item)]
        text = "{" + ",".join(f"{_as_json(machine, key)}:{_as_json(machine, item)}" for key, item in members) + "}"
    short_enough(machine, len(text))
    return text


@builtin("JSON.stringify")
def _stringify(machine: Machine, value: Value, replacer: Value, indent: Value) -> Value:
    if not (is_nullish(replacer) and is_nullish(indent)):
        machine.refuse("a rule can give JSON.stringify only one argument")
    return None if _has_no_json(value) else _as_json(machine, value)


def _from_json(machine: Machine, data: Any) -> Value:
    if isinstance(data, list):
        return machine.array([_from_json(machine, item) for item in data])
    if isinstance(data, dict):
        members = [(as_key(machine, code_units(key)), _from_json(machine, item)) for key, item in data.items()]
        return new_object(machine, members)
    if isinstance(data, str):
        return code_units(data)
    return NULL if data is None else data


@builtin("JSON.parse")
def _parse(machine: Machine, text: Value, reviver: Value) -> Value:
    def refuse(_: str) -> NoReturn:
        machine.refuse("this text is not JSON")

    if reviver is not None:
        machine.refuse("a rule can give JSON.parse only one argument")
    machine.charge(len(source := as_text(machine, text)))
    try:
        return _from_json(machine, json.loads(source, parse_int=float, parse_constant=refuse))
    except json.JSONDecodeError:
        refuse(source)


@builtin("structuredClone")
def _clone(machine: Machine, *arguments: Value) -> Value:
    copies: dict[int, JsObject] = {}

    def copied(value: Value) -> Value:
        if not isinstance(value, JsObject):
            return value
        if value.kind not in ("Array", "Object"):
            machine.refuse("structuredClone can be given only arrays, plain objects and plain values")
        if value.serial not in copies:
            copies[value.serial] = machine.array(slots(machine, value)) if is_array(value) else machine.empty_object()
            for key, item in own_members(machine, value):
                put(machine, copies[value.serial], key, copied(item))
        return copies[value.serial]

    if len(arguments) != 1:
        machine.refuse("structuredClone takes one argument")
    return copied(arguments[0])
