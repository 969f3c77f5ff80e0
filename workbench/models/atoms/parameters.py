"""What defines a world of atoms: its size, its food, its physics and its reaction rules."""

from collections.abc import Sequence
from dataclasses import replace

from workbench.errors import InputError
from workbench.models.atoms.maxwell import FORAGING, INGESTING
from workbench.models.atoms.reactions import MOST_RULES, Rule, check_rule
from workbench.sdk.columns import grouped, sides
from workbench.sdk.fields import Field, Real, Switch, Values, Whole, by_name, listed

PLACE_BITS = 16
"""The fractional bits of a place or a length, in cells."""
SPEED_BITS = 24
"""The fractional bits of a velocity or a force."""
LONGEST_SIDE = 1024
MOST_ATOMS = 100_000

PHYSICS = by_name(
    Real("speed_cap", 0.5, "The greatest speed, in cells a step.", 0, 1, bits=SPEED_BITS),
    Real("viscosity", 0.1, "The share of speed that is lost each step.", 0, 1, bits=SPEED_BITS),
    Real(
        "restitution",
        1,
        "How bouncy collisions are, from 0 for no bounce to 1 for fully elastic.",
        0,
        1,
        bits=SPEED_BITS,
    ),
    Whole("wall_mass", 1000, "The mass of a wall, in atoms.", 1, 1_000_000),
    Real("longest_bond", 5, "A bond breaks if it is longer than this many cells.", 0, 100, bits=PLACE_BITS),
    Whole("most_atoms", 5000, "No atom is created or placed beyond this many.", 1, MOST_ATOMS),
)
"""The parameters that the kernels read as numbers."""

_RULES = listed("rules", "rule", MOST_RULES, check_rule, "The rules that atoms obey. By default they are Maxwell's 24.")

PARAMETERS: dict[str, Field] = by_name(
    *grouped(
        "World",
        *sides(50, LONGEST_SIDE),
        Switch("maxwell", True, "Whether a Maxwell molecule starts on a random cell."),
        Whole("patches_min", 10, "The fewest patches of food.", 0, 10_000),
        Whole("patches_max", 15, "The most patches of food.", 0, 10_000),
        Whole("patch_radius", 4, "A patch reaches from 1 to this many cells, by Manhattan distance.", 1, 50),
        live=False,
    ),
    *grouped("Physics", *PHYSICS.values(), live=True),
    *grouped("Reactions", replace(_RULES, default=[*INGESTING, *FORAGING]), live=True),
)


def rules_of(parameters: Values) -> Sequence[Rule]:
    """The reaction rules among a world's checked parameters."""
    rules: Sequence[Rule] = parameters["rules"]
    return rules


def check_parameters(parameters: Values) -> None:
    """Raises InputError for values that do not go together."""
    if parameters["patches_min"] > parameters["patches_max"]:
        raise InputError(
            f"patches_min ({parameters['patches_min']}) is above patches_max ({parameters['patches_max']})"
        )
