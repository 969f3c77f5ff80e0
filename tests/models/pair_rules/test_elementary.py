"""Math's functions give one table on every platform."""

import decimal
import hashlib
import math
import random

import numpy as np
import pytest

from workbench.models.pair_rules.javascript import elementary
from workbench.models.pair_rules.tabulating import tabulate

FUNCTIONS = elementary.MONOTONIC | elementary.TURNING
OF_TWO = {"pow": elementary.power, "atan2": elementary.atan2, "hypot": elementary.hypot}


def arguments(name):
    chance = random.Random(name)
    sizes = [math.ldexp(chance.random(), chance.randint(-40, 9)) for _ in range(60)]
    return [*sizes, *(-size for size in sizes[:20]), 1 + 2**-52, 1 - 2**-53, 1e22, 1e300, 5e-324]


@pytest.mark.parametrize("name", FUNCTIONS | OF_TWO)
def test_each_is_within_rounding_of_the_platforms(name):
    """The platform's library is the independent witness here, though its last bit or two may differ."""
    given = [arguments(name), arguments("second")] if name in OF_TWO else [arguments(name)]
    with np.errstate(all="ignore"):
        expected = getattr(np, name)(*given)
    np.testing.assert_allclose(list(map((FUNCTIONS | OF_TWO)[name], *given)), expected, rtol=1e-15, atol=1e-323)


@pytest.mark.parametrize(
    ("function", "given", "exact"),
    [
        (FUNCTIONS["log2"], [2.0**29], 29),
        (FUNCTIONS["log10"], [1000.0], 3),
        (FUNCTIONS["cbrt"], [-27.0], -3),
        (FUNCTIONS["exp"], [1.0], math.e),
        (FUNCTIONS["acos"], [-1.0], math.pi),
        (FUNCTIONS["sin"], [math.pi], 1.2246467991473532e-16),
        (FUNCTIONS["sin"], [1e22], -0.8522008497671888),
        (elementary.power, [10.0, -5.0], 1e-5),
        (elementary.power, [81.0, 0.25], 3),
        (elementary.power, [2.0, -1074.0], 5e-324),
        (elementary.hypot, [3.0, 4.0], 5),
    ],
)
def test_the_result_is_the_nearest_float(function, given, exact):
    assert function(*given) == exact


def test_every_bit_is_the_same_on_this_platform_and_under_any_settings_of_decimal():
    with decimal.localcontext(decimal.Context(3, decimal.ROUND_UP, traps=[decimal.Inexact, decimal.FloatOperation])):
        results = [function(number) for name, function in FUNCTIONS.items() for number in arguments(f"{name} again")]
        results += [one for function in OF_TWO.values() for one in map(function, arguments("one"), arguments("other"))]
    assert hashlib.sha256(repr(results).encode()).hexdigest()[:16] == "5ebf9d763259cb8c"


def test_no_table_depends_on_the_platforms_maths_library(monkeypatch):
    calls = [f"Math.{name}(0.3 + {+(name == 'acosh')} + x[0] / 7)" for name in FUNCTIONS]
    calls += [f"Math.{name}(0.3 + x[0], 0.7)" for name in OF_TWO] + ["0.7 ** (x[0] + 3)"]
    source = f"""function proportion() {{ return [1, Math.exp(0.3)] }}
        function algorithm(x) {{
            return Math.tanh(Math.random()) < Math.abs({" + ".join(calls)}) % 0.7 ? x : [1, 0]
        }}"""

    def forbidden(*_):
        raise AssertionError("the platform's library was called")

    for name in [*FUNCTIONS, *OF_TWO, "power", "arctan2", "exp2"]:
        for library in (math, np):
            if name != "sqrt" and hasattr(library, name):
                monkeypatch.setattr(library, name, forbidden)
    assert tabulate(source).outcomes[1, 1] == {(1, 0): 110510077313516, (1, 1): 170964899397140}
