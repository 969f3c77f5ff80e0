"""A rule file's syntax tree, from tree-sitter."""

from collections.abc import Iterator

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser

from workbench.errors import InputError, quoted

_JAVASCRIPT = Language(tree_sitter_javascript.language())


class RuleError(InputError):
    """A fault at a line of a rule file."""

    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"line {line}: {problem if len(problem) <= 300 else f'{problem[:100]}…{problem[-100:]}'}")
        self.line = line
        self.problem = problem


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def text_of(node: Node) -> str:
    return (node.text or b"").decode()


def parts(node: Node) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra]


def part(node: Node, name: str) -> Node:
    """One that the grammar requires."""
    child = node.child_by_field_name(name)
    assert child is not None
    return child


def unwrapped(node: Node) -> Node:
    """What stands within any number of parentheses."""
    while node.type == "parenthesized_expression":
        node = parts(node)[0]
    return node


def walk(root: Node) -> Iterator[Node]:
    """Every node, parents first, in the order of the text."""
    waiting = [root]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(node.children)


def tolerant_tree(source: str) -> Node:
    return Parser(_JAVASCRIPT).parse(source.encode(errors="replace")).root_node


def checked_tree(source: str) -> Node:
    root = tolerant_tree(source)
    faults = [node for node in walk(root) if node.is_error or node.is_missing] if root.has_error else []
    if not root.has_error:
        return root
    # A fault that holds another only says how far the parser went back.
    fault = next((node for node in faults if not any(child.has_error for child in node.children)), root)
    if fault.is_missing:
        raise RuleError(line_of(fault), f"{'a value' if fault.is_named else fault.type} is missing")
    if fault.end_point[0] > fault.start_point[0]:
        raise RuleError(line_of(fault), "what starts here is not valid JavaScript; is a bracket left open?")
    raise RuleError(line_of(fault), f"this is not valid JavaScript, near {quoted(text_of(fault))}")
