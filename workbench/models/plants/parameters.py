"""Every constant of the model that can be set."""

from workbench.sdk.columns import LONGEST_SIDE, grouped, sides
from workbench.sdk.fields import Quantity, Real, Switch, Whole, by_name

DECIMALS = 4
UNIT = 10**DECIMALS
"""Charge and energy are stored in ten-thousandths."""
MOST_GENES = 64
MOST_SOIL = 100_000


def amount(name: str, default: float | None, help: str, high: float = 10_000, low: float = 0) -> Real:
    return Real(name, default, help, low, high, decimals=DECIMALS)


PARAMETERS: dict[str, Quantity] = by_name(
    *grouped(
        "World",
        *sides(512),
        Whole("initial_organic", 200, "The organic matter that each tile starts with.", 0, MOST_SOIL),
        amount("initial_charge", 200, "The charge that each tile starts with.", MOST_SOIL),
        Whole("founder_spacing", 20, "The tiles from one founder to the next; 0 for none.", 0, LONGEST_SIDE),
        amount("founder_energy", 500, "A founder's energy.", MOST_SOIL),
        Whole("genes", 32, "The number of genes in a genome.", 1, MOST_GENES),
        Whole("body_cost", 15, "The part of a new cell's cost that returns to the soil when it dies.", 0, 10_000),
        live=False,
    ),
    *grouped(
        "Soil and light",
        Whole("organic_poison", 512, "This much organic matter poisons a tile.", 1, MOST_SOIL),
        amount("charge_poison", 512, "This much charge poisons a tile.", MOST_SOIL, 1),
        Whole("light_base", 10, "The light that a leaf gets. Each occupied neighbour takes away one.", 0, 100),
        Real(
            "light_coefficient",
            0.0008,
            "In each tick, a leaf gains this times its light times its tile's organic matter.",
            0,
            0.1,
            decimals=8,
        ),
        Whole("root_intake", 1, "The organic matter that a root takes in a tick.", 0, 10_000),
        amount("antenna_intake", 1, "The charge that an antenna takes in a tick."),
        amount("sprout_intake", 6, "The charge that a lone sprout takes when it absorbs."),
        live=True,
    ),
    *grouped(
        "Costs",
        amount("sprout_upkeep", 1, "What a sprout pays each tick."),
        amount("seed_upkeep", 0.5, "What a seed pays each tick."),
        amount("tissue_upkeep", 0.04, "What a leaf, antenna, root or wood pays each tick."),
        amount("step_cost", 1, "What a sprout pays to step."),
        amount("flight_cost", 1, "What a seed pays to fly a tile."),
        amount("bite_cost", 1, "What a sprout pays to bite."),
        amount("work_cost", 5, "The part of a new cell's cost that is lost."),
        live=True,
    ),
    *grouped(
        "Life",
        Whole("life", 3, "How many ticks of hunger, in all, kill a cell.", 1, 255),
        amount("sprout_detach", 1024, "An attached sprout with more energy than this detaches.", 1_000_000),
        amount("seed_detach", 512, "An attached seed with more energy than this detaches.", 1_000_000),
        Real("mutation_chance", 0.01, "The chance that a grown sprout has one byte redrawn.", 0, 1),
        Switch("repair_condition_1", False, "Makes condition 1 the opposite of condition 0, not its twin."),
        live=True,
    ),
)
