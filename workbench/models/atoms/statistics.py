"""The statistics of a world of atoms. The kernels keep all of them up to date in its record of counts."""

import numpy as np

from workbench.models.atoms.layers import TYPE_COLOURS
from workbench.models.atoms.reactions import TYPE_NAMES
from workbench.models.atoms.tables import TOTALS
from workbench.sdk.declarations import Statistic, Statistics

_OF_TYPES = [
    Statistic(
        name.replace(" ", "_"),
        f"Atoms of the type {name.removeprefix('type ')}.",
        "atoms",
        label=name.capitalize(),
        colour=colour,
    )
    for name, colour in zip(TYPE_NAMES, TYPE_COLOURS, strict=True)
]


def _present(name: str, label: str) -> Statistic:
    return Statistic(name, f"The {name} that there are now.", label=label)


def _total(name: str, label: str) -> Statistic:
    return Statistic(name, f"{TOTALS[name].help} A total since tick 0.", label=label)


STATISTICS = (
    Statistic("population", "Atoms.", "atoms", label="Atoms"),
    Statistic("molecules", "Connected sets of atoms, lone ones included.", label="Molecules"),
    *_OF_TYPES,
    _present("bonds", "Bonds"),
    _present("signals", "Waiting signals"),
    _present("propulsions", "Waiting propulsions"),
    _total("food_eaten", "Food eaten"),
    _total("created", "Atoms created"),
    _total("destroyed", "Atoms destroyed"),
    _total("collisions", "Collisions"),
    _total("matches", "Rules matched"),
    _total("cell_steps", "Atom steps"),
)


def statistics_from(counts: np.void) -> Statistics:
    """A world's statistics, from its record of counts."""
    return {
        "population": int(counts["atoms"]),
        "molecules": int(counts["molecules"]),
        **{statistic.name: int(count) for statistic, count in zip(_OF_TYPES, counts["of_type"], strict=True)},
        **{name: int(counts[name]) for name in ("bonds", "signals", "propulsions", *TOTALS)},
    }
