"""A feed: the molecules that a washed tile is refilled with, written as "2 A + 0.5 BC@1.2"."""

import math
import re
from dataclasses import dataclass
from typing import NamedTuple

from workbench.errors import InputError, quoted, within
from workbench.models.microcosm.formulas import atoms_of, formula_of
from workbench.models.microcosm.tables import MOLECULE_COLUMNS
from workbench.sdk.fields import TINY, Real, Text, plain

MOST_FEED_KINDS = 15
MOST_FEED_ATOMS = 200
NO_FEED = "none"
AMOUNT = Real("amount", None, "How many a refill brings, on average.", TINY, MOST_FEED_ATOMS, dtype="i4")

_BOND_MULTIPLIER = MOLECULE_COLUMNS["bond_multiplier"]
_TERM = re.compile(r"\s*(?P<amount>[0-9.]+)?\s*[×*]?\s*(?P<formula>[^\W\d][^@.\s]*)\s*(?:@(?P<beta>.+))?")
_EXPONENT = re.compile(r"(?:^|(?<=[\s+,]))[0-9.]+(?:e[+-]?|E[+-])[0-9]+")


class Ingredient(NamedTuple):
    """One kind of molecule in a feed. Its numbers are as they are stored."""

    amount: int
    atoms: tuple[int, ...]
    bond_multiplier: int

    def __str__(self) -> str:
        amount, beta = AMOUNT.decode(self.amount), _BOND_MULTIPLIER.decode(self.bond_multiplier)
        before = "" if amount == 1 else f"{plain(amount)} "
        after = "" if beta == 1 else f"@{plain(beta)}"
        return before + formula_of(self.atoms) + after


Feed = tuple[Ingredient, ...]


def _ingredient(term: str) -> Ingredient:
    if not (found := _TERM.fullmatch(term)):
        raise InputError(
            f"each term is an optional amount, a formula and an optional @β, as in 0.5 BC@1.2, not {quoted(term)}"
        )
    amount = AMOUNT.parse(found["amount"] or 1)
    beta = _BOND_MULTIPLIER.parse(found["beta"] or 1)
    return Ingredient(AMOUNT.encode(amount), tuple(atoms_of(found["formula"])), _BOND_MULTIPLIER.encode(beta))


def check_feed(feed: Feed) -> None:
    if len(feed) > MOST_FEED_KINDS:
        raise InputError(f"it has {len(feed)} kinds of molecule, and the most is {MOST_FEED_KINDS}")
    if (atoms := most_atoms(feed)) > MOST_FEED_ATOMS:
        raise InputError(f"it can bring {atoms:,} atoms to a tile, and the most is {MOST_FEED_ATOMS}")


def read_feed(text: str) -> Feed:
    if text.strip().lower() == NO_FEED:
        return ()
    if found := _EXPONENT.search(text):
        raise InputError(f"{quoted(found[0])} could be an exponent or the element E; write the amount out, as in 0.001")
    feed = tuple(map(_ingredient, re.split("[+,]", text)))
    check_feed(feed)
    return feed


def feed_text(feed: Feed) -> str:
    return " + ".join(map(str, feed)) or NO_FEED


def mean_atoms(feed: Feed) -> float:
    """The atoms that one refill brings, on average."""
    return sum(one.amount * AMOUNT.scale * sum(one.atoms) for one in feed)


def most_atoms(feed: Feed) -> int:
    """The atoms that one refill can bring."""
    return sum(math.ceil(one.amount * AMOUNT.scale) * sum(one.atoms) for one in feed)


@dataclass(frozen=True)
class FeedText(Text):
    """A feed, as a user writes it."""

    longest: int = 1000

    def _parse(self, value: object) -> str | None:
        text = super()._parse(value)
        if text is None:
            return None
        with within(self.name):
            return feed_text(read_feed(text))

    @property
    def allowed(self) -> str:
        return f"molecules with their amounts, such as 2 A + 0.5 BC@1.2, or {NO_FEED}"
