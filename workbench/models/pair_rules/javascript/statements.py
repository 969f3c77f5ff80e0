"""Compiles statements. Each gives None, or the Jump that it ends with."""

from collections.abc import Callable
from dataclasses import dataclass

from tree_sitter import Node

from workbench.errors import quoted
from workbench.models.pair_rules.javascript.assignments import holder_of
from workbench.models.pair_rules.javascript.compiling import Code
from workbench.models.pair_rules.javascript.conversions import as_key
from workbench.models.pair_rules.javascript.declarations import (
    CLASSES,
    FUNCTION_DECLARATIONS,
    FUNCTIONS,
    declared_by,
    kind_of,
    labels_of,
    lexical_names,
    statements_of,
)
from workbench.models.pair_rules.javascript.expressions import Expressions
from workbench.models.pair_rules.javascript.forms import not_implemented
from workbench.models.pair_rules.javascript.iteration import iterator_of, take_next
from workbench.models.pair_rules.javascript.machine import Machine
from workbench.models.pair_rules.javascript.members import Key, ancestors, has_member, own_keys
from workbench.models.pair_rules.javascript.operators import binary, is_true
from workbench.models.pair_rules.javascript.syntax import line_of, part, parts, text_of, walk
from workbench.models.pair_rules.javascript.values import ABSENT, Hidden, JsObject, Unusable, Value, is_nullish

WORK_PER_TURN = 10


@dataclass(frozen=True)
class Jump:
    kind: str
    value: Value = None
    """What a return gives, or the label of a break or a continue."""


_BREAK = Jump("break")


@dataclass(frozen=True)
class Names:
    """What a new scope starts with."""

    values: dict[str, Value]
    constants: frozenset[str]

    @staticmethod
    def of(node: Node) -> "Names":
        declared = lexical_names(node)
        return Names(
            {name: not_yet_declared(name) for name, _ in declared},
            frozenset(name for name, kind in declared if kind == "const"),
        )

    def scope(self, machine: Machine, outer: JsObject) -> JsObject:
        if not self.values:
            return outer
        (made := machine.scope(outer, self.constants)).update(self.values)
        return made


def not_yet_declared(name: str) -> Unusable:
    return Unusable(f"{name} is used before its declaration", may_be_set=False)


def _keys_to_visit(machine: Machine, owner: Value) -> list[Key]:
    """Of a for…in loop: the object's own, and those that it inherits and does not hide."""
    if is_nullish(owner):
        return []
    if not isinstance(owner, JsObject):
        machine.refuse("for…in needs an array or an object")
    chain = list(ancestors(owner))
    return [
        key
        for depth, obj in enumerate(chain)
        for key in own_keys(machine, obj)
        if not any(machine.has(nearer, key) for nearer in chain[:depth])
    ]


class Statements(Expressions):
    def __init__(self, machine: Machine) -> None:
        super().__init__(machine)
        self.seen_outside: set[int] = set()
        """The ids of the functions that are declared in a block, and are a `var` too."""

    def hoisting(self, statements: list[Node]) -> Callable[[JsObject, JsObject], None]:
        """Gives what makes the declared functions in one scope, and puts them into that or another."""
        declared = [(declared_by(one)[0], self._hoisted(one)) for one in statements if kind_of(one) == "function"]

        def hoist(scope: JsObject, holder: JsObject) -> None:
            for name, code in declared:
                holder[name] = code(scope)

        return hoist

    def _hoisted(self, function: Node) -> Code:
        if not_implemented(function):
            unusable = Unusable(f"a rule cannot use {quoted(text_of(function))}", line_of(function))
            return lambda _: unusable
        return self.compile(function)

    def _passing_function(self, node: Node) -> Code:
        """What happens where a function's declaration stands."""
        name, machine = declared_by(node)[0], self.machine

        def share(scope: JsObject) -> None:
            assert scope.outer is not None
            machine.write(holder_of(scope.outer, name), name, scope[name])

        return share if node.id in self.seen_outside else lambda _: None

    def sequence(self, statements: list[Node]) -> Code:
        machine = self.machine
        codes = [
            (line_of(one), self._passing_function(one) if one.type in FUNCTION_DECLARATIONS else self.compile(one))
            for one in statements
        ]

        def run(scope: JsObject) -> Value:
            for machine.line, code in codes:
                if jump := code(scope):
                    return jump
            return None

        return run

    def _in_own_scope(self, node: Node, code: Code) -> Code:
        names, hoist = Names.of(node), self.hoisting(statements_of(node))

        def run(outer: JsObject) -> Value:
            scope = names.scope(self.machine, outer)
            hoist(scope, scope)
            return code(scope)

        return run if names.values else code

    def _on_statement_block(self, node: Node) -> Code:
        return self._in_own_scope(node, self.sequence(parts(node)))

    def _on_variable_declaration(self, node: Node) -> Code:
        declares = kind_of(node) != "var"
        steps = [
            (self.target(part(one, "name"), declares=declares), self.compile(value) if value else None)
            for one in parts(node)
            if (value := one.child_by_field_name("value")) or declares
        ]

        def declare(scope: JsObject) -> None:
            for target, code in steps:
                target(scope)(code(scope) if code else None)

        return declare

    _on_lexical_declaration = _on_variable_declaration

    def _on_expression_statement(self, node: Node) -> Code:
        return self._for_its_effect(parts(node)[0])

    def _for_its_effect(self, node: Node) -> Code:
        code = self.compile(node)

        def run(scope: JsObject) -> None:
            code(scope)

        return run

    def _on_export_statement(self, node: Node) -> Code:
        """One that declares nothing. Nothing imports a rule, so it has only to be worked out."""
        if node.child_by_field_name("source"):
            return self.unsupported(node)
        value = node.child_by_field_name("value")
        return self._for_its_effect(value) if value else lambda _: None

    def _on_empty_statement(self, node: Node) -> Code:
        return lambda _: None

    _on_debugger_statement = _on_empty_statement

    def _on_return_statement(self, node: Node) -> Code:
        value = self.compile(parts(node)[0]) if parts(node) else None
        return lambda scope: Jump("return", value(scope) if value else None)

    def _on_break_statement(self, node: Node) -> Code:
        label = node.child_by_field_name("label")
        jump = Jump(node.children[0].type, text_of(label) if label else None)
        return lambda _: jump

    _on_continue_statement = _on_break_statement

    def _on_labeled_statement(self, node: Node) -> Code:
        body, leaving = self.sequence([part(node, "body")]), Jump("break", text_of(part(node, "label")))
        return lambda scope: None if (jump := body(scope)) == leaving else jump

    def _on_try_statement(self, node: Node) -> Code:
        """The catch never runs: whatever would throw an error is refused."""
        body, finalizer = self.compile(part(node, "body")), node.child_by_field_name("finalizer")
        last = self.sequence(parts(finalizer) if finalizer else [])

        def run(scope: JsObject) -> Value:
            jump = body(scope)
            return last(scope) or jump

        return run

    def _on_if_statement(self, node: Node) -> Code:
        then = self.sequence([part(node, "consequence")])
        alternative = node.child_by_field_name("alternative")
        otherwise = self.sequence(parts(alternative) if alternative else [])
        return self.choosing(part(node, "condition"), then, otherwise)

    def _on_switch_statement(self, node: Node) -> Code:
        subject, body, machine = self.compile(part(node, "value")), part(node, "body"), self.machine
        values = [case.child_by_field_name("value") for case in parts(body)]
        tests = [(place, self.compile(value)) for place, value in enumerate(values) if value]
        codes = [self.sequence(case.children_by_field_name("body")) for case in parts(body)]
        default = [*values, None].index(None)
        names, hoist = Names.of(body), self.hoisting(statements_of(body))

        def run(outer: JsObject) -> Value:
            value, scope = subject(outer), names.scope(machine, outer)
            hoist(scope, scope)
            first = next((place for place, test in tests if binary(machine, "===", value, test(scope))), default)
            for code in codes[first:]:
                if jump := code(scope):
                    return None if jump == _BREAK else jump
            return None

        return run

    # Loops

    def _loop(
        self, node: Node, begin_turn: Callable[[JsObject, bool], JsObject | None], after: Code | None = None
    ) -> Code:
        """`begin_turn` is told whether the turn is the first. It gives the body's scope, or None to end the loop."""
        body, machine, line = self.sequence([part(node, "body")]), self.machine, line_of(node)
        work = WORK_PER_TURN + node.descendant_count
        own_labels = {None, *labels_of(node)}

        def run(scope: JsObject) -> Value:
            before_turn, is_first = machine.enter_loop(), True
            while True:
                machine.line = line
                machine.charge(work)
                before_turn(is_first)
                if (inner := begin_turn(scope, is_first)) is None:
                    return None
                if (jump := body(inner)) and not (jump.kind == "continue" and jump.value in own_labels):
                    return None if jump == _BREAK else jump
                if after:
                    after(scope)
                is_first = False

        return run

    def _test_of(self, node: Node) -> Callable[[JsObject], JsObject | None]:
        """It gives back the scope if the loop goes on."""
        condition = part(node, "condition")
        test = None if condition.type == "empty_statement" else self.compile(condition)
        return lambda scope: scope if test is None or is_true(self.machine, test(scope)) else None

    def _on_while_statement(self, node: Node) -> Code:
        test = self._test_of(node)
        return self._loop(node, lambda scope, _: test(scope))

    def _on_do_statement(self, node: Node) -> Code:
        test = self._test_of(node)
        return self._loop(node, lambda scope, is_first: scope if is_first else test(scope))

    def _on_for_statement(self, node: Node) -> Code:
        initializer, increment = part(node, "initializer"), node.child_by_field_name("increment")
        start, test = self._for_its_effect(initializer), self._test_of(node)
        after = self.compile(increment) if increment else None
        if kind_of(initializer) == "let" and any(one.type in (*FUNCTIONS, *CLASSES) for one in walk(node)):
            loop = self._loop_with_new_variables_each_turn(node, test, after)
        else:
            loop = self._loop(node, lambda scope, _: test(scope), after)
        return self._in_own_scope(node, lambda scope: start(scope) or loop(scope))

    def _loop_with_new_variables_each_turn(
        self, node: Node, test: Callable[[JsObject], JsObject | None], after: Code | None
    ) -> Code:
        """So it is with every `let` loop, but only a function that is made in the loop can tell."""
        machine = self.machine

        def copy_into(holder: JsObject, scope: JsObject) -> JsObject:
            (copy := machine.scope(scope.outer)).update(scope)
            machine.write(holder, Hidden.TURN, copy)
            return copy

        def end_turn(holder: JsObject) -> None:
            scope = copy_into(holder, holder[Hidden.TURN])
            if after:
                after(scope)

        loop = self._loop(node, lambda holder, _: test(holder[Hidden.TURN]), end_turn)

        def run(scope: JsObject) -> Value:
            copy_into(holder := machine.scope(None), scope)
            return loop(holder)

        return run

    def _on_for_in_statement(self, node: Node) -> Code:
        machine, names, source = self.machine, Names.of(node), self.compile(part(node, "right"))
        target = self.target(part(node, "left"), declares=bool(names.values))
        takes_items = part(node, "operator").type == "of"

        def begin_turn(holder: JsObject, _: bool) -> JsObject | None:
            while (item := take_next(machine, holder[Hidden.VALUES])) is not ABSENT:
                if takes_items or has_member(machine, holder[Hidden.SOURCE], as_key(machine, item)):
                    scope = names.scope(machine, holder)
                    target(scope)(item)
                    return scope
            return None

        loop = self._loop(node, begin_turn)

        def run(outer: JsObject) -> Value:
            given = source(names.scope(machine, outer))
            items = given if takes_items else machine.array(map(str, _keys_to_visit(machine, given)))
            holder = machine.scope(outer)
            holder.update({Hidden.SOURCE: given, Hidden.VALUES: iterator_of(machine, items)})
            return loop(holder)

        return run
