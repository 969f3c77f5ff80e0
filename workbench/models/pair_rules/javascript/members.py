"""Reading, setting, deleting and listing the members of objects and arrays, and calling them."""

from collections.abc import Iterable, Iterator

from workbench.models.pair_rules.javascript.conversions import as_text, known_number, type_name
from workbench.models.pair_rules.javascript.machine import LONGEST_ARRAY, Machine
from workbench.models.pair_rules.javascript.values import ABSENT, Function, Hidden, JsObject, Value, is_nullish

Key = int | str


def ancestors(obj: JsObject | None) -> Iterator[JsObject]:
    """The object itself, then its prototypes."""
    while obj is not None:
        yield obj
        obj = obj.outer


def get(machine: Machine, owner: Value, key: Key) -> Value:
    obj: JsObject | None = owner
    if not isinstance(owner, JsObject):
        if is_nullish(owner):
            machine.refuse(f"an array or an object is needed here, not {as_text(machine, owner)}")
        if isinstance(owner, str) and key == "length":
            return float(len(owner))
        if isinstance(owner, str) and isinstance(key, int):
            return owner[key] if key < len(owner) else None
        obj = machine.prototypes[type_name(owner).capitalize()]
    elif key == "size" and owner.kind in ("Map", "Set"):
        return float(sum(item is not ABSENT for item in slots(machine, owner[Hidden.KEYS])))
    while obj is not None:
        if (value := machine.read(obj, key)) is not ABSENT:
            return value
        obj = obj.outer
    machine.on_missing_member(owner, key)
    return None


def has_member(machine: Machine, obj: JsObject, key: Key) -> bool:
    return any(machine.has(one, key) for one in ancestors(obj))


def _check_changeable(machine: Machine, obj: Value, key: Key) -> None:
    """JavaScript would throw an error in these cases, or quietly do nothing."""
    if not isinstance(obj, JsObject):
        machine.refuse(f"an array or an object is needed here, not a value of the type {type_name(obj)}")
    if machine.has(obj, Hidden.FROZEN):
        machine.refuse("a frozen array or object cannot be changed")
    if key in obj.constants:
        machine.refuse(f"{key} is a constant")


def _check_new_member(machine: Machine, obj: JsObject, key: Key) -> None:
    if obj.kind == "prototype" and isinstance(key, int):
        machine.refuse("a rule cannot give items to a built-in prototype")
    for inherited in ancestors(obj.outer):
        is_built_in = key in inherited.constants and obj.kind != "Object"
        if is_built_in or (machine.has(inherited, Hidden.FROZEN) and key in inherited):
            machine.refuse(f"a rule cannot replace {key}")


def define(machine: Machine, obj: JsObject, key: Key, value: Value) -> None:
    """Sets an own, enumerable member, with no questions asked."""
    if key not in obj:
        if len(obj) > 2 * LONGEST_ARRAY:
            machine.refuse("this object has too many members")
        if isinstance(key, str):
            machine.charge(len(obj) // 16)
            machine.write(obj, Hidden.ORDER, (*obj.get(Hidden.ORDER, ()), key))
    machine.write(obj, key, value)


def put(machine: Machine, obj: Value, key: Key, value: Value) -> None:
    """Does `obj[key] = value`."""
    _check_changeable(machine, obj, key)
    if obj.kind == "Array" and key == "length":
        resize(machine, obj, array_length(machine, value))
    elif obj.kind == "Array" and isinstance(key, int):
        if key >= obj["length"]:
            machine.check_length(key + 1)
            machine.write(obj, "length", key + 1.0, at_least=True)
        machine.write(obj, key, value)
    else:
        if key not in obj:
            _check_new_member(machine, obj, key)
        define(machine, obj, key, value)


def delete(machine: Machine, obj: Value, key: Key) -> None:
    _check_changeable(machine, obj, key)
    if (obj.kind == "Array" and key == "length") or (obj.kind == "Function" and key not in own_keys(machine, obj)):
        machine.refuse(f"{key} cannot be deleted")
    if key in (order := obj.get(Hidden.ORDER, ())):
        machine.write(obj, Hidden.ORDER, tuple(other for other in order if other != key))
    machine.write(obj, key, ABSENT)


def own_keys(machine: Machine, owner: Value) -> list[Key]:
    """The enumerable ones: whole numbers in rising order, then the others as they were added."""
    if isinstance(owner, str):
        return list(range(len(owner)))
    if is_nullish(owner):
        machine.refuse(f"an array or an object is needed here, not {as_text(machine, owner)}")
    if not isinstance(owner, JsObject):
        return []
    machine.charge(len(owner))
    machine.has(owner, Hidden.SHAPE)
    return [*sorted(key for key in owner if isinstance(key, int)), *owner.get(Hidden.ORDER, ())]


def own_members(machine: Machine, owner: Value) -> list[tuple[Key, Value]]:
    return [(key, get(machine, owner, key)) for key in own_keys(machine, owner)]


def new_object(machine: Machine, members: Iterable[tuple[Key, Value]]) -> JsObject:
    made = machine.empty_object()
    made.update(members)
    machine.charge(len(made))
    made[Hidden.ORDER] = tuple(key for key in made if isinstance(key, str))
    return made


def call(machine: Machine, function: Value, this: Value, *arguments: Value) -> Value:
    machine.charge(1)
    return checked_function(machine, function).call(this, list(arguments))


def checked_function(machine: Machine, function: Value) -> Function:
    if not isinstance(function, Function):
        machine.refuse(f"a function is needed here, not a value of the type {type_name(function)}")
    return function


# Arrays


def array_length(machine: Machine, value: Value) -> int:
    length = known_number(machine, value)
    if not (length >= 0 and length.is_integer()):
        machine.refuse(f"an array's length must be a whole number, not {as_text(machine, length)}")
    machine.check_length(length)
    return int(length)


def length_of(machine: Machine, array: JsObject) -> int:
    return int(machine.read(array, "length"))


def slots(machine: Machine, array: JsObject) -> list[Value]:
    """Its items, with ABSENT for each hole."""
    machine.charge(length := length_of(machine, array))
    return [machine.read(array, index) for index in range(length)]


def filled(item: Value) -> Value:
    return None if item is ABSENT else item


def resize(machine: Machine, array: JsObject, length: int) -> None:
    _check_changeable(machine, array, "length")
    machine.check_length(length)
    machine.charge(max(0, int(array["length"]) - length))
    for index in range(length, int(array["length"])):
        machine.write(array, index, ABSENT)
    machine.write(array, "length", float(length))


def rewrite(machine: Machine, array: JsObject, items: list[Value], start: int = 0) -> JsObject:
    """Replaces the items from `start` on."""
    resize(machine, array, start + len(items))
    machine.charge(len(items))
    for index, item in enumerate(items, start):
        machine.write(array, index, item)
    return array
