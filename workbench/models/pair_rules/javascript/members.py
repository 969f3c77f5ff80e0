"""Reading, setting, deleting and listing the members of objects and arrays, and calling them."""

from collections.abc import Iterable, Iterator

from workbench.models.pair_rules.javascript.conversions import as_text, known_number, type_name
from workbench.models.pair_rules.javascript.machine import LONGEST_ARRAY, Machine
from workbench.models.pair_rules.javascript.values import ABSENT, Box, Function, Hidden, Value, is_nullish

Key = int | str


def ancestors(box: Box | None) -> Iterator[Box]:
    """The box itself, then its prototypes."""
    while box is not None:
        yield box
        box = box.outer


def get(machine: Machine, owner: Value, key: Key) -> Value:
    box: Box | None = owner
    if not isinstance(owner, Box):
        if is_nullish(owner):
            machine.refuse(f"an array or an object is needed here, not {as_text(machine, owner)}")
        if isinstance(owner, str) and key == "length":
            return float(len(owner))
        if isinstance(owner, str) and isinstance(key, int):
            return owner[key] if key < len(owner) else None
        box = machine.prototypes[type_name(owner).capitalize()]
    elif key == "size" and owner.kind in ("Map", "Set"):
        return float(sum(item is not ABSENT for item in slots(machine, owner[Hidden.KEYS])))
    while box is not None:
        if (value := machine.read(box, key)) is not ABSENT:
            return value
        box = box.outer
    return None


def has_member(machine: Machine, box: Box, key: Key) -> bool:
    return any(machine.has(one, key) for one in ancestors(box))


def _check_changeable(machine: Machine, box: Value, key: Key) -> None:
    """JavaScript would throw an error in these cases, or quietly do nothing."""
    if not isinstance(box, Box):
        machine.refuse(f"an array or an object is needed here, not a value of the type {type_name(box)}")
    if machine.has(box, Hidden.FROZEN):
        machine.refuse("a frozen array or object cannot be changed")
    if key in box.constants:
        machine.refuse(f"{key} is a constant")


def _check_new_member(machine: Machine, box: Box, key: Key) -> None:
    if box.kind == "prototype" and isinstance(key, int):
        machine.refuse("a rule cannot give items to a built-in prototype")
    for inherited in ancestors(box.outer):
        is_built_in = key in inherited.constants and box.kind != "Object"
        if is_built_in or (machine.has(inherited, Hidden.FROZEN) and key in inherited):
            machine.refuse(f"a rule cannot replace {key}")


def define(machine: Machine, box: Box, key: Key, value: Value) -> None:
    """Sets an own, enumerable member, with no questions asked."""
    if key not in box:
        if len(box) > 2 * LONGEST_ARRAY:
            machine.refuse("this object has too many members")
        if isinstance(key, str):
            machine.charge(len(box) // 16)
            machine.write(box, Hidden.ORDER, (*box.get(Hidden.ORDER, ()), key))
    machine.write(box, key, value)


def put(machine: Machine, box: Value, key: Key, value: Value) -> None:
    """Does `box[key] = value`."""
    _check_changeable(machine, box, key)
    if box.kind == "Array" and key == "length":
        resize(machine, box, array_length(machine, value))
    elif box.kind == "Array" and isinstance(key, int):
        if key >= box["length"]:
            machine.check_length(key + 1)
            machine.write(box, "length", key + 1.0, at_least=True)
        machine.write(box, key, value)
    else:
        if key not in box:
            _check_new_member(machine, box, key)
        define(machine, box, key, value)


def delete(machine: Machine, box: Value, key: Key) -> None:
    _check_changeable(machine, box, key)
    if (box.kind == "Array" and key == "length") or (box.kind == "Function" and key not in own_keys(machine, box)):
        machine.refuse(f"{key} cannot be deleted")
    if key in (order := box.get(Hidden.ORDER, ())):
        machine.write(box, Hidden.ORDER, tuple(other for other in order if other != key))
    machine.write(box, key, ABSENT)


def own_keys(machine: Machine, owner: Value) -> list[Key]:
    """The enumerable ones: whole numbers in rising order, then the others as they were added."""
    if isinstance(owner, str):
        return list(range(len(owner)))
    if is_nullish(owner):
        machine.refuse(f"an array or an object is needed here, not {as_text(machine, owner)}")
    if not isinstance(owner, Box):
        return []
    machine.charge(len(owner))
    machine.has(owner, Hidden.SHAPE)
    return [*sorted(key for key in owner if isinstance(key, int)), *owner.get(Hidden.ORDER, ())]


def own_members(machine: Machine, owner: Value) -> list[tuple[Key, Value]]:
    return [(key, get(machine, owner, key)) for key in own_keys(machine, owner)]


def new_object(machine: Machine, members: Iterable[tuple[Key, Value]]) -> Box:
    made = machine.box()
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


def length_of(machine: Machine, array: Box) -> int:
    return int(machine.read(array, "length"))


def slots(machine: Machine, array: Box) -> list[Value]:
    """Its items, with ABSENT for each hole."""
    machine.charge(length := length_of(machine, array))
    return [machine.read(array, index) for index in range(length)]


def filled(item: Value) -> Value:
    return None if item is ABSENT else item


def resize(machine: Machine, array: Box, length: int) -> None:
    _check_changeable(machine, array, "length")
    machine.check_length(length)
    machine.charge(max(0, int(array["length"]) - length))
    for index in range(length, int(array["length"])):
        machine.write(array, index, ABSENT)
    machine.write(array, "length", float(length))


def rewrite(machine: Machine, array: Box, items: list[Value], start: int = 0) -> Box:
    """Replaces the items from `start` on."""
    resize(machine, array, start + len(items))
    machine.charge(len(items))
    for index, item in enumerate(items, start):
        machine.write(array, index, item)
    return array
