"""The built-in functions that a rule may use, under their names in JavaScript."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from workbench.models.pair_rules.javascript.conversions import type_name
from workbench.models.pair_rules.javascript.machine import Machine
from workbench.models.pair_rules.javascript.values import JsObject, Value, is_nullish

_Implementation = TypeVar("_Implementation", bound=Callable[..., Value])


@dataclass(frozen=True)
class Builtin:
    name: str
    implementation: Callable[..., Value]
    """Takes the machine, then `this` if it is a method, then the arguments."""
    named_parameters: int
    takes_more: bool

    def call(self, machine: Machine, this: Value, arguments: list[Value]) -> Value:
        """Missing arguments are undefined, and those beyond the implementation's are dropped."""
        owner, is_method, _ = self.name.partition(".prototype.")
        if is_method:
            kind = this.kind if isinstance(this, JsObject) else type_name(this).capitalize()
            if is_nullish(this) or owner not in (kind, "Object"):
                machine.refuse(f"a rule cannot use {self.name} on a value of the type {type_name(this)}")
            arguments = [this, *arguments]
        padded = arguments + [None] * (self.named_parameters - len(arguments))
        return self.implementation(machine, *(padded if self.takes_more else padded[: self.named_parameters]))


BUILTINS: dict[str, Builtin] = {}


def builtin(*names: str) -> Callable[[_Implementation], _Implementation]:
    """Declares a function under names such as "Math.abs", "Array.prototype.push" or "new Map"."""

    def declare(implementation: _Implementation) -> _Implementation:
        kinds = [parameter.kind for parameter in inspect.signature(implementation).parameters.values()][1:]
        for name in names:
            named = kinds.count(inspect.Parameter.POSITIONAL_OR_KEYWORD)
            BUILTINS[name] = Builtin(name, implementation, named, inspect.Parameter.VAR_POSITIONAL in kinds)
        return implementation

    return declare
