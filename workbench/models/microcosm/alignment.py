"""Matches the enzymes of each genome on a line of descent with those of the next, and takes changes back.

An enzyme keeps its identity while its numbers, its specificity or its metabolic class change. One that turns into a
combat enzyme, or from one, is drawn afresh, so it counts as one lost and another gained.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Any

from workbench.errors import InputError
from workbench.models.microcosm.genomes import Enzyme
from workbench.models.microcosm.tables import (
    ELEMENTS,
    ENZYME_FIELDS,
    FIELDS_OF_TYPE,
    GENES,
    METABOLIC_TYPES,
    SHARED_FIELDS,
)
from workbench.sdk.fields import Real, Values, Whole
from workbench.sdk.heredity import Alignment, Ancestor, Difference, Specimen

Fields = dict[str, Any]
"""An enzyme, under the names in ENZYME_FIELDS."""
Sources = list[int | None]
"""For each slot of a genome, the slot in the one before that its enzyme comes from, or None for a new enzyme."""


def enzymes_of(specimen: Specimen) -> list[Fields]:
    return [Enzyme.from_json(enzyme).fields for enzyme in specimen["enzymes"]]


def kind_of(enzyme: Fields) -> str:
    """Such as "anabolase ABC"."""
    return " ".join(Enzyme.of(enzyme).kind.values())


def with_enzymes(specimen: Specimen, enzymes: Sequence[Fields]) -> Specimen:
    return {**specimen, "enzymes": [Enzyme.of(enzyme).to_json() for enzyme in enzymes]}


def _can_become(old: Fields, new: Fields) -> bool:
    types = {old["enzyme_type"], new["enzyme_type"]}
    return len(types) == 1 or types <= set(METABOLIC_TYPES)


def _unlikeness(old: Fields, new: Fields) -> float:
    """The fields that differ. Combat levels drift in every other child, so for them it matters how far."""
    if "combat_level" in old and _can_become(old, new):
        return float(min(1, abs(old["combat_level"] - new["combat_level"]) / 100))
    return sum(old.get(name) != new.get(name) for name in old.keys() | new.keys())


def _after_mutation(old: list[Fields], new: list[Fields]) -> Sources:
    """Enzymes keep their slots, but that the last takes the place of one that is lost."""
    if len(new) >= len(old):
        return [*range(len(old)), *[None] * (len(new) - len(old))]
    last = len(old) - 1
    choices = [[last if slot == lost else slot for slot in range(last)] for lost in reversed(range(len(old)))]
    return [*min(choices, key=lambda slots: sum(map(_unlikeness, (old[slot] for slot in slots), new)))]


def _after_meal(old: list[Fields], new: list[Fields]) -> Sources:
    """A prey's enzymes come whole, into new slots or in place of others."""
    return [slot if slot < len(old) and old[slot] == enzyme else None for slot, enzyme in enumerate(new)]


def _after_edit(old: list[Fields], new: list[Fields]) -> Sources:
    """An edit may remove enzymes from anywhere. Those between the unchanged ones are matched in order."""
    sources: Sources = [None] * len(new)
    keys = ([tuple(sorted(enzyme.items())) for enzyme in genome] for genome in (old, new))
    for _, old_start, old_end, start, end in SequenceMatcher(None, next(keys), next(keys)).get_opcodes():
        unmatched = list(range(old_start, old_end))
        for slot in range(start, end):
            if unmatched:
                sources[slot] = min(unmatched, key=lambda source: _unlikeness(old[source], new[slot]))
                unmatched.remove(sources[slot] or 0)
    return sources


_MATCHERS = {"mutation": _after_mutation, "predation": _after_meal, "edit": _after_edit}


@dataclass(eq=False)
class _Life:
    """One enzyme, from when it came to when it went."""

    forms: list[Fields]
    name: str = ""
    heir: "_Life | None" = None
    """The enzyme that took its slot."""
    changes: list[tuple[int, str, Any, Any]] = field(default_factory=list)
    """The ancestor, the field, and its values before and after."""

    def turn_into(self, form: Fields, ancestor: int) -> None:
        """A new class brings its own fields with it, so they are no changes of their own."""
        old = self.forms[-1]
        names = old if old["enzyme_type"] == form["enzyme_type"] else ("enzyme_type", *SHARED_FIELDS)
        self.changes += [(ancestor, name, old[name], form[name]) for name in names if old[name] != form[name]]
        if form != old:
            self.forms.append(form)


def _stepped_back(declared: Any, now: float, difference: Difference) -> float:
    """Later steps stay as they were, within the field's range."""
    assert isinstance(declared, Real | Whole)
    before, after = float(difference.before or 0), float(difference.after or 0)
    value = before if now == after else min(max(now + before - after, declared.low), declared.high)
    return float(declared.decode(declared.encode(value))) if isinstance(declared, Real) else round(value)


class EnzymeAlignment(Alignment):
    def __init__(self, ancestors: Sequence[Ancestor], parameters: Values) -> None:
        self._last, self._most_enzymes = ancestors[-1].specimen, parameters["max_enzymes"]
        self._present = [_Life([enzyme]) for enzyme in enzymes_of(ancestors[0].specimen)]
        lives = list(self._present)
        for place, ancestor in enumerate(ancestors[1:], 1):
            lives += self._follow(place, ancestor)
        # An enzyme is known by its last form. Those of the last genome are named first, so copies count from them.
        namesakes: Counter[str] = Counter()
        for life in dict.fromkeys([*self._present, *lives]):
            namesakes[kind := kind_of(life.forms[-1])] += 1
            life.name = kind if namesakes[kind] == 1 else f"{kind} ({namesakes[kind]})"
        self._lives = {life.name: life for life in lives}
        of_enzymes = (Difference(place, life.name, *change) for life in lives for place, *change in life.changes)
        self.differences = sorted([*self._of_genes(ancestors), *of_enzymes], key=lambda one: one.ancestor)

    @staticmethod
    def _of_genes(ancestors: Sequence[Ancestor]) -> Iterator[Difference]:
        for place, (old, new) in enumerate(pairwise(one.specimen["genome"] for one in ancestors), 1):
            yield from (Difference(place, name, "", old[name], new[name]) for name in old if old[name] != new[name])

    def _follow(self, place: int, ancestor: Ancestor) -> list[_Life]:
        """Moves on to the next genome, and gives the enzymes that it has gained."""
        before, enzymes = self._present, enzymes_of(ancestor.specimen)
        sources = _MATCHERS[ancestor.cause]([life.forms[-1] for life in before], enzymes)
        self._present, gained = [], []
        for slot, (source, enzyme) in enumerate(zip(sources, enzymes, strict=True)):
            if source is not None and _can_become(before[source].forms[-1], enzyme):
                life = before[source]
                life.turn_into(enzyme, place)
            else:
                gained.append(life := _Life([enzyme], changes=[(place, "", None, kind_of(enzyme))]))
                if source is not None or (slot < len(before) and slot not in sources):
                    before[slot if source is None else source].heir = life
            self._present.append(life)
        for life in before:
            if life not in self._present:
                life.changes.append((place, "", kind_of(life.forms[-1]), None))
        return gained

    def words(self, difference: Difference) -> str:
        before, after = difference.before, difference.after
        if after is None:
            return "lost"
        if before is None:
            return "gained" if difference.part.partition(" (")[0] == after else f"gained, as {after}"
        return f"{before} → {after}" if isinstance(after, str) else f"{before:.6g} → {after:.6g}"

    def reverted(self, difference: Difference) -> Specimen:
        if (name := difference.part) in GENES:
            value = _stepped_back(GENES[name], self._last["genome"][name], difference)
            specimen: Specimen = {**self._last, "genome": {**self._last["genome"], name: value}}
        else:
            specimen = with_enzymes(self._last, self._reverted_enzymes(self._lives[name], difference))
        if specimen == self._last:
            raise InputError("later changes have left nothing of it")
        return specimen

    def _reverted_enzymes(self, life: _Life, difference: Difference) -> list[Fields]:
        enzymes = {one: one.forms[-1] for one in self._present}
        if difference.after is None:
            return self._restored(life, enzymes)
        if life not in enzymes:
            raise InputError("the enzyme has been lost since")
        if difference.before is None:
            del enzymes[life]
            if not enzymes:
                raise InputError("it is the only enzyme")
        else:
            enzymes[life] = self._reverted_field(life, difference)
        return list(enzymes.values())

    def _restored(self, lost: _Life, enzymes: dict[_Life, Fields]) -> list[Fields]:
        """In a full genome, it takes its slot back from whichever enzyme has come to hold it."""
        holder: _Life | None = lost
        while len(enzymes) >= self._most_enzymes and holder and holder not in enzymes:
            holder = holder.heir
        if holder is None:
            raise InputError("the genome is full, and no enzyme took its place")
        return list((enzymes | {holder: lost.forms[-1]}).values())

    @staticmethod
    def _reverted_field(life: _Life, difference: Difference) -> Fields:
        now, name = life.forms[-1], difference.field
        if name == "enzyme_type":
            if now[name] != difference.after:
                raise InputError("its class has changed again since")
            then = next(form for form in reversed(life.forms) if form[name] == difference.before)
            return then | {shared: now[shared] for shared in SHARED_FIELDS}
        if name not in FIELDS_OF_TYPE[now["enzyme_type"]]:
            raise InputError("its class has changed since")
        if name != "specificity":
            return now | {name: _stepped_back(ENZYME_FIELDS[name], now[name], difference)}
        before, after = set(str(difference.before)), set(str(difference.after))
        if not (elements := (set(now[name]) - (after - before)) | (before - after)):
            raise InputError("the enzyme would be left with no element")
        return now | {name: "".join(element for element in ELEMENTS if element in elements)}
