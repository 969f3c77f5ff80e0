"""Refuses what tree-sitter parses but JavaScript does not allow, or reads otherwise."""

import re
from collections import Counter
from collections.abc import Iterator

from tree_sitter import Node

from workbench.models.pair_rules.javascript.declarations import (
    CLASSES,
    FUNCTIONS,
    LOOPS,
    NAMES,
    kind_of,
    labels_of,
    lexical_names,
    names_in,
    parameters_of,
    var_names,
)
from workbench.models.pair_rules.javascript.syntax import (
    RuleError,
    checked_tree,
    line_of,
    part,
    parts,
    text_of,
    unwrapped,
    walk,
)

_RESERVED = """break case catch class const continue debugger default delete do else enum export extends false finally
    for function if import in instanceof let new null return super switch this throw true try typeof var void while
    with""".split()  # noqa: SIM905
_LEVELS = (
    "??",
    "||",
    "&&",
    "|",
    "^",
    "&",
    "== != === !==",
    "< <= > >= in instanceof",
    "<< >> >>>",
    "+ -",
    "* / %",
    "**",
)
_PRECEDENCE = {symbol: level for level, symbols in enumerate(_LEVELS) for symbol in symbols.split()}
_ASSIGNMENTS = ("assignment_expression", "augmented_assignment_expression")
_LOOSER_THAN_OPERATORS = (*_ASSIGNMENTS, "arrow_function", "ternary_expression", "yield_expression")
_OPERATIONS = ("binary_expression", "unary_expression", "update_expression")
_CHAINED = {"member_expression": "object", "subscript_expression": "object", "call_expression": "function"}
_LEFT_BY = {"break_statement": (*LOOPS, "switch_statement"), "continue_statement": LOOPS, "return_statement": ()}
_ENDING_WITH_A_VALUE = (
    "expression_statement",
    "return_statement",
    "lexical_declaration",
    "variable_declaration",
    "field_definition",
)
_GOES_ON = ("(", "[", "`", "+", "-", "/")
"""A line that starts with one of these continues the expression on the line before."""


def chain_has_optional(node: Node) -> bool:
    """Whether a `?.` can cut short this chain of members and calls."""
    while node.type in _CHAINED:
        if node.child_by_field_name("optional_chain"):
            return True
        node = part(node, _CHAINED[node.type])
    return False


def _symbol(node: Node) -> str | None:
    return part(node, "operator").type if node.type == "binary_expression" else None


def _faults_of_operators(node: Node) -> Iterator[str]:
    if node.type in _OPERATIONS:
        operands = parts(node)
    elif node.type in _CHAINED or node.type in ("ternary_expression", "new_expression"):
        operands = parts(node)[:1]
    else:
        return
    if any(one.type in _LOOSER_THAN_OPERATORS for one in operands):
        yield "an assignment or a function within this expression needs parentheses; or is == meant?"
    if node.type != "ternary_expression" and node.type not in _OPERATIONS and operands[0].type in _OPERATIONS:
        yield "this needs parentheses, or a semicolon before it"
    if symbol := _symbol(node):
        left, right = operands
        if symbol == "**" and left.type == "unary_expression":
            yield "a sign before ** needs parentheses"
        inner = [_symbol(left), _symbol(right)]
        if "??" in (symbol, *inner) and {"&&", "||"} & {symbol, *inner}:
            yield "?? needs parentheses beside && or ||"
        for other, binds_first in zip(inner, (symbol != "**", symbol == "**"), strict=True):
            if other and _PRECEDENCE[other] + binds_first <= _PRECEDENCE[symbol]:
                yield f"{symbol} and {other} need parentheses here"
    elif node.type in _OPERATIONS and _symbol(operands[0]):
        yield "this needs parentheses"


def _faults_of_assignments(node: Node) -> Iterator[str]:
    if node.type in (*_ASSIGNMENTS, "update_expression"):
        target = unwrapped(parts(node)[0])
        if chain_has_optional(target):
            yield "what has ?. in it cannot be set"
    if node.type == "rest_pattern" and node.parent and parts(node.parent)[-1] != node:
        yield "nothing can follow a name with ... before it"
    if node.type in ("lexical_declaration", "variable_declaration"):
        for one in parts(node):
            if not one.child_by_field_name("value") and (
                kind_of(node) == "const" or part(one, "name").type not in NAMES
            ):
                yield f"{text_of(one)} needs a value"


def _faults_of_names(node: Node) -> Iterator[str]:
    if node.type.endswith(("identifier", "identifier_pattern")):
        name = text_of(node)
        if not name.lstrip("#").replace("$", "_").isidentifier():
            yield f"{name} is not a name that a rule can use"
        if name in _RESERVED and node.type != "property_identifier":
            yield f"{name} is out of place here"
    if node.type in FUNCTIONS:
        counts = Counter(name for one in parameters_of(node) for name in names_in(one))
        yield from (
            f"two parameters are called {name}" for name, count in counts.items() if count > 1 and _is_modern(node)
        )
    if declared := lexical_names(node):
        yield from (f"{name} is declared twice" for name in _declared_twice(node, declared))


def _is_modern(function: Node) -> bool:
    """Only the oldest form of function may repeat a parameter."""
    is_old = function.type in ("function_declaration", "function_expression")
    return not is_old or any(one.type not in NAMES for one in parameters_of(function))


def _declared_twice(node: Node, declared: list[tuple[str, str]]) -> Iterator[str]:
    holder = node.parent
    is_a_body = holder is None or holder.type in FUNCTIONS
    others = set(var_names(node))
    if holder and is_a_body:
        others.update(name for one in parameters_of(holder) for name in names_in(one))
    counts = Counter(name for name, _ in declared)
    for name, kind in declared:
        if kind == "function":
            if name in others and not is_a_body:
                yield name
        elif counts[name] > 1 or name in others:
            yield name


def _faults_of_statements(node: Node) -> Iterator[str]:
    if node.type in _LEFT_BY and not _has_a_goal(node):
        yield f"{node.children[0].type} is out of place here"
    if node.type in (*LOOPS, "if_statement", "else_clause", "labeled_statement"):
        body = node.child_by_field_name("body") or node.child_by_field_name("consequence") or parts(node)[0]
        if body.type != "for_in_statement" and kind_of(body) not in (None, "var"):
            yield "a declaration needs braces round it here"
    if node.type == "switch_body" and sum(case.type == "switch_default" for case in parts(node)) > 1:
        yield "a switch has only one default"
    if node.type == "try_statement" and len(parts(node)) == 1:
        yield "try needs a catch or a finally"
    if node.type == "class_body" and sum(map(is_constructor, parts(node))) > 1:
        yield "a class has only one constructor"
    if node.type == "export_statement" and node.parent and node.parent.type != "program":
        yield "export is out of place here"
    if node.type in ("using_declaration", "import_statement", "decorator") or node.type.startswith("jsx_"):
        yield f"a rule cannot use {text_of(node)}"


def is_static(member: Node) -> bool:
    return any(child.type == "static" for child in member.children)


def is_constructor(member: Node) -> bool:
    name = member.child_by_field_name("name")
    return name is not None and text_of(name).strip("'\"") == "constructor" and not is_static(member)


def _has_a_goal(jump: Node) -> bool:
    label = jump.child_by_field_name("label")
    holder = jump.parent
    while holder and holder.type not in (*FUNCTIONS, *CLASSES):
        if label:
            may_be_left = jump.type == "break_statement" or holder.type in LOOPS
            if may_be_left and text_of(label) in labels_of(holder):
                return True
        elif holder.type in _LEFT_BY[jump.type]:
            return True
        holder = holder.parent
    if label:
        return jump.type == "break_statement" and text_of(label) in labels_of(jump)
    return jump.type == "return_statement" and holder is not None


def _last_token(node: Node) -> Node:
    while children := [child for child in node.children if not child.is_extra]:
        node = children[-1]
    return node


def _faults_of_line_ends(node: Node) -> Iterator[str]:
    """JavaScript ends some statements at a line's end and joins others, and tree-sitter does not always agree."""
    is_postfix = node.type == "update_expression" and node.children[0].is_named
    if is_postfix or node.type in ("return_statement", "break_statement", "continue_statement"):
        first, *rest = (child for child in node.children if not child.is_extra and child.type != ";")
        if rest and rest[0].start_point[0] > first.end_point[0]:
            yield "JavaScript would end this statement at the end of the line; join the lines, or add a semicolon"
    if node.type in _ENDING_WITH_A_VALUE:
        last, following = _last_token(node), _next_statement(node)
        if following and last.type != ";":
            start = text_of(following)[:2]
            may_go_on = last.type not in ("++", "--", "return") and not _ends_a_declaration_or_arrow(last)
            if following.start_point[0] == last.end_point[0]:
                yield "a semicolon is missing"
            elif text_of(last) in ("static", "get", "set") and node.type == "field_definition":
                yield f"{text_of(last)} must be on the line of what it applies to"
            elif may_go_on and start.startswith(_GOES_ON) and start not in ("++", "--"):
                yield "a semicolon is missing: JavaScript would join this statement to the next"
    if node.type == "expression_statement" and _first_token(node).type in ("{", "function", "class"):
        yield "this expression needs parentheses round it, to be a statement"
    if node.type == "arrow_function":
        *_, parameters, arrow, _ = (child for child in node.children if not child.is_extra)
        if arrow.start_point[0] > parameters.end_point[0]:
            yield "=> must be on the line of its parameters"
    if node.type == "for_statement" and kind_of(head := part(node, "initializer")) and _last_token(head).type != ";":
        yield "a semicolon is missing"
    if node.type == "string" and "\n" in re.sub(r"\\.", "", text_of(node), flags=re.DOTALL):
        yield "this string does not end on its line"
    if node.type == "html_comment":
        yield "a rule cannot use the comment marks of HTML"


def _first_token(node: Node) -> Node:
    while node.children:
        node = node.children[0]
    return node


def _ends_a_declaration_or_arrow(last: Node) -> bool:
    holder = last.parent
    assert holder is not None
    if holder.type == "statement_block":
        return holder.parent is not None and holder.parent.type == "arrow_function"
    return holder.type in ("variable_declarator", "field_definition") and holder.child_by_field_name("value") is None


def _next_statement(node: Node) -> Node | None:
    """The statement, or the `else`, that comes next in the text with no bracket between."""
    holder: Node | None = node
    while holder:
        following = holder.next_sibling
        while following and following.is_extra:
            following = following.next_sibling
        if following:
            return following if following.is_named else None
        holder = holder.parent
    return None


_CHECKS = (_faults_of_operators, _faults_of_assignments, _faults_of_names, _faults_of_statements, _faults_of_line_ends)


def valid_tree(source: str) -> Node:
    root = checked_tree(source)
    for node in walk(root):
        for check in _CHECKS if node.is_named else ():
            for problem in check(node):
                raise RuleError(line_of(node), problem)
    return root
