"""Math's functions, with the same last bit on every platform.

A platform's maths library may round either way, and one bit can change a rule's table. So each function is worked out
in decimal, to 40 digits or more, and rounded once to the nearest float. Only what IEEE 754 fixes exactly is left to
the processor: the four operations, remainders, roundings and square roots.
"""

import itertools
import math
from collections.abc import Callable
from decimal import ROUND_HALF_EVEN, Context, Decimal, localcontext
from fractions import Fraction

_DIGITS = 40
_LARGEST_EXACT_EXPONENT = 64
_SATURATED = Decimal(1000)
"""Beyond this, an exponential is infinite or 0 as a float."""


def _context(digits: int) -> Context:
    """Spelled out, since a script may have changed decimal's defaults."""
    return Context(digits, ROUND_HALF_EVEN, Emin=-999_999, Emax=999_999, clamp=0, traps=[])


def _rounded(function: Callable[..., Decimal], *, cancels: bool = True) -> Callable[..., float]:
    """A formula that `cancels` loses as many digits as its argument has zeros, so it is given that many more."""

    def evaluate(*numbers: float) -> float:
        exact = [Decimal.from_float(number) for number in numbers]
        lost = max((abs(number.adjusted()) for number in exact), default=0) if cancels else 0
        with localcontext(_context(_DIGITS + lost)):
            return float(function(*exact))

    return evaluate


def _odd(function: Callable[[Decimal], Decimal]) -> Callable[[float], float]:
    """From a formula for numbers above 0."""
    rounded = _rounded(function)
    return lambda number: math.copysign(rounded(abs(number)), number) if abs(number) > 0 else number


def _series(term: Decimal, ratio: Callable[[int], Decimal]) -> Decimal:
    total = term
    for number in itertools.count(1):
        term *= ratio(number)
        if total + term == total:
            break
        total += term
    return total


def _arctangent(x: Decimal) -> Decimal:
    if x.is_nan():
        return x
    if x.is_infinite():
        return _PI.copy_sign(x) / 2
    for _ in range(3):  # each halves the angle, so that the series is short
        x /= 1 + (1 + x * x).sqrt()
    return 8 * _series(x, lambda n: -x * x * (2 * n - 1) / (2 * n + 1))


with localcontext(_context(_DIGITS + 340)):
    _PI = 4 * _arctangent(Decimal(1))


def _sine(x: Decimal) -> Decimal:
    if not x.is_finite():
        return Decimal("NaN")
    x = x.remainder_near(2 * _PI)
    return _series(x, lambda n: -x * x / (2 * n * (2 * n + 1)))


def _cosine(x: Decimal) -> Decimal:
    return _sine(x + _PI / 2)


def _angle(y: Decimal, x: Decimal) -> Decimal:
    if y.is_nan() or x.is_nan():
        return y + x
    slope = Decimal(1) if y.is_infinite() and x.is_infinite() else abs(y / x) if y else Decimal(0)
    angle = _arctangent(slope)
    return (_PI - angle if x.is_signed() else angle).copy_sign(y)


def _hyperbolic_tangent(x: Decimal) -> Decimal:
    grown = (2 * min(x, _SATURATED)).exp()
    return (grown - 1) / (grown + 1)


def _length(*sides: Decimal) -> Decimal:
    if any(side.is_infinite() for side in sides):
        return Decimal("Infinity")
    return sum((side * side for side in sides), Decimal(0)).sqrt()


_inexact_power = _rounded(lambda base, exponent: (exponent * base.ln()).exp(), cancels=False)


def power(base: float, exponent: float) -> float:
    if exponent == 0:
        return 1.0
    if exponent == 2:
        return base * base
    if math.isnan(base) or math.isnan(exponent):
        return math.nan
    if -math.inf < base < 0 and math.isfinite(exponent) and not exponent.is_integer():
        return math.nan
    sign = math.copysign(1, base) if exponent.is_integer() and exponent % 2 else 1.0
    if not (exponent.is_integer() and abs(exponent) <= _LARGEST_EXACT_EXPONENT and 0 < abs(base) < math.inf):
        return sign * _inexact_power(abs(base), exponent)
    try:
        return float(Fraction(base) ** int(exponent))
    except OverflowError:
        return sign * math.inf


def _keeping_zero(function: Callable[[float], float]) -> Callable[[float], float]:
    return lambda number: function(number) if number else number


MONOTONIC: dict[str, Callable[[float], float]] = {
    "sqrt": lambda number: math.sqrt(number) if number >= 0 else math.nan,
    "cbrt": _odd(lambda x: (x.ln() / 3).exp()),
    "exp": _rounded(Decimal.exp, cancels=False),
    "expm1": _keeping_zero(_rounded(lambda x: x.exp() - 1)),
    "log": _rounded(Decimal.ln, cancels=False),
    "log1p": _keeping_zero(_rounded(lambda x: (1 + x).ln())),
    "log2": _rounded(lambda x: x.ln() / Decimal(2).ln(), cancels=False),
    "log10": _rounded(Decimal.log10, cancels=False),
    "sinh": _odd(lambda x: (x.exp() - (-x).exp()) / 2),
    "tanh": _odd(_hyperbolic_tangent),
    "asin": _odd(lambda x: _angle(x, (1 - x * x).sqrt())),
    "acos": _rounded(lambda x: _angle(((1 - x) * (1 + x)).sqrt(), x)),
    "atan": _odd(_arctangent),
    "asinh": _odd(lambda x: (x + (x * x + 1).sqrt()).ln()),
    "acosh": _rounded(lambda x: (x + (x - 1).sqrt() * (x + 1).sqrt()).ln()),
    "atanh": _odd(lambda x: ((1 + x) / (1 - x)).ln() / 2),
}
"""Each only rises or only falls."""
TURNING: dict[str, Callable[[float], float]] = {
    "sin": _keeping_zero(_rounded(_sine)),
    "cos": _rounded(_cosine),
    "tan": _keeping_zero(_rounded(lambda x: _sine(x) / _cosine(x))),
    "cosh": _rounded(lambda x: (x.exp() + (-x).exp()) / 2),
}
atan2 = _rounded(_angle)
hypot = _rounded(_length, cancels=False)
