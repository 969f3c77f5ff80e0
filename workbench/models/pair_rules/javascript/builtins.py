"""The global scope that a rule starts with. Nothing in it reaches outside the rule."""

from functools import partial

from workbench.models.pair_rules.javascript import (  # noqa: F401 (importing these declares their functions)
    builtin_arrays,
    builtin_collections,
    builtin_objects,
    builtin_strings,
)
from workbench.models.pair_rules.javascript.builtin_numbers import CONSTANTS
from workbench.models.pair_rules.javascript.machine import Machine
from workbench.models.pair_rules.javascript.members import new_object
from workbench.models.pair_rules.javascript.registry import BUILTINS
from workbench.models.pair_rules.javascript.values import Function, JsObject, Unusable, Value

_CLASSES = ("Object", "Function", "Array", "String", "Number", "Boolean", "Map", "Set", "Iterator")
_NAMESPACES = ("Math", "JSON", "console")

LEFT_OUT = {
    "": """AggregateError ArrayBuffer Atomics BigInt BigInt64Array BigUint64Array DataView Date Error EvalError
        FinalizationRegistry Float16Array Float32Array Float64Array Function Int16Array Int32Array Int8Array Intl
        Iterator Promise Proxy RangeError ReferenceError Reflect RegExp SharedArrayBuffer Symbol SyntaxError TypeError
        URIError Uint16Array Uint32Array Uint8Array Uint8ClampedArray WeakMap WeakRef WeakSet WebAssembly decodeURI
        decodeURIComponent encodeURI encodeURIComponent escape eval globalThis unescape""",
    "Math": "f16round sumPrecise",
    "JSON": "isRawJSON rawJSON",
    "console": """clear context count countReset createTask dir dirxml group groupCollapsed groupEnd profile profileEnd
        time timeEnd timeLog timeStamp trace""",
    "Object": """defineProperties defineProperty getOwnPropertyDescriptor getOwnPropertyDescriptors getOwnPropertyNames
        getOwnPropertySymbols getPrototypeOf groupBy is isExtensible isFrozen isSealed preventExtensions seal
        setPrototypeOf""",
    "Object.prototype": """__defineGetter__ __defineSetter__ __lookupGetter__ __lookupSetter__ __proto__ isPrototypeOf
        propertyIsEnumerable toLocaleString toString valueOf""",
    "Function.prototype": "arguments caller length name toString",
    "Array": "fromAsync",
    "Array.prototype": "copyWithin length toLocaleString toSpliced",
    "String": "fromCodePoint raw",
    "String.prototype": """anchor big blink bold codePointAt fixed fontcolor fontsize isWellFormed italics lastIndexOf
        length link localeCompare match matchAll normalize search small strike sub substr sup toLocaleLowerCase
        toLocaleUpperCase toWellFormed trimEnd trimLeft trimRight trimStart valueOf""",
    "Number": "isSafeInteger",
    "Number.prototype": "toExponential toLocaleString toPrecision valueOf",
    "Boolean.prototype": "valueOf",
    "Map": "groupBy",
    "Map.prototype": "size",
    "Set.prototype": """difference intersection isDisjointFrom isSubsetOf isSupersetOf size symmetricDifference
        union""",
    "Iterator.prototype": "drop every filter find flatMap forEach map reduce some take toArray",
}
"""What JavaScript has and a rule lacks. Reading one is refused, so that it never passes for undefined."""


def _left_out(name: str) -> Unusable:
    return Unusable(f"a rule cannot use {name}")


def _class(machine: Machine, name: str) -> Function:
    def refuse(*_: Value) -> None:
        machine.refuse(f"{name} must be called with new")

    made = machine.function(partial(BUILTINS[name].call, machine) if name in BUILTINS else refuse)
    if constructor := BUILTINS.get(f"new {name}"):
        made.construct = partial(constructor.call, machine, None)
    made["prototype"] = machine.prototypes[name]
    return made


def global_scope(machine: Machine) -> JsObject:
    scope = machine.scope(None)
    holders = {"": scope}
    for name in _CLASSES:
        prototype = holders[f"{name}.prototype"] = machine.empty_object("prototype")
        prototype.outer = machine.prototypes.get("Object")
        prototype["constructor"] = _left_out("constructor")
        machine.prototypes[name] = prototype
    for name in _CLASSES:
        scope[name] = holders[name] = _class(machine, name)
    for name in _NAMESPACES:
        scope[name] = holders[name] = machine.empty_object()
    fixed = {**CONSTANTS, "undefined": None}
    functions = {
        name: machine.function(partial(function.call, machine))
        for name, function in BUILTINS.items()
        if name.removeprefix("new ") not in _CLASSES
    }
    for path, value in (fixed | functions).items():
        holder, _, name = path.rpartition(".")
        holders[holder][name] = value
        if path in fixed:
            holders[holder].constants |= {name}
    for holder, names in LEFT_OUT.items():
        holders[holder].update({name: _left_out(f"{holder}.{name}".lstrip(".")) for name in names.split()})
    for name in _CLASSES:
        holders[name].constants |= {"prototype"}
        machine.prototypes[name].constants = frozenset(machine.prototypes[name])
    scope["module"] = new_object(machine, [("exports", new_object(machine, []))])
    scope["this"] = Unusable("a rule can use `this` only in an object's method")
    return scope
