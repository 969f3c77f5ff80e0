"""What the kernels take: an organism's planes and its genome's records as the device holds them."""

from collections.abc import Iterable

from workbench.device.structs import Struct, numbered
from workbench.models.morphogenesis import HOME
from workbench.models.morphogenesis.genome import ACTION_KINDS, COMPARISONS, CONDITION_KINDS, MOST, SHARE_BITS
from workbench.models.morphogenesis.tables import TOTALS
from workbench.sdk.kernel_arguments import Number, PerTile, PerWorld, Shared, Sums
from workbench.sdk.programs import Program

LANES = 4
"""Morphogens are stored, and diffused, in groups of this many."""
EMPTY = 254
OUTSIDE = 255
"""The grid has a border of one such site all round."""
RATES_PER_MORPHOGEN = 8
"""There is a rate of diffusion for each number of receivers."""

CONDITION = Struct(
    "Condition",
    [("kind", "i4"), ("negated", "i4"), ("morphogen", "i4"), ("comparison", "i4"), ("threshold", "i4")],
)
TERM = Struct("Term", [("morphogen", "i4"), ("value", "i4")])
"""One of an action's amounts."""
ACTION = Struct("Action", [("number", "i4"), ("kind", "i4"), ("type", "i4"), ("first_term", "i4"), ("end_term", "i4")])
GENE = Struct(
    "Gene",
    [
        ("first_activator", "i4"),
        ("first_inhibitor", "i4"),  # where the activators end
        ("end_inhibitor", "i4"),
        ("any_activator", "i4"),
        ("any_inhibitor", "i4"),
        ("first_action", "i4"),
        ("end_action", "i4"),
    ],
)
PARAMETER_RECORD = Struct(
    "Parameters",
    [
        ("seed", "u8"),
        ("ceiling", "u4"),  # M
        ("threshold", "u4"),  # T
        ("passes", "u4"),  # S
        ("first_gene", "u4"),
        ("end_gene", "u4"),
        ("kept", "u4", MOST["morphogens"]),  # 1 - λ
        ("flow_rates", "u4", MOST["morphogens"] * RATES_PER_MORPHOGEN),  # G D / (k + 1), in 32 fractional bits
    ],
)


def _numbered(prefix: str, options: Iterable[str]) -> dict[str, int]:
    return numbered((option.replace(" ", "_") for option in options), prefix)


PROGRAM = Program(
    HOME,
    ["common/spans", "world", "genes", "division", "flows", "step", "census"],
    [
        Number("origin_x"),  # the column and row of the site (0, 0)
        Number("origin_y"),
        Number("transports"),  # whether any genome of the batch has such an action
        PerTile("type", "u1"),  # its place in the genome's list, or EMPTY or OUTSIDE
        PerTile("id", "i8"),
        PerTile("birth_tick", "u4"),
        PerTile("touching", "u1"),  # a cache: a bit for each neighbour that is a cell
        # Passed from one kernel to a later one within a step.
        PerTile("marks", "u1"),
        PerTile("choice", "u1"),  # one more than the direction that a parent claims
        # These are indexed [group, tile, lane], and have room for the longest list of morphogens in the batch.
        Number("lanes"),
        PerTile("now", "u4", items="lanes"),  # the concentrations
        PerTile("next", "u4", items="lanes"),  # which becomes `now` after a kernel that writes it
        PerTile("shares", "u4", items="lanes"),
        PerTile("biases", "i4", items="lanes"),
        PerTile("rates", "u4", items="lanes"),
        # Each world's genes, and each gene's lists, are stretches of these.
        Shared("conditions", CONDITION, read_only=True),
        Shared("terms", TERM, read_only=True),
        Shared("actions", ACTION, read_only=True),
        Shared("genes", GENE, read_only=True),
        PerWorld("parameters", PARAMETER_RECORD, read_only=True),
        Sums("totals", list(TOTALS), "TOTAL"),
    ],
    own_arguments={
        "claim_sites": [Number("turn")],
        "settle_claims": [Number("turn")],
        "survey_again": [Number("chosen_world")],
        "diffuse": [Number("turn", "uint")],
        "take_census": [Number("type_count"), Shared("censuses", "i8")],
    },
    constants={
        "LANES": LANES,
        "EMPTY": EMPTY,
        "SHARE_BITS": SHARE_BITS,
        "RATES_PER_MORPHOGEN": RATES_PER_MORPHOGEN,
        "MOST_ACTIONS": MOST["actions"],
        "MOST_TYPES": MOST["types"],
        "MOST_MORPHOGENS": MOST["morphogens"],
        **_numbered("TESTS_", CONDITION_KINDS),
        **_numbered("IS_", COMPARISONS),
        **_numbered("ACTION_", ACTION_KINDS),
    },
)
