"""Turns expressions into Python closures. A method is named after the kind of node that it compiles."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from tree_sitter import Node

from workbench.errors import quoted
from workbench.models.pair_rules.first_reader import operators
from workbench.models.pair_rules.first_reader.builtins import call_array_method, call_function
from workbench.models.pair_rules.first_reader.machine import NULL, Box, Function, Machine, Value
from workbench.models.pair_rules.first_reader.operators import binary, is_true, known, numeric
from workbench.models.pair_rules.javascript.syntax import RuleError, line_of, part, parts, text_of

Code = Callable[[Box], Value]
Place = Callable[[Box], tuple[Box, Any]]
Store = Callable[[Box, Value], None]

_SHORTHAND = "shorthand_property_identifier_pattern"
NAMES = ("identifier", _SHORTHAND)
_SHORT_CIRCUITS = ("&&", "||", "??")
_CONSTANTS = {"true": True, "false": False, "null": NULL, "undefined": None}


class Expressions(ABC):
    def __init__(self, machine: Machine) -> None:
        self.machine = machine

    def compile(self, node: Node) -> Code:
        if node.type in _CONSTANTS:
            constant = _CONSTANTS[node.type]
            return lambda _: constant
        method: Callable[[Node], Code] = getattr(self, f"_on_{node.type}", self.unsupported)
        return method(node)

    def unsupported(self, node: Node) -> Callable[..., Any]:
        """It is refused only if it is reached."""

        def refuse(*_: object) -> None:
            raise RuleError(line_of(node), f"a rule cannot use {quoted(text_of(node))}")

        return refuse

    @abstractmethod
    def _on_function_expression(self, node: Node) -> Code: ...

    def _on_arrow_function(self, node: Node) -> Code:
        return self._on_function_expression(node)

    # Values

    def _on_number(self, node: Node) -> Code:
        text = text_of(node).lower()
        if text.endswith("n") or (text[0] == "0" and text[1:2].isdecimal()):
            return self.unsupported(node)
        number = float(int(text[:200], 0)) if text[:2] in ("0x", "0o", "0b") else float(text)
        return lambda _: number

    def _on_string(self, node: Node) -> Code:
        text = text_of(node)[1:-1]
        return lambda _: text

    def _on_property_identifier(self, node: Node) -> Code:
        name = text_of(node)
        return lambda _: name

    _on_escape_sequence = _on_string_fragment = _on_property_identifier

    def _on_template_string(self, node: Node) -> Code:
        codes = [self.compile(child) for child in parts(node)]
        return lambda scope: operators.joined(self.machine, [code(scope) for code in codes])

    def _listed(self, node: Node) -> Callable[[Box], list[Value]]:
        items = self.machine.items
        if any(one.type == other.type == "," for one, other in zip(node.children, node.children[1:], strict=False)):
            return self.unsupported(node)
        spread = [(child.type == "spread_element", child) for child in parts(node)]
        codes = [(many, self.compile(parts(child)[0] if many else child)) for many, child in spread]
        return lambda scope: [item for many, code in codes for item in (items(code(scope)) if many else [code(scope)])]

    def _on_array(self, node: Node) -> Code:
        listed = self._listed(node)
        return lambda scope: self.machine.array(listed(scope))

    def _on_object(self, node: Node) -> Code:
        members: list[tuple[Code, Code]] = []
        for member in parts(node):
            if member.type == "pair":
                members.append((self.compile(part(member, "key")), self.compile(part(member, "value"))))
            elif member.type == "shorthand_property_identifier":
                members.append((self._on_property_identifier(member), self._on_identifier(member)))
            else:
                return self.unsupported(member)

        def make(scope: Box) -> Box:
            (made := self.machine.box()).update((self._key(key(scope)), value(scope)) for key, value in members)
            return made

        return make

    def _on_parenthesized_expression(self, node: Node) -> Code:
        return self.compile(parts(node)[0])

    _on_computed_property_name = _on_template_substitution = _on_parenthesized_expression

    def _on_sequence_expression(self, node: Node) -> Code:
        codes = [self.compile(child) for child in parts(node)]
        return lambda scope: [code(scope) for code in codes][-1]

    # Variables, items and members

    def _key(self, value: Value) -> int | str:
        value = known(self.machine, value)
        if isinstance(value, float) and value.is_integer() and value >= 0:
            return int(value)
        text = operators.as_text(self.machine, value)
        return int(text) if text.isascii() and text.isdecimal() else text

    def _place(self, node: Node) -> Place:
        if node.type in NAMES:
            name = text_of(node)

            def variable(scope: Box) -> tuple[Box, str]:
                while name not in scope and scope.outer is not None:
                    scope = scope.outer
                return scope, name

            return variable
        if node.type not in ("member_expression", "subscript_expression"):
            return self.unsupported(node)
        owner = self.compile(part(node, "object"))
        key = self.compile(node.child_by_field_name("property") or part(node, "index"))

        def member(scope: Box) -> tuple[Box, int | str]:
            box = found.members if isinstance(found := owner(scope), Function) else found
            if found is None or found is NULL:
                raise RuleError(line_of(node), f"{text_of(part(node, 'object'))} is not an array or an object here")
            if not isinstance(box, Box):
                raise RuleError(line_of(node), f"a rule cannot use {quoted(text_of(node))}")
            return box, self._key(key(scope))

        return member

    def _on_identifier(self, node: Node) -> Code:
        name, read = text_of(node), self.machine.read

        def look_up(scope: Box) -> Value:
            while name not in scope:
                if scope.outer is None:
                    raise RuleError(line_of(node), f"{name} is not defined")
                scope = scope.outer
            return read(scope, name)

        return look_up

    def _on_member_expression(self, node: Node) -> Code:
        place, read = self._place(node), self.machine.read
        return lambda scope: read(*place(scope))

    _on_subscript_expression = _on_member_expression

    def _assign(self, box: Box, key: Any, value: Value) -> Value:
        machine = self.machine
        if key in box.constants:
            machine.refuse(f"{key} is a constant")
        if box.is_array and key == "length":
            machine.refuse("a rule cannot set an array's length")
        if box.is_array and isinstance(key, int) and key >= box["length"]:
            machine.check_length(key + 1)
            machine.write(box, "length", key + 1.0)
        machine.write(box, key, value)
        return value

    def store(self, target: Node, *, declares: bool) -> Store:
        """What gives a value to a variable, an item, or a pattern of them."""
        machine = self.machine
        if target.type == "assignment_pattern":
            store, default = self.store(part(target, "left"), declares=declares), self.compile(part(target, "right"))
            return lambda scope, value: store(scope, default(scope) if value is None else value)
        if target.type == "array_pattern":
            stores: list[Store | None] = [None]
            for child in target.children[1:-1]:
                if child.type == ",":
                    stores.append(None)
                elif not child.is_extra:
                    stores[-1] = self.store(child, declares=declares)

            def unpack(scope: Box, value: Value) -> None:
                for one, item in zip(stores, machine.items(value) + [None] * len(stores), strict=False):
                    if one:
                        one(scope, item)

            return unpack
        if target.type == "object_pattern" and all(one.type == _SHORTHAND for one in parts(target)):
            members = [(text_of(one), self.store(one, declares=declares)) for one in parts(target)]

            def pick(scope: Box, value: Value) -> None:
                if not isinstance(value, Box):
                    machine.refuse("an object is needed here")
                for name, one in members:
                    one(scope, machine.read(value, name))

            return pick
        if declares and target.type in NAMES:
            name = text_of(target)
            return lambda scope, value: machine.write(scope, name, value)
        place = self._place(target)
        return lambda scope, value: self._assign(*place(scope), value)

    def _on_assignment_expression(self, node: Node) -> Code:
        target, value = part(node, "left"), self.compile(part(node, "right"))
        if target.type != "array_pattern":
            place = self._place(target)
            return lambda scope: self._assign(*place(scope), value(scope))
        store = self.store(target, declares=False)

        def unpack(scope: Box) -> Value:
            store(scope, result := value(scope))
            return result

        return unpack

    def _changing(self, target: Node, symbol: str, operand: Code, *, gives_old: bool = False) -> Code:
        place, machine = self._place(target), self.machine
        if symbol not in operators.BINARY:
            return self.unsupported(target.parent or target)

        def change(scope: Box) -> Value:
            box, key = place(scope)
            if target.type == "identifier" and key not in box:
                machine.refuse(f"{key} is not defined")
            old = machine.read(box, key)
            new = self._assign(box, key, binary(machine, symbol, old, operand(scope)))
            return numeric(machine, old) if gives_old else new

        return change

    def _on_augmented_assignment_expression(self, node: Node) -> Code:
        return self._changing(part(node, "left"), part(node, "operator").type[:-1], self.compile(part(node, "right")))

    def _on_update_expression(self, node: Node) -> Code:
        symbol, after = part(node, "operator").type[0], node.children[0].is_named
        return self._changing(part(node, "argument"), symbol, lambda _: 1.0, gives_old=after)

    # Operators and calls

    def _on_unary_expression(self, node: Node) -> Code:
        argument, machine = part(node, "argument"), self.machine
        operand, symbol = self.compile(argument), part(node, "operator").type
        if symbol == "typeof" and argument.type == "identifier":  # which need not be defined
            operand = self._on_member_expression(argument)
        operations: dict[str, Callable[[Value], Value]] = {
            "!": lambda value: not is_true(machine, value),
            "-": lambda value: binary(machine, "*", value, -1.0),
            "+": lambda value: numeric(machine, value),
            "~": lambda value: binary(machine, "-", -1.0, operators.without_fraction(machine, value)),
            "typeof": operators.type_name,
        }
        operation = operations.get(symbol) or self.unsupported(node)
        return lambda scope: operation(operand(scope))

    def _on_binary_expression(self, node: Node) -> Code:
        left, right = self.compile(part(node, "left")), self.compile(part(node, "right"))
        symbol, machine = part(node, "operator").type, self.machine
        shortcut = operators.for_known_numbers(symbol)

        def short_circuit(scope: Box) -> Value:
            first = left(scope)
            goes_on = first is None or first is NULL if symbol == "??" else is_true(machine, first) == (symbol == "&&")
            return right(scope) if goes_on else first

        def operate(scope: Box) -> Value:
            one, other = left(scope), right(scope)
            if shortcut and type(one) is float is type(other):
                return shortcut(one, other)
            return binary(machine, symbol, one, other)

        if symbol in _SHORT_CIRCUITS:
            return short_circuit
        return operate if symbol in operators.BINARY else self.unsupported(node)

    def _on_ternary_expression(self, node: Node) -> Code:
        test, then, otherwise = (self.compile(part(node, name)) for name in ("condition", "consequence", "alternative"))
        return lambda scope: then(scope) if is_true(self.machine, test(scope)) else otherwise(scope)

    def _on_call_expression(self, node: Node) -> Code:
        callee, given, machine = part(node, "function"), part(node, "arguments"), self.machine
        if given.type != "arguments":
            return self.unsupported(node)
        arguments, function = self._listed(given), self.compile(callee)
        if callee.type not in ("member_expression", "subscript_expression"):
            return lambda scope: call_function(machine, function(scope), arguments(scope))
        place = self._place(callee)

        def call_member(scope: Box) -> Value:
            box, key = place(scope)
            if box.is_array and isinstance(key, str):
                return call_array_method(machine, box, key, arguments(scope))
            if key not in box:
                machine.refuse(f"{text_of(callee)} is not a function that a rule can use")
            return call_function(machine, machine.read(box, key), arguments(scope))

        return call_member

    def _on_new_expression(self, node: Node) -> Code:
        constructor, given = part(node, "constructor"), node.child_by_field_name("arguments")
        if text_of(constructor) != "Array" or given is None:
            return self.unsupported(node)
        function, arguments = self.compile(constructor), self._listed(given)
        return lambda scope: call_function(self.machine, function(scope), arguments(scope))
