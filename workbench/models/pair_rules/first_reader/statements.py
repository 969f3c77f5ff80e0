"""Turns statements and functions into Python closures. A statement gives None, or the Jump that it ends with."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count

from tree_sitter import Node

from workbench.models.pair_rules.first_reader.expressions import NAMES, Code, Expressions
from workbench.models.pair_rules.first_reader.machine import Box, Function, Value
from workbench.models.pair_rules.first_reader.operators import binary, is_true
from workbench.models.pair_rules.javascript.syntax import line_of, part, parts, text_of, walk

_FUNCTIONS = ("function_declaration", "function_expression", "arrow_function")
_WORK_PER_TURN = 10


@dataclass(frozen=True)
class Jump:
    kind: str
    value: Value = None


_BREAK, _CONTINUE = Jump("break"), Jump("continue")


def _names(target: Node) -> list[str]:
    if target.type == "assignment_pattern":
        return _names(part(target, "left"))
    return [text_of(target)] if target.type in NAMES else [name for one in parts(target) for name in _names(one)]


def _declared(declaration: Node) -> list[str]:
    return [name for declarator in parts(declaration) for name in _names(part(declarator, "name"))]


def _kind(node: Node) -> str | None:
    """var, let or const, for a declaration or a loop that makes one."""
    kind = node.child_by_field_name("kind")
    return "var" if node.type == "variable_declaration" else kind.type if kind else None


def _hoisted(node: Node) -> Iterator[str]:
    """The names of a function's `var`s, wherever in it they stand."""
    for child in parts(node):
        if _kind(child) == "var":
            yield from _names(part(child, "left")) if child.type == "for_in_statement" else _declared(child)
        if child.type not in _FUNCTIONS:
            yield from _hoisted(child)


def _constants(statements: list[Node]) -> frozenset[str]:
    declarations = (one for one in statements if one.type == "lexical_declaration" and _kind(one) == "const")
    return frozenset(name for one in declarations for name in _declared(one))


class Compiler(Expressions):
    def program(self, root: Node, scope: Box) -> None:
        """Runs a file's top level in the global scope."""
        scope.update({name: scope.get(name) for name in _hoisted(root)})
        statements = [
            (one.type == "export_statement" and one.child_by_field_name("declaration")) or one for one in parts(root)
        ]
        scope.constants = _constants(statements)
        self._sequence(statements)(scope)

    def _sequence(self, statements: list[Node]) -> Code:
        functions = [one for one in statements if one.type == "function_declaration"]
        declared = [(text_of(part(one, "name")), self._on_function_expression(one)) for one in functions]
        codes = [(line_of(one), self.compile(one)) for one in statements if one.type != "function_declaration"]
        machine = self.machine

        def run(scope: Box) -> Jump | None:
            for name, function in declared:
                scope[name] = function(scope)
            for machine.line, code in codes:
                if jump := code(scope):
                    assert isinstance(jump, Jump)
                    return jump
            return None

        return run

    def _statement(self, node: Node) -> Code:
        return self._sequence([node])

    def _in_own_scope(self, statements: list[Node], code: Code) -> Code:
        if not any(one.type == "lexical_declaration" for one in statements):
            return code
        constants = _constants(statements)
        return lambda scope: code(self.machine.box(scope, constants))

    def _on_statement_block(self, node: Node) -> Code:
        return self._in_own_scope(parts(node), self._sequence(parts(node)))

    def _on_function_expression(self, node: Node) -> Code:
        if any(child.type == "async" for child in node.children):
            return self.unsupported(node)
        listed, body = node.child_by_field_name("parameters"), part(node, "body")
        stores = [self.store(one, declares=True) for one in (parts(listed) if listed else [part(node, "parameter")])]
        is_block, machine = body.type == "statement_block", self.machine
        code = self._sequence(parts(body)) if is_block else self.compile(body)
        variables, constants = dict.fromkeys(_hoisted(body)), _constants(parts(body))
        work = _WORK_PER_TURN + node.descendant_count

        def call(outer: Box, arguments: list[Value]) -> Value:
            caller, machine.line = machine.line, line_of(node)
            machine.charge(work)
            (scope := machine.box(outer, constants)).update(variables)
            for store, argument in zip(stores, arguments + [None] * len(stores), strict=False):
                store(scope, argument)
            result = code(scope)
            machine.line = caller or machine.line  # the outermost call leaves the line of its return
            return (result.value if result else None) if is_block else result

        return lambda outer: Function(lambda arguments: call(outer, arguments))

    def _on_variable_declaration(self, node: Node) -> Code:
        declares = _kind(node) != "var"
        steps = [
            (self.store(part(one, "name"), declares=declares), self.compile(value) if value else None)
            for one in parts(node)
            if (value := one.child_by_field_name("value")) or declares
        ]

        def declare(scope: Box) -> None:
            for store, code in steps:
                store(scope, code(scope) if code else None)

        return declare

    _on_lexical_declaration = _on_variable_declaration

    def _on_expression_statement(self, node: Node) -> Code:
        return self._for_its_effect(parts(node)[0])

    def _for_its_effect(self, node: Node) -> Code:
        code = self.compile(node)

        def run(scope: Box) -> None:
            code(scope)

        return run

    def _on_empty_statement(self, node: Node) -> Code:
        return lambda _: None

    def _on_return_statement(self, node: Node) -> Code:
        value = self.compile(parts(node)[0]) if parts(node) else None
        return lambda scope: Jump("return", value(scope) if value else None)

    def _on_break_statement(self, node: Node) -> Code:
        return self.unsupported(node) if parts(node) else lambda _: _BREAK

    def _on_continue_statement(self, node: Node) -> Code:
        return self.unsupported(node) if parts(node) else lambda _: _CONTINUE

    def _on_if_statement(self, node: Node) -> Code:
        test, then = self.compile(part(node, "condition")), self._statement(part(node, "consequence"))
        alternative = node.child_by_field_name("alternative")
        otherwise = self._sequence(parts(alternative) if alternative else [])
        return lambda scope: then(scope) if is_true(self.machine, test(scope)) else otherwise(scope)

    def _on_switch_statement(self, node: Node) -> Code:
        subject, cases, machine = self.compile(part(node, "value")), parts(part(node, "body")), self.machine
        values = [case.child_by_field_name("value") for case in cases]
        tests = [(place, self.compile(value)) for place, value in enumerate(values) if value]
        bodies = [parts(case)[value is not None :] for case, value in zip(cases, values, strict=True)]
        codes, default = list(map(self._sequence, bodies)), [*values, None].index(None)

        def run(scope: Box) -> Jump | None:
            value = subject(scope)
            first = next((place for place, test in tests if binary(machine, "===", value, test(scope))), default)
            jump: Jump | None = next(filter(None, (code(scope) for code in codes[first:])), None)
            return None if jump is _BREAK else jump

        return self._in_own_scope([one for body in bodies for one in body], run)

    def _loop(self, node: Node, goes_on: Callable[[Box, int], bool], after: Code | None, *, counted: bool) -> Code:
        """`counted` says that `goes_on` depends on the turn's number."""
        body, machine, line = self._statement(part(node, "body")), self.machine, line_of(node)
        work = _WORK_PER_TURN + node.descendant_count

        def run(scope: Box) -> Jump | None:
            before_turn = machine.enter_loop()
            for turn in count():
                machine.line = line
                machine.charge(work)
                before_turn(turn if counted else min(turn, 1))
                jump: Jump | None = body(scope) if goes_on(scope, turn) else _BREAK
                if jump and jump is not _CONTINUE:
                    break
                if after:
                    after(scope)
            return None if jump is _BREAK else jump

        return run

    def _test_of(self, node: Node) -> Callable[[Box], bool]:
        condition = part(node, "condition")
        test = None if condition.type == "empty_statement" else self.compile(condition)
        return lambda scope: test is None or is_true(self.machine, test(scope))

    def _on_while_statement(self, node: Node) -> Code:
        test = self._test_of(node)
        return self._loop(node, lambda scope, _: test(scope), None, counted=False)

    def _on_do_statement(self, node: Node) -> Code:
        test = self._test_of(node)
        return self._loop(node, lambda scope, turn: not turn or test(scope), None, counted=False)

    def _shares_a_variable_between_turns(self, node: Node) -> bool:
        """Each turn should have a `let` of its own, which only a function made in the loop could tell."""
        return any(one.type in _FUNCTIONS and one.parent and one.parent.type != "arguments" for one in walk(node))

    def _on_for_statement(self, node: Node) -> Code:
        initializer, increment, test = (
            part(node, "initializer"),
            node.child_by_field_name("increment"),
            self._test_of(node),
        )
        if initializer.type == "lexical_declaration" and self._shares_a_variable_between_turns(node):
            return self.unsupported(node)
        start, after = self._for_its_effect(initializer), self.compile(increment) if increment else None
        loop = self._loop(node, lambda scope, _: test(scope), after, counted=False)
        return self._in_own_scope([initializer], lambda scope: start(scope) or loop(scope))

    def _on_for_in_statement(self, node: Node) -> Code:
        if self._shares_a_variable_between_turns(node):
            return self.unsupported(node)
        store = self.store(part(node, "left"), declares=_kind(node) in ("let", "const"))
        source, machine, hidden = self.compile(part(node, "right")), self.machine, " array"
        takes_items = part(node, "operator").type == "of"

        def take_next(scope: Box, turn: int) -> bool:
            if goes_on := turn < len(items := machine.items(scope[hidden])):
                store(scope, items[turn])
            return goes_on

        loop = self._loop(node, take_next, None, counted=True)

        def run(outer: Box) -> Value:
            scope, given = machine.box(outer), source(outer)
            scope[hidden] = given if takes_items else machine.keys(given)
            return loop(scope)

        return run
