"""Compiles what reads and sets variables and members, and the patterns that take arrays and objects apart."""

from collections.abc import Callable
from functools import partial

from tree_sitter import Node

from workbench.models.pair_rules.javascript.compiling import Code, Compiling
from workbench.models.pair_rules.javascript.conversions import as_key, numeric
from workbench.models.pair_rules.javascript.declarations import NAMES
from workbench.models.pair_rules.javascript.forms import not_implemented
from workbench.models.pair_rules.javascript.iteration import each, iterator_of, take_next
from workbench.models.pair_rules.javascript.members import Key, filled, get, new_object, own_members, put
from workbench.models.pair_rules.javascript.operators import SHORT_CIRCUITS, binary, needs_right_side
from workbench.models.pair_rules.javascript.syntax import line_of, part, parts, text_of, unwrapped
from workbench.models.pair_rules.javascript.values import ABSENT, JsObject, Unusable, Value, is_nullish

MEMBERS = ("member_expression", "subscript_expression")

Setter = Callable[[Value], None]
Place = Callable[[JsObject], tuple[Code, Setter]]
"""Works out which variable or member is meant, and gives what reads it and what sets it."""
Target = Callable[[JsObject], Setter]
"""JavaScript works out where a value will go before it works out the value."""


def with_holes(node: Node) -> list[Node | None]:
    """The items of an array or of an array's pattern, with None where nothing stands between commas."""
    items: list[Node | None] = [None]
    for child in node.children[1:-1]:
        if child.type == ",":
            items.append(None)
        elif not child.is_extra:
            items[-1] = child
    return items if items[-1] else items[:-1]


def holder_of(scope: JsObject, name: str) -> JsObject:
    """The scope that has the variable, or else the global one."""
    while name not in scope and scope.outer is not None:
        scope = scope.outer
    return scope


class Assignments(Compiling):
    def _on_identifier(self, node: Node) -> Code:
        name, machine, line = text_of(node), self.machine, line_of(node)

        def look_up(scope: JsObject) -> Value:
            while name not in scope:
                if scope.outer is None:
                    machine.refuse(f"{name} is not defined", line)
                scope = scope.outer
            return machine.read(scope, name)

        return look_up

    _on_undefined = _on_this = _on_identifier

    def key(self, node: Node) -> Callable[[JsObject], Key]:
        """Of a member that is written as a name, a string, a number or an expression."""
        machine = self.machine
        if "property_identifier" in node.type:
            name = text_of(node)
            return self.unsupported(node) if name == "__proto__" else lambda _: name
        code = self.compile(parts(node)[0] if node.type == "computed_property_name" else node)
        return lambda scope: as_key(machine, code(scope))

    def _variable(self, node: Node) -> Place:
        name, machine, strict, read = text_of(node), self.machine, self.strict, self._on_identifier(node)

        def assign(scope: JsObject, value: Value) -> None:
            holder = holder_of(scope, name)
            old = holder.get(name, ABSENT)
            if old is ABSENT and strict:
                machine.refuse(f'{name} must be declared, as this file has "use strict", an export or a class')
            if type(old) is Unusable and not old.may_be_set:
                machine.refuse(old.problem)
            if name in holder.constants:
                machine.refuse(f"{name} is a constant")
            machine.write(holder, name, value)

        return lambda scope: (read, partial(assign, scope))

    def _member(self, node: Node) -> Place:
        machine, owner_of = self.machine, self.compile(part(node, "object"))
        index = node.child_by_field_name("index")
        key_of = self.compile(index) if index else self.key(part(node, "property"))

        def place(scope: JsObject) -> tuple[Code, Setter]:
            owner, given = owner_of(scope), key_of(scope)
            key = as_key(machine, given)

            def assign(value: Value) -> None:
                if isinstance(given, JsObject) and as_key(machine, given) != key:
                    machine.refuse("this changes the array that it uses as a key")
                put(machine, owner, key, value)

            return lambda _: get(machine, owner, key), assign

        return place

    def _place(self, node: Node) -> Place:
        node = unwrapped(node)
        if node.type in NAMES:
            return self._variable(node)
        return self._member(node) if node.type in MEMBERS and not not_implemented(node) else self.unsupported(node)

    def target(self, node: Node, *, declares: bool) -> Target:
        """With `declares`, its names get their first values in the scope that is given."""
        machine = self.machine
        if node.type in ("assignment_pattern", "object_assignment_pattern"):
            return self._with_default(node, declares)
        if node.type == "array_pattern":
            return self._array_pattern(node, declares)
        if node.type == "object_pattern":
            return self._object_pattern(node, declares)
        if not declares:
            place = self._place(node)
            return lambda scope: place(scope)[1]
        name = text_of(node)
        return (lambda scope: partial(machine.write, scope, name)) if node.type in NAMES else self.unsupported(node)

    def _with_default(self, node: Node, declares: bool) -> Target:
        target, default = self.target(part(node, "left"), declares=declares), self.compile(part(node, "right"))

        def prepare(scope: JsObject) -> Setter:
            store = target(scope)
            return lambda value: store(default(scope) if value is None else value)

        return prepare

    def item_targets(self, items: list[Node], *, declares: bool) -> tuple[list[Target], Target | None]:
        """A target for each item of a pattern or each parameter, and one for the rest if it ends with `...`."""
        if items and items[-1].type == "rest_pattern":
            rest = self.target(parts(items[-1])[0], declares=declares)
            return [self.target(one, declares=declares) for one in items[:-1]], rest
        return [self.target(one, declares=declares) for one in items], None

    def _array_pattern(self, node: Node, declares: bool) -> Target:
        machine, (targets, rest) = self.machine, self.item_targets(parts(node), declares=declares)
        in_order = iter(targets)
        steps = [next(in_order) if one else None for one in with_holes(node) if not one or one.type != "rest_pattern"]
        without_default = {index for index, one in enumerate(with_holes(node)) if one and one.type in NAMES}

        def unpack(scope: JsObject, value: Value) -> None:
            iterator = iterator_of(machine, value)
            for index, target in enumerate(steps):
                store = target(scope) if target else None
                item = take_next(machine, iterator)
                if item is ABSENT and index in without_default:
                    machine.on_missing_member(value, index)
                if store:
                    store(filled(item))
            if rest:
                rest(scope)(machine.array(each(machine, iterator)))

        return lambda scope: partial(unpack, scope)

    def _object_pattern(self, node: Node, declares: bool) -> Target:
        machine, members = self.machine, parts(node)
        values = [part(one, "value") if one.type == "pair_pattern" else one for one in members]
        targets, rest = self.item_targets(values, declares=declares)
        keys = [
            self.key(one.child_by_field_name("key") or one.child_by_field_name("left") or one)
            for one in members[: len(targets)]
        ]

        def pick(scope: JsObject, value: Value) -> None:
            if is_nullish(value):
                machine.refuse("an object is needed here")
            taken = []
            for key_of, target in zip(keys, targets, strict=True):
                taken.append(key := key_of(scope))
                target(scope)(get(machine, value, key))
            if rest:
                store = rest(scope)
                store(new_object(machine, [pair for pair in own_members(machine, value) if pair[0] not in taken]))

        return lambda scope: partial(pick, scope)

    def _on_assignment_expression(self, node: Node) -> Code:
        target, code = self.target(part(node, "left"), declares=False), self.compile(part(node, "right"))

        def assign(scope: JsObject) -> Value:
            store = target(scope)
            store(value := code(scope))
            return value

        return assign

    def _on_augmented_assignment_expression(self, node: Node) -> Code:
        place, operand = self._place(part(node, "left")), self.compile(part(node, "right"))
        machine, symbol = self.machine, part(node, "operator").type[:-1]

        def change(scope: JsObject) -> Value:
            read, store = place(scope)
            value = read(scope)
            if symbol not in SHORT_CIRCUITS:
                store(value := binary(machine, symbol, value, operand(scope)))
            elif needs_right_side(machine, symbol, value):
                store(value := operand(scope))
            return value

        return change

    def _on_update_expression(self, node: Node) -> Code:
        place, machine = self._place(part(node, "argument")), self.machine
        symbol, gives_old = part(node, "operator").type[0], node.children[0].is_named
        step = 1.0 if symbol == "+" else -1.0

        def update(scope: JsObject) -> Value:
            read, store = place(scope)
            old = numeric(machine, read(scope))
            store(new := old + step if isinstance(old, float) else binary(machine, symbol, old, 1.0))
            return old if gives_old else new

        return update
