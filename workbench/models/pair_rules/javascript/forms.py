"""The syntax that the compiler implements, token by token.

A node is compiled only if its kind and each of its tokens are listed here. So a modifier such as `async`, `get` or
`await`, or whatever a later grammar adds, is refused and never passed over.
"""

from tree_sitter import Node

from workbench.models.pair_rules.javascript.operators import BINARY, SHORT_CIRCUITS, UNARY

_ASSIGNING = " ".join(f"{symbol}=" for symbol in "+ - * / % ** & | ^ << >> >>> && || ??".split())  # noqa: SIM905

STATEMENTS = {
    "break_statement": "break ;",
    "class_declaration": "class",
    "continue_statement": "continue ;",
    "debugger_statement": "debugger ;",
    "do_statement": "do while ;",
    "empty_statement": ";",
    "export_statement": "export default ;",
    "expression_statement": ";",
    "for_in_statement": "for ( var let const in of )",
    "for_statement": "for ( ; )",
    "function_declaration": "function",
    "if_statement": "if",
    "labeled_statement": ":",
    "lexical_declaration": "let const , ;",
    "return_statement": "return ;",
    "statement_block": "{ }",
    "switch_statement": "switch",
    "try_statement": "try",
    "variable_declaration": "var , ;",
    "while_statement": "while",
}
EXPRESSIONS = {
    "array": "[ , ]",
    "arrow_function": "=>",
    "assignment_expression": "=",
    "augmented_assignment_expression": _ASSIGNING,
    "binary_expression": " ".join(sorted(BINARY | SHORT_CIRCUITS)),
    "call_expression": "",
    "class": "class",
    "false": "",
    "function_expression": "function",
    "identifier": "",
    "member_expression": ".",
    "new_expression": "new",
    "null": "",
    "number": "",
    "object": "{ , }",
    "parenthesized_expression": "( )",
    "sequence_expression": ",",
    "string": "' \"",
    "subscript_expression": "[ ]",
    "template_string": "`",
    "ternary_expression": "? :",
    "this": "",
    "true": "",
    "unary_expression": " ".join((*UNARY, "delete")),
    "undefined": "",
    "update_expression": "++ --",
}
PARTS = {
    "arguments": "( , )",
    "array_pattern": "[ , ]",
    "assignment_pattern": "=",
    "catch_clause": "catch ( )",
    "class_body": "{ ; }",
    "computed_property_name": "[ ]",
    "else_clause": "else",
    "escape_sequence": "",
    "export_clause": "{ , }",
    "export_specifier": "",
    "field_definition": "static =",
    "finally_clause": "finally",
    "formal_parameters": "( , )",
    "method_definition": "static",
    "object_assignment_pattern": "=",
    "object_pattern": "{ , }",
    "optional_chain": "",
    "pair": ":",
    "pair_pattern": ":",
    "property_identifier": "",
    "rest_pattern": "...",
    "shorthand_property_identifier": "",
    "shorthand_property_identifier_pattern": "",
    "spread_element": "...",
    "statement_identifier": "",
    "string_fragment": "",
    "switch_body": "{ }",
    "switch_case": "case :",
    "switch_default": "default :",
    "template_substitution": "${ }",
    "variable_declarator": "=",
}
"""These are compiled with the statement or the expression that holds them."""
TOKENS = {kind: frozenset(tokens.split()) for kind, tokens in (STATEMENTS | EXPRESSIONS | PARTS).items()}

_REFUSED_IF_REACHED = frozenset(
    (
        *("await_expression", "generator_function", "generator_function_declaration", "import", "meta_property"),
        *("regex", "super", "throw_statement", "with_statement", "yield_expression"),
    )
)
"""Statements and expressions that are not implemented, and that do not spoil what holds them."""
_COMPILED_APART = frozenset((*STATEMENTS, *EXPRESSIONS, *_REFUSED_IF_REACHED))


def not_implemented(node: Node) -> Node | None:
    """The node itself or one of its parts, if that has something which the compiler does not implement."""
    if node.type not in TOKENS:
        return node
    for child in node.children:
        if child.is_extra:
            continue
        if not child.is_named and child.type not in TOKENS[node.type]:
            return node
        if child.is_named and child.type not in _COMPILED_APART and (found := not_implemented(child)):
            return found
    return None
