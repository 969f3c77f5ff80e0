"""The tables of Microcosm's chemistry, made from the flows that counting.py lists."""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.models.microcosm.counting import CHEMICAL_GAIN, ENZYME_TYPE_SHIFT, KINDS, NET_GAIN, SPECIFICITY_SHIFT
from workbench.models.microcosm.formulas import formula_of
from workbench.models.microcosm.layout import LIFE_EVENT_KINDS
from workbench.models.microcosm.tables import ENZYME_FIELDS, METABOLIC_TYPES
from workbench.sdk.fields import ONE
from workbench.sdk.flow_tables import (
    ABOUT,
    GROUP,
    KIND,
    Counted,
    FlowTable,
    between_groups,
    food_web_tables,
    largest_first,
    of_kind,
    summed_without,
)
from workbench.sdk.flows import Flows, distinct_keys, joined, summed_at
from workbench.sdk.state import Table, select_rows

_MADE_AFTER = ABOUT + 1
_ENZYME_BITS = 0xFFFFFFFF >> ENZYME_TYPE_SHIFT << ENZYME_TYPE_SHIFT


def _all(flows: Flows, kind: str) -> Flows:
    return of_kind(flows, KINDS.index(kind))


def _own(counted: Counted, flows: Flows, kind: str) -> Flows:
    return counted.own(flows, KINDS.index(kind))


@functools.lru_cache(maxsize=2**15)
def _formula(*words: int) -> str:
    """Each word holds two counts of atoms."""
    return formula_of(count for word in words for count in (word & 0xFFFF, word >> 16))


def _formulas(keys: NDArray[Any]) -> NDArray[np.str_]:
    return np.array([_formula(*words) for words in keys[:, ABOUT:].tolist()], str)


def _enzymes(keys: NDArray[Any]) -> Table:
    return {
        "enzyme_type": ENZYME_FIELDS["enzyme_type"].decode_array(keys[:, KIND] >> ENZYME_TYPE_SHIFT & 0xFF),
        "specificity": ENZYME_FIELDS["specificity"].decode_array(keys[:, KIND] >> SPECIFICITY_SHIFT),
    }


def _aligned(parts: dict[str, Flows], kept_of_kind: int = 0) -> tuple[NDArray[Any], dict[str, Flows]]:
    """The distinct keys of all the parts, without their groups and with only these bits of their kinds; and each
    part's sums under each of those keys, in the same order."""
    stripped = np.concatenate([flows["key"] for flows in parts.values()])
    stripped[:, KIND] &= kept_of_kind
    stripped[:, GROUP] = 0
    keys, places = distinct_keys(stripped)
    own_places = np.split(places, np.cumsum([len(flows) for flows in parts.values()]))
    return keys, {
        name: summed_at(keys, at, flows) for (name, flows), at in zip(parts.items(), own_places, strict=False)
    }


def _molecules(counted: Counted) -> Table:
    before, during, after = counted.before, counted.during, counted.after
    there_at_start = joined([_all(before, "lying"), _all(before, "held")])
    there_at_start["first"] = counted.start
    keys, sums = _aligned(
        {
            "lying": _own(counted, after, "lying"),
            "held": _own(counted, after, "held"),
            "at_start": joined([_own(counted, before, "lying"), _own(counted, before, "held")]),
            "made": _own(counted, during, "made"),
            "eaten": _own(counted, during, "eaten"),
            "seen": joined([there_at_start, _all(during, "made"), _all(during, "arrived")]),
        }
    )
    since = sums.pop("seen")["first"].astype(np.int64)
    counts = {name: flows["count"] for name, flows in sums.items()}
    table = {"count": counts["lying"] + counts["held"], **counts, "since": since}
    concerned = np.any(list(counts.values()), axis=0)
    return largest_first({"formula": _formulas(keys[concerned])} | select_rows(table, concerned), "count")


def _metabolism(counted: Counted) -> Table:
    keys, sums = _aligned({name: _own(counted, counted.during, name) for name in ("eaten", "made")}, _ENZYME_BITS)
    counts = {name: flows["count"] for name, flows in sums.items()}
    table = _enzymes(keys) | {"formula": _formulas(keys)} | counts
    return select_rows(table, np.argsort(-counts["eaten"] - counts["made"], kind="stable"))


def _reactions(counted: Counted) -> Table:
    reacted = _own(counted, counted.during, "reacted")
    gains = reacted["key"][:, ABOUT] & NET_GAIN != 0
    reacted["key"][:, ABOUT] = 0
    keys, sums = _aligned({"all": reacted, "gains": reacted[gains], "costs": reacted[~gains]}, _ENZYME_BITS)
    table = _enzymes(keys) | {
        "reactions": sums["all"]["count"],
        "energy_gained": (sums["gains"]["energy"] + sums["gains"]["bonus"]) / ONE,
        "energy_spent": -(sums["costs"]["energy"] + sums["costs"]["bonus"]) / ONE,
        "from_enval": sums["all"]["bonus"] / ONE,
    }
    return largest_first(table, "reactions")


def _energy_of(flows: Flows) -> int:
    return int(flows["energy"].sum())


def _energy(counted: Counted) -> Table:
    during = counted.during
    reacted, died = _own(counted, during, "reacted"), _own(counted, during, "died")
    types, gains = reacted["key"][:, KIND] >> ENZYME_TYPE_SHIFT & 0xFF, reacted["key"][:, ABOUT] & CHEMICAL_GAIN != 0
    meals, bequests = _all(during, "meal"), _all(during, "bequeathed")
    is_giver, is_heir = (counted.concerns(bequests["key"][:, place]) for place in (GROUP, ABOUT))
    causes = [(number, name) for number, name in enumerate(LIFE_EVENT_KINDS) if name not in ("born", "eaten")]
    sources = {
        "stored_at_start": _energy_of(_own(counted, counted.before, "living")),
        "enval": int(reacted["bonus"].sum()),
        **{name: _energy_of(reacted[gains & (types == number)]) for number, name in enumerate(METABOLIC_TYPES)},
        "prey": _energy_of(_own(counted, during, "meal")),
        "parents": _energy_of(bequests[is_heir & ~is_giver]),
        "placed": _energy_of(_own(counted, during, "placed")),
    }
    sinks = {
        **{name: -_energy_of(reacted[~gains & (types == number)]) for number, name in enumerate(METABOLIC_TYPES)},
        "predators": _energy_of(meals[counted.concerns(meals["key"][:, ABOUT])]),
        "children": _energy_of(bequests[is_giver & ~is_heir]),
        **{name: _energy_of(died[died["key"][:, ABOUT] == number]) for number, name in causes},
        "over_the_limit": _energy_of(_own(counted, during, "spilled")),
        "stored_at_end": _energy_of(_own(counted, counted.after, "living")),
    }
    # Every cell pays maintenance in every tick, so counting it would cost the most. It is all that is left.
    sinks = {"maintenance": sum(sources.values()) - sum(sinks.values()), **sinks}
    return {
        "direction": np.array(["in"] * len(sources) + ["out"] * len(sinks)),
        "flow": np.array([*sources, *sinks]),
        "energy": np.array([*sources.values(), *sinks.values()]) / ONE,
    }


def _cross_feeding(counted: Counted) -> Table:
    fed = _all(counted.during, "fed")
    fed["key"][fed["key"][:, _MADE_AFTER] < counted.start, ABOUT] = 0
    fed = summed_without(fed, _MADE_AFTER)
    return between_groups(counted, fed, ("eater", "maker"), {"molecules": fed["count"], "energy": fed["energy"] / ONE})


FLOW_TABLES = (
    FlowTable("molecules", "how many molecules have each formula, lying and held", _molecules),
    FlowTable("metabolism", "the molecules of each formula that each enzyme ate and made", _metabolism),
    FlowTable("reactions", "each enzyme's reactions, and their energy", _reactions),
    FlowTable("energy", "where the cells' energy came from and went", _energy),
    FlowTable("cross_feeding", "who ate molecules that another made, by lineage", _cross_feeding),
    *food_web_tables(ONE),
)
