"""Which names a piece of syntax declares, and in which scope."""

from collections.abc import Iterator

from tree_sitter import Node

from workbench.models.pair_rules.javascript.syntax import part, parts, text_of

NAMES = ("identifier", "shorthand_property_identifier_pattern", "undefined")
FUNCTION_DECLARATIONS = ("function_declaration", "generator_function_declaration")
FUNCTIONS = (*FUNCTION_DECLARATIONS, "function_expression", "generator_function", "arrow_function", "method_definition")
CLASSES = ("class", "class_declaration")
LOOPS = ("for_statement", "for_in_statement", "while_statement", "do_statement")

_NAMING_PART = {"assignment_pattern": "left", "object_assignment_pattern": "left", "pair_pattern": "value"}


def names_in(pattern: Node) -> list[str]:
    if pattern.type in NAMES:
        return [text_of(pattern)]
    if pattern.type in _NAMING_PART:
        return names_in(part(pattern, _NAMING_PART[pattern.type]))
    return [name for one in parts(pattern) for name in names_in(one)]


def kind_of(node: Node) -> str | None:
    """How the node declares names: by var, let, const, function or class."""
    if node.type in FUNCTION_DECLARATIONS:
        return "function"
    if node.type in ("variable_declaration", "class_declaration"):
        return "var" if node.type == "variable_declaration" else "class"
    kind = node.child_by_field_name("kind")
    return kind.type if kind else None


def declared_by(node: Node) -> list[str]:
    if node.type == "for_in_statement":
        return names_in(part(node, "left"))
    if kind_of(node) in ("function", "class"):
        return [text_of(part(node, "name"))]
    return [name for declarator in parts(node) for name in names_in(part(declarator, "name"))]


def parameters_of(function: Node) -> list[Node]:
    listed = function.child_by_field_name("parameters")
    return parts(listed) if listed else [part(function, "parameter")]


def statements_of(node: Node) -> list[Node]:
    """Those that share the node's scope. An export stands for the declaration in it."""
    if node.type == "switch_body":
        return [one for case in parts(node) for one in case.children_by_field_name("body")]
    if node.type == "for_statement":
        return [part(node, "initializer")]
    if node.type not in ("program", "statement_block"):
        return []
    statements = (one for one in parts(node) if one.type != "hash_bang_line")
    return [one.child_by_field_name("declaration") or one for one in statements]


def lexical_names(node: Node) -> list[tuple[str, str]]:
    """The names of the node's own scope, each with how it is declared."""
    own = [one for one in statements_of(node) if one.type != "for_in_statement"]
    declarations = [node] if node.type == "for_in_statement" else own
    return [
        (name, kind) for one in declarations if (kind := kind_of(one)) and kind != "var" for name in declared_by(one)
    ]


def var_names(node: Node) -> Iterator[str]:
    """The names of a function's `var`s, wherever in it they stand."""
    if kind_of(node) == "var":
        yield from declared_by(node)
    for child in parts(node):
        if child.type not in (*FUNCTIONS, *CLASSES):
            yield from var_names(child)


def functions_seen_outside_their_blocks(node: Node, taken: frozenset[str]) -> Iterator[Node]:
    """Without "use strict", a function in a block is a `var` too, unless a scope on the way out has its name."""
    taken |= {name for name, kind in lexical_names(node) if kind != "function" or not _is_a_body(node)}
    for child in parts(node):
        if child.type not in (*FUNCTIONS, *CLASSES):
            for one in statements_of(child):
                if one.type == "function_declaration" and declared_by(one)[0] not in taken:
                    yield one
            yield from functions_seen_outside_their_blocks(child, taken)


def _is_a_body(node: Node) -> bool:
    return node.parent is None or node.parent.type in FUNCTIONS


def asks_to_be_strict(body: Node) -> bool:
    """A module, which a file with an export is, need not ask."""
    if any(one.type == "export_statement" for one in parts(body)):
        return True
    for statement in statements_of(body):
        if statement.type != "expression_statement" or parts(statement)[0].type != "string":
            break
        if text_of(parts(statement)[0])[1:-1] == "use strict":
            return True
    return False


def labels_of(node: Node) -> frozenset[str]:
    holder = node.parent
    if holder is None or holder.type != "labeled_statement":
        return frozenset()
    return labels_of(holder) | {text_of(part(holder, "label"))}
