"""Compiles values, operators, members and calls."""

from collections.abc import Callable

from tree_sitter import Node

from workbench.models.pair_rules.javascript import operators
from workbench.models.pair_rules.javascript.assignments import MEMBERS, Assignments, holder_of, with_holes
from workbench.models.pair_rules.javascript.compiling import Code
from workbench.models.pair_rules.javascript.conversions import joined, primitive, type_name
from workbench.models.pair_rules.javascript.declarations import NAMES
from workbench.models.pair_rules.javascript.forms import not_implemented
from workbench.models.pair_rules.javascript.iteration import each
from workbench.models.pair_rules.javascript.literals import number_written, string_written
from workbench.models.pair_rules.javascript.members import Key, delete, filled, get, new_object, own_members
from workbench.models.pair_rules.javascript.operators import binary, is_true, needs_right_side
from workbench.models.pair_rules.javascript.syntax import line_of, part, parts, text_of, unwrapped
from workbench.models.pair_rules.javascript.validity import chain_has_optional
from workbench.models.pair_rules.javascript.values import ABSENT, NULL, Function, JsObject, Value, is_nullish

_CUT_SHORT = object()
"""What each link of a chain gives once a `?.` has met null or undefined."""


class Expressions(Assignments):
    # Values

    def _constant(self, node: Node, value: Value) -> Code:
        return self.unsupported(node) if value is None else lambda _: value

    def _on_true(self, node: Node) -> Code:
        return lambda _: True

    def _on_false(self, node: Node) -> Code:
        return lambda _: False

    def _on_null(self, node: Node) -> Code:
        return lambda _: NULL

    def _on_number(self, node: Node) -> Code:
        return self._constant(node, number_written(text_of(node)))

    def _on_string(self, node: Node) -> Code:
        return self._constant(node, string_written(text_of(node)[1:-1]))

    def _on_template_string(self, node: Node) -> Code:
        machine, written, codes = self.machine, node.text or b"", []
        substitutions = [one for one in parts(node) if one.type == "template_substitution"]
        start = 1
        for one in [*substitutions, None]:
            end = one.start_byte - node.start_byte if one else -1
            codes.append(self._constant(node, string_written(written[start:end].decode())))
            if one:
                codes.append(self.compile(parts(one)[0]))
                start = one.end_byte - node.start_byte
        return lambda scope: joined(machine, [primitive(machine, code(scope)) for code in codes])

    def _listed(self, items: list[Node | None]) -> Callable[[JsObject], list[Value]]:
        machine = self.machine
        steps: list[tuple[bool, Code]] = []
        for item in items:
            if item is None:
                steps.append((False, lambda _: ABSENT))
            elif item.type == "spread_element":
                steps.append((True, self.compile(parts(item)[0])))
            else:
                steps.append((False, self.compile(item)))

        def evaluate(scope: JsObject) -> list[Value]:
            values: list[Value] = []
            for is_spread, code in steps:
                if is_spread:
                    values += each(machine, code(scope))
                    machine.check_length(len(values))
                else:
                    values.append(code(scope))
            return values

        return evaluate

    def _on_array(self, node: Node) -> Code:
        listed = self._listed(with_holes(node))
        return lambda scope: self.machine.array(listed(scope))

    def _members(self, node: Node) -> Callable[[JsObject], list[tuple[Key, Value]]]:
        """Those that one entry of an object adds."""
        if node.type == "spread_element":
            spread = self.compile(parts(node)[0])
            return lambda scope: [] if is_nullish(source := spread(scope)) else own_members(self.machine, source)
        if node.type == "pair":
            key, value = self.key(part(node, "key")), self.compile(part(node, "value"))
        elif node.type == "method_definition" and node.children[0].type != "static":
            key, value = self.key(part(node, "name")), self.compile(node)
        elif node.type == "shorthand_property_identifier":
            key, value = self.key(node), self._on_identifier(node)
        else:
            return self.unsupported(node)
        return lambda scope: [(key(scope), value(scope))]

    def _on_object(self, node: Node) -> Code:
        if None in with_holes(node):
            return self.unsupported(node)
        entries = [self._members(one) for one in parts(node)]
        return lambda scope: new_object(self.machine, [member for entry in entries for member in entry(scope)])

    def _on_parenthesized_expression(self, node: Node) -> Code:
        return self.compile(parts(node)[0])

    def _on_sequence_expression(self, node: Node) -> Code:
        codes = [self.compile(child) for child in parts(node)]
        return lambda scope: [code(scope) for code in codes][-1]

    # Operators

    def _on_unary_expression(self, node: Node) -> Code:
        argument, symbol, machine = unwrapped(part(node, "argument")), part(node, "operator").type, self.machine
        if symbol == "delete":
            return self._deleting(node, argument)
        if symbol == "typeof" and argument.type in NAMES:  # which need not be defined
            name = text_of(argument)
            return lambda scope: type_name(filled(machine.read(holder_of(scope, name), name)))
        operand, operation = self.compile(argument), operators.UNARY[symbol]
        return lambda scope: operation(machine, operand(scope))

    def _deleting(self, node: Node, member: Node) -> Code:
        if member.type not in MEMBERS or chain_has_optional(member) or not_implemented(member):
            return self.unsupported(node)
        owner, key = self.compile(part(member, "object")), self._key_of(member)

        def remove(scope: JsObject) -> bool:
            delete(self.machine, owner(scope), key(scope))
            return True

        return remove

    def _on_binary_expression(self, node: Node) -> Code:
        left, right = self.compile(part(node, "left")), self.compile(part(node, "right"))
        symbol, machine = part(node, "operator").type, self.machine
        shortcut = operators.for_known_numbers(machine, symbol)

        def short_circuit(scope: JsObject) -> Value:
            first = left(scope)
            return right(scope) if needs_right_side(machine, symbol, first) else first

        def operate(scope: JsObject) -> Value:
            one, other = left(scope), right(scope)
            if shortcut and type(one) is float is type(other):
                return shortcut(one, other)
            return binary(machine, symbol, one, other)

        return short_circuit if symbol in operators.SHORT_CIRCUITS else operate

    def choosing(self, condition: Node, then: Code, otherwise: Code) -> Code:
        machine, test, line = self.machine, self.compile(condition), line_of(condition)

        def choose(scope: JsObject) -> Value:
            draws = len(machine.explorer.ranges)
            holds = is_true(machine, test(scope))
            # A chance of 0 is the usual way to switch a part of a rule off, and is no mistake.
            machine.conditions.add((line, holds or len(machine.explorer.ranges) > draws))
            return then(scope) if holds else otherwise(scope)

        return choose

    def _on_ternary_expression(self, node: Node) -> Code:
        then, otherwise = (self.compile(part(node, name)) for name in ("consequence", "alternative"))
        return self.choosing(part(node, "condition"), then, otherwise)

    # Chains of members and calls

    def _key_of(self, member: Node) -> Callable[[JsObject], Key]:
        return self.key(member.child_by_field_name("property") or part(member, "index"))

    def _link(self, node: Node) -> Code:
        """Compiles a link of a chain. Parentheses end the chain, as anything else does."""
        if node.type not in (*MEMBERS, "call_expression") or not_implemented(node):
            return self.compile(node)
        if node.type == "call_expression":
            return self._call(node)
        owner, member = self._link(part(node, "object")), self._member_of(node)
        return lambda scope: member(scope, owner(scope))

    def _member_of(self, node: Node) -> Callable[[JsObject, Value], Value]:
        machine, key, is_optional = self.machine, self._key_of(node), node.child_by_field_name("optional_chain")

        def member(scope: JsObject, owner: Value) -> Value:
            if owner is None or owner is NULL:
                if is_optional:
                    return _CUT_SHORT
                machine.refuse(f"{text_of(part(node, 'object'))} is not an array or an object here", line_of(node))
            return owner if owner is _CUT_SHORT else get(machine, owner, key(scope))

        return member

    def _arguments(self, node: Node) -> Callable[[JsObject], list[Value]]:
        if node.type != "arguments" or None in (items := with_holes(node)):
            return self.unsupported(node)
        return self._listed(items)

    def _call(self, node: Node) -> Code:
        machine, written, is_optional = self.machine, part(node, "function"), node.child_by_field_name("optional_chain")
        callee, arguments = unwrapped(written), self._arguments(part(node, "arguments"))
        is_method = callee.type in MEMBERS and not not_implemented(callee)
        if is_method and callee != written and chain_has_optional(callee):
            return self.unsupported(node)
        first = self._link(part(callee, "object") if is_method else written)
        member = self._member_of(callee) if is_method else None

        def call(scope: JsObject) -> Value:
            this, function = None, first(scope)
            if member:
                this, function = function, member(scope, function)
            if function is _CUT_SHORT or (is_optional and is_nullish(function)):
                return _CUT_SHORT
            if not isinstance(function, Function):
                machine.refuse(f"{text_of(callee)} is not a function that a rule can use", line_of(node))
            return function.call(this, arguments(scope))

        return call

    def _on_call_expression(self, node: Node) -> Code:
        chain = self._link(node)
        if not chain_has_optional(node):
            return chain
        return lambda scope: None if (value := chain(scope)) is _CUT_SHORT else value

    _on_member_expression = _on_subscript_expression = _on_call_expression

    def _on_new_expression(self, node: Node) -> Code:
        written, given = part(node, "constructor"), node.child_by_field_name("arguments")
        if chain_has_optional(written):
            return self.unsupported(node)
        maker_of, arguments = self.compile(written), self._arguments(given) if given else self._listed([])

        def make(scope: JsObject) -> Value:
            maker = maker_of(scope)
            if not isinstance(maker, Function) or maker.construct is None:
                self.machine.refuse(f"a rule cannot use new {text_of(written)}", line_of(node))
            return maker.construct(arguments(scope))

        return make
