"""What the parts of the compiler share. It turns each node into a Python closure, which is given a scope."""

from collections.abc import Callable
from typing import Any

from tree_sitter import Node

from workbench.errors import quoted
from workbench.models.pair_rules.javascript.forms import not_implemented
from workbench.models.pair_rules.javascript.machine import Machine
from workbench.models.pair_rules.javascript.syntax import RuleError, line_of, text_of
from workbench.models.pair_rules.javascript.values import JsObject, Value

Code = Callable[[JsObject], Value]


class Compiling:
    """A method `_on_KIND` compiles the nodes of that kind."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.strict = False
        """Whether what is being compiled is under "use strict"."""

    def compile(self, node: Node) -> Code:
        if fault := not_implemented(node):
            return self.unsupported(fault)
        method: Callable[[Node], Code] = getattr(self, f"_on_{node.type}", self.unsupported)
        return method(node)

    def unsupported(self, node: Node) -> Callable[..., Any]:
        """It is refused only if it is reached, so a file may hold code for a browser too."""

        def refuse(*_: object) -> None:
            raise RuleError(line_of(node), f"a rule cannot use {quoted(text_of(node))}")

        return refuse
