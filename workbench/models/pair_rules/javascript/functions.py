"""Compiles functions, classes and whole files."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tree_sitter import Node

from workbench.models.pair_rules.javascript.compiling import Code
from workbench.models.pair_rules.javascript.declarations import (
    NAMES,
    asks_to_be_strict,
    declared_by,
    functions_seen_outside_their_blocks,
    kind_of,
    lexical_names,
    names_in,
    parameters_of,
    statements_of,
    var_names,
)
from workbench.models.pair_rules.javascript.members import Key, define, get, own_keys
from workbench.models.pair_rules.javascript.statements import WORK_PER_TURN, Names, Statements, not_yet_declared
from workbench.models.pair_rules.javascript.syntax import line_of, part, parts, text_of
from workbench.models.pair_rules.javascript.validity import is_constructor, is_static
from workbench.models.pair_rules.javascript.values import Function, Hidden, JsObject, Parameter, Unusable, Value

_NO_THIS = Unusable("a rule can use `this` only in an object's method")
_NO_ARGUMENTS = Unusable("a rule cannot use `arguments`; write `...values` among the parameters")


def _parameter(node: Node) -> Parameter:
    return Parameter(text_of(node), line_of(node), has_default=node.type == "assignment_pattern")


def _beyond_a_pair(function: Node) -> list[Node]:
    """The patterns among its parameters that would get nothing if it were called with one pair."""
    parameters = parameters_of(function)
    rests = [one for one in parameters[1:] if one.type == "rest_pattern"]
    members = parts(parameters[0]) if parameters and parameters[0].type == "array_pattern" else []
    return [*rests, *(one for one in members[2:] if one.type == "identifier")]


class Compiler(Statements):
    @contextmanager
    def _strict_if(self, asked: bool) -> Iterator[None]:
        before = self.strict
        self.strict = before or asked
        yield
        self.strict = before

    def _variables_of(self, body: Node, parameters: list[str]) -> dict[str, Value]:
        """The `var`s of a function or a file, all undefined."""
        shared = [] if self.strict else list(functions_seen_outside_their_blocks(body, frozenset(parameters)))
        self.seen_outside.update(one.id for one in shared)
        return dict.fromkeys([*var_names(body), *(declared_by(one)[0] for one in shared)])

    def program(self, root: Node, outermost: JsObject) -> JsObject:
        """Runs a file's top level, and gives its scope."""
        self.strict = asks_to_be_strict(root)
        statements, variables = statements_of(root), self._variables_of(root, [])
        for name, _ in lexical_names(root):
            if name in outermost.constants:
                self.machine.refuse(f"{name} is a constant")
        outermost.update(variables | outermost)
        names = Names.of(root)
        functions = {declared_by(one)[0] for one in statements if kind_of(one) == "function"}
        scope = self.machine.scope(outermost, names.constants)
        scope.update((name, value) for name, value in names.values.items() if name not in functions)
        self.hoisting(statements)(scope, outermost)
        self.sequence(statements)(scope)
        return scope

    # Functions

    def _entering(self, node: Node) -> Callable[[JsObject, Value, list[Value]], JsObject]:
        """Gives what makes the scope of a call, from the function's own scope, `this` and the arguments."""
        machine, parameters, body = self.machine, parameters_of(node), part(node, "body")
        listed = [name for one in parameters for name in names_in(one)]
        variables, names, hoist = self._variables_of(body, listed), Names.of(body), self.hoisting(statements_of(body))
        own = variables | names.values
        targets, rest = self.item_targets(parameters, declares=True)
        is_arrow = node.type == "arrow_function"
        strict = self.strict
        waiting = {name: not_yet_declared(name) for name in listed}
        is_named = [one.type in NAMES for one in parameters]
        is_simple = all(is_named)

        def enter(outer: JsObject, this: Value, arguments: list[Value]) -> JsObject:
            scope = machine.scope(outer, names.constants if is_simple else frozenset())
            if not is_arrow:
                scope["this"] = this if strict or isinstance(this, JsObject) else _NO_THIS
                scope["arguments"] = _NO_ARGUMENTS
            padded = arguments + [None] * len(targets)
            if is_simple:
                scope.update(own)
                scope.update(zip(listed, padded, strict=False))
            else:
                scope.update(waiting)
                for target, argument, takes_it_whole in zip(targets, padded, is_named, strict=False):
                    if isinstance(argument, Unusable) and not takes_it_whole:
                        machine.refuse(argument.problem, argument.line)
                    target(scope)(argument)
                if rest:
                    rest(scope)(machine.array(arguments[len(targets) :]))
                # A default cannot see the body's variables, so those have a scope of their own.
                given, scope = scope, machine.scope(scope, names.constants)
                scope.update(own)
                scope.update((name, given[name]) for name in variables if name in given)
            hoist(scope, scope)
            return scope

        return enter

    def _closure(self, node: Node) -> Callable[[JsObject], Function]:
        machine, body, line = self.machine, part(node, "body"), line_of(node)
        is_block, work = body.type == "statement_block", WORK_PER_TURN + node.descendant_count
        with self._strict_if(is_block and asks_to_be_strict(body)):
            enter = self._entering(node)
            code = self.sequence(parts(body)) if is_block else self.compile(body)
        parameters = tuple(_parameter(one) for one in parameters_of(node) if one.type != "rest_pattern")
        surplus = next(map(_parameter, _beyond_a_pair(node)), None)

        def make(outer: JsObject) -> Function:
            def call(this: Value, arguments: list[Value]) -> Value:
                caller, machine.line = machine.line, line
                machine.charge(work)
                result = code(enter(outer, this, arguments))
                machine.line = caller or machine.line  # the outermost call leaves the line of its return
                return (result.value if result else None) if is_block else result

            made = machine.function(call, node.id, outer)
            made.parameters, made.surplus = parameters, surplus
            return made

        return make

    _on_arrow_function = _on_method_definition = _closure

    def _make_constructor(self, function: Function, initialise: Callable[[JsObject, list[Value]], Value]) -> Function:
        machine = self.machine

        def construct(arguments: list[Value]) -> Value:
            machine.charge(WORK_PER_TURN)
            made = machine.empty_object()
            made.outer = get(machine, function, "prototype")
            if not (isinstance(made.outer, JsObject) and made.outer.kind == "Object"):
                machine.refuse("a prototype must be a plain object")
            return result if isinstance(result := initialise(made, arguments), JsObject) else made

        function.construct = construct
        function["prototype"] = machine.empty_object()
        function["prototype"]["constructor"] = function
        return function

    def _on_function_declaration(self, node: Node) -> Code:
        closure = self._closure(node)

        def make(scope: JsObject) -> Function:
            function = closure(scope)
            return self._make_constructor(function, function.call)

        return make

    def _knowing_its_name(self, node: Node, make: Code) -> Code:
        """A function or a class that is a value can use its own name, which nothing else sees."""
        if (written := node.child_by_field_name("name")) is None:
            return make
        name = text_of(written)

        def make_named(outer: JsObject) -> Value:
            scope = self.machine.scope(outer, frozenset([name]))
            scope[name] = not_yet_declared(name)
            self.machine.write(scope, name, made := make(scope))
            return made

        return make_named

    def _on_function_expression(self, node: Node) -> Code:
        return self._knowing_its_name(node, self._on_function_declaration(node))

    # Classes

    def _class_member(self, node: Node) -> tuple[Callable[[JsObject], Key], Code]:
        if node.type == "method_definition":
            return self.key(part(node, "name")), self.compile(node)
        value = node.child_by_field_name("value")
        return self.key(part(node, "property")), self.compile(value) if value else lambda _: None

    def _on_class(self, node: Node) -> Code:
        machine, members = self.machine, parts(part(node, "body"))
        with self._strict_if(True):
            compiled = [(one, *self._class_member(one)) for one in members]
        own_name = node.child_by_field_name("name")
        work = node.descendant_count

        def set_fields(scope: JsObject, this: JsObject, fields: list[tuple[Key, Code]]) -> None:
            inner = machine.scope(scope)
            inner.update(this=this, arguments=_NO_ARGUMENTS)
            for key, code in fields:
                value = code(inner)
                if (
                    isinstance(key, int)
                    or (key in this and key not in own_keys(machine, this))
                    or Hidden.FROZEN in this
                ):
                    machine.refuse(f"a class cannot have the field {key} here")
                define(machine, this, key, value)

        def make(scope: JsObject) -> Function:
            machine.charge(work)
            keyed = [(one, key(scope), code) for one, key, code in compiled]
            fields = [(one, key, code) for one, key, code in keyed if one.type == "field_definition"]
            constructor = next((code(scope) for one, _, code in keyed if is_constructor(one)), None)

            def initialise(made: JsObject, arguments: list[Value]) -> Value:
                machine.charge(work)
                set_fields(scope, made, [(key, code) for one, key, code in fields if not is_static(one)])
                return None if constructor is None else constructor.call(made, arguments)

            keys = [key for _, key, _ in keyed]
            made = machine.function(lambda *_: machine.refuse("a class must be called with new"), node.id, scope, *keys)
            self._make_constructor(made, initialise).constants = frozenset(["prototype"])
            for one, key, code in keyed:
                if one.type == "method_definition" and not is_constructor(one):
                    if isinstance(key, int) or key == "prototype":
                        machine.refuse(f"a class cannot have the method {key}", line_of(one))
                    (made if is_static(one) else made["prototype"])[key] = code(scope)
            if own_name:  # which its static fields can use already
                scope[text_of(own_name)] = made
            set_fields(scope, made, [(key, code) for one, key, code in fields if is_static(one)])
            return made

        return self._knowing_its_name(node, make)

    def _on_class_declaration(self, node: Node) -> Code:
        name, make = declared_by(node)[0], self._on_class(node)
        return lambda scope: self.machine.write(scope, name, make(scope))
