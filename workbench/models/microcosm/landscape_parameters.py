"""The parameters of what we add to the original's rules. Each is unset by default, and its mechanism is then off."""

from workbench.models.microcosm.feeds import FeedText
from workbench.models.microcosm.tables import ENVAL_LIMIT
from workbench.sdk.columns import grouped
from workbench.sdk.fields import Real, Values, Whole
from workbench.sdk.state import LAST_TICK

USUAL_HOLD_RATE = 0.01
USUAL_SEASON_LENGTH = 2000


def _optional(name: str, help: str, low: float = 0, high: float = 1) -> Real:
    return Real(name, None, help, low, high, optional=True)


LANDSCAPE = grouped(
    "Landscape",
    _optional("flow_rate", "If set, the chance in each tick that a tile is washed out and refilled."),
    FeedText(
        "feed",
        None,
        "The molecules with which a washed tile is refilled. If unset, they are those that tiles start with.",
        optional=True,
    ),
    _optional("flow_swing", "If set, the flow rate rises and falls with the seasons, by this share of itself.", -1),
    _optional("held_enval", "If set, every tile's enval is pulled toward this target.", -ENVAL_LIMIT, ENVAL_LIMIT),
    _optional(
        "hold_rate",
        f"The share of the way to its target that enval moves in a tick; if unset, {USUAL_HOLD_RATE}. "
        "If you set this but not held_enval, the target is base_enval.",
    ),
    _optional(
        "enval_swing",
        "If set, the target of enval rises and falls with the seasons, by this much. "
        "If held_enval is unset, it swings about base_enval.",
        -ENVAL_LIMIT,
        ENVAL_LIMIT,
    ),
    _optional(
        "hold_rate_swing", "If set, the hold rate rises and falls with the seasons, by this share of itself.", -1
    ),
    Whole(
        "season_length",
        None,
        f"The length of one whole cycle of the seasons, which follow a sine wave; if unset, {USUAL_SEASON_LENGTH:,}.",
        4,
        LAST_TICK,
        unit="ticks",
        optional=True,
    ),
    _optional("dispersal", "If set, the chance that a child lands on an empty tile anywhere in the world."),
    live=True,
)

OPTIONAL_STEPS = grouped(
    "Mutation",
    _optional("mutation_rate_step", "The greatest relative change of mutation_rate in a mutation; if unset, 0."),
    _optional("post_divide_mortality_step", "The greatest change of post_divide_mortality in a mutation; if unset, 0."),
    Whole(
        "element_reserve_step",
        None,
        "The greatest change of desired_element_reserve in a mutation; if unset, 0.",
        0,
        1000,
        optional=True,
    ),
    _optional(
        "enval_mutation_floor_step", "The greatest relative change of enval_mutation_floor in a mutation; if unset, 0."
    ),
    _optional(
        "maintenance_cost_step", "The greatest relative change of maintenance_cost_per_sec in a mutation; if unset, 0."
    ),
    live=True,
)


def usual_hold(parameters: Values) -> dict[str, float]:
    """How a tile that was not painted is held, in real units. Setting any of the three turns holding on."""
    given = {name: parameters[name] for name in ("held_enval", "hold_rate", "enval_swing")}
    given = {name: value for name, value in given.items() if value is not None}
    usual = {"held_enval": parameters["base_enval"] or 0, "hold_rate": USUAL_HOLD_RATE if given else 0}
    return {**usual, "enval_swing": 0, **given}
