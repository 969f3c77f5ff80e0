"""Molecules as text, such as A2BC."""

import re
from collections.abc import Iterable

from workbench.errors import InputError, quoted
from workbench.models.microcosm.tables import ELEMENTS, LARGEST_MOLECULE

_TERM = re.compile(f"([{ELEMENTS}])([0-9]{{0,9}})")
_SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉"


def atoms_of(formula: object) -> list[int]:
    text = str(formula).upper().replace(" ", "").translate(str.maketrans(_SUBSCRIPTS, "0123456789"))
    if not isinstance(formula, str) or _TERM.sub("", text):
        raise InputError(
            f"a formula is letters from {ELEMENTS}, each with an optional count (A2BC), not {quoted(formula)}"
        )
    atoms = [0] * len(ELEMENTS)
    for element, count in _TERM.findall(text):
        atoms[ELEMENTS.index(element)] += int(count or 1)
    if not 0 < sum(atoms) <= LARGEST_MOLECULE:
        raise InputError(
            f"a molecule has from 1 to {LARGEST_MOLECULE:,} atoms, and {quoted(formula)} has {sum(atoms):,}"
        )
    return atoms


def formula_of(atoms: Iterable[int]) -> str:
    return "".join(
        f"{element}{count if count > 1 else ''}" for element, count in zip(ELEMENTS, atoms, strict=True) if count
    )


def check_formula(formula: object) -> str:
    return formula_of(atoms_of(formula))
