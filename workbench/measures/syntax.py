"""Reads an expression into a tree. Python's `ast` only parses it: the tree is never compiled or run as Python."""

import ast
import functools

from workbench.errors import InputError, quoted

LONGEST_EXPRESSION = 1000
DEEPEST_EXPRESSION = 50

_AS_TYPED = str.maketrans({"−": "-", "×": "*", "“": '"', "”": '"', "„": '"', "‘": "'", "’": "'"})
"""What a word processor makes of the signs."""
_SLIPS = {
    "&&": "write and",
    "||": "write or",
    "=>": "write >=",
    "=<": "write <=",
    "<>": "write !=",
    " where ": "a filter goes within the brackets, as in mean(cells.energy, where=cells.age > 100)",
}
_TOO_DEEP = f"it has more than {DEEPEST_EXPRESSION} operations within one another"


def _advice(text: str, error: SyntaxError) -> str:
    for slip, advice in _SLIPS.items():
        if slip in text:
            return advice
    if "=" in text[max(0, (error.offset or 1) - 1) :][:1] or "assign" in error.msg:
        return "write == to compare"
    return error.msg


def _depth(tree: ast.expr) -> int:
    level: list[ast.AST] = [tree]
    depth = 0
    while level := [child for node in level for child in ast.iter_child_nodes(node)]:
        depth += 1
    return depth


def tidied(text: object) -> str:
    """The expression on one line, with plain signs."""
    if not isinstance(text, str):
        raise InputError(f'an expression is text, such as "mean(cells.energy)", not {quoted(text)}')
    if len(text) > LONGEST_EXPRESSION:
        raise InputError(f"an expression has at most {LONGEST_EXPRESSION:,} characters, and this has {len(text):,}")
    line = " ".join(text.translate(_AS_TYPED).split())
    if not line:
        raise InputError("the expression is blank")
    # On one line, a comment would hide all that follows it.
    if "#" in line or "\\" in line or not line.isprintable():
        raise InputError(f"cannot read {quoted(line)}: it may hold no #, backslash or invisible character")
    return line


@functools.lru_cache(256)
def parse(line: str) -> ast.expr:
    """Of a line that has been `tidied`."""
    try:
        tree = ast.parse(line, mode="eval").body
    except SyntaxError as error:
        raise InputError(f"cannot read {quoted(line)}: {_advice(line, error)}") from error
    except (RecursionError, MemoryError) as error:
        raise InputError(_TOO_DEEP) from error
    if _depth(tree) > DEEPEST_EXPRESSION:
        raise InputError(_TOO_DEEP)
    return tree
