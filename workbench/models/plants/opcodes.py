"""A gene's conditions and commands, for the kernels, the inspector and the manual alike.

`python -m workbench.models.plants.opcodes` prints the tables that docs/plants.md holds.
"""

from workbench.sdk.opcodes import Opcode, Opcodes

_WHERE = {"left": "on the left", "ahead": "ahead", "right": "on the right"}
_RIVALS = (
    ("ahead", "right"),
    ("right", "ahead"),
    ("ahead", "left"),
    ("left", "ahead"),
    ("left", "right"),
    ("right", "left"),
)
_THIS_TICK = "It compares its energy with what it had a tick ago."
_LEVEL = "The level is its depth in the plant. A lone sprout's is 0."
_AROUND = "It sums the 3 × 3 tiles around the sprout."
_TOWARD = "It looks at the 3 × 3 tiles that begin beside the sprout, on that side."
_LIGHT = "A side's light is the organic matter of its next three tiles, leaving out any that it poisons."
_FREE = "A free tile is empty and not poisoned."


def _comparisons(name: str, words: str, notes: str) -> list[Opcode]:
    return [
        Opcode(f"more_{name}_{one}_than_{other}", f"{words} {_WHERE[one]} than {_WHERE[other]}", notes)
        for one, other in _RIVALS
    ]


def _each_side(name: str, words: str, *sides: str, notes: str = "") -> list[Opcode]:
    return [Opcode(name.format(side), words.format(_WHERE[side]), notes) for side in sides]


CONDITIONS = Opcodes(
    "IF",
    Opcode("poor_tile", "its tile's organic matter is below 2p"),
    Opcode(
        "poor_tile_twin",
        "its tile's organic matter is below 2p (the opposite if repaired)",
        "It is the twin of condition 0 by a slip in the original. `repair_condition_1` makes it the opposite.",
    ),
    Opcode("energy_above", "its energy is above 2p"),
    Opcode("energy_below", "its energy is below 2p"),
    Opcode("level_divides", "its level + 1 divides p", _LEVEL),
    Opcode("level_is_a_multiple", "its level is a multiple of p + 1", _LEVEL),
    Opcode("level_above", "its level is above p", _LEVEL),
    Opcode("level_below", "its level is below p", _LEVEL),
    Opcode("energy_has_not_fallen", "its energy has not fallen", _THIS_TICK),
    Opcode("energy_has_fallen", "its energy has fallen", _THIS_TICK),
    Opcode("block_organic_above", "the organic matter around it is above 18p", _AROUND),
    Opcode("block_organic_below", "the organic matter around it is below 18p", _AROUND),
    Opcode("block_charge_above", "the charge around it is above 18p", _AROUND),
    Opcode("block_charge_below", "the charge around it is below 18p", _AROUND),
    Opcode("more_charge_than_organic", "there is more charge than organic matter around it", _AROUND),
    Opcode("less_charge_than_organic", "there is less charge than organic matter around it", _AROUND),
    Opcode(
        "food_is_near",
        "an edible cell is near",
        "It looks left, ahead, right and at the two forward corners. Wood and seeds cannot be eaten.",
    ),
    Opcode("all_sides_free", "left, ahead and right are free", _FREE),
    *_each_side("free_{}", "the tile {} is free", "left", "ahead", "right", notes=_FREE),
    *_each_side("not_free_{}", "the tile {} is not free", "left", "ahead", "right", notes=_FREE),
    Opcode("attached", "it is attached", "An attached sprout has a parent, and a lone one has none."),
    Opcode("chance", "a chance of 256 − p in 256 comes up", "It is drawn at random each time."),
    *_comparisons("light", "there is more light", _LIGHT),
    *_comparisons("charge", "there is more charge", _TOWARD),
    *_each_side("much_charge_{}", "the charge {} is above 18p", "right", "ahead", "left", notes=_TOWARD),
    *_comparisons("organic", "there is more organic matter", _TOWARD),
    *_each_side("much_organic_{}", "the organic matter {} is above 18p", "ahead", "right", "left", notes=_TOWARD),
    *_comparisons("free_tiles", "there are more free tiles", _TOWARD),
    *_each_side("many_free_tiles_{}", "more than p mod 10 tiles {} are free", "ahead", "right", "left", notes=_TOWARD),
    *_each_side("organic_poison_{}", "organic matter poisons the tile {}", "ahead", "left", "right"),
    *_each_side("charge_poison_{}", "charge poisons the tile {}", "ahead", "left", "right"),
    *_each_side("poison_{}", "the tile {} is poisoned", "ahead", "left", "right"),
)

_SOILS = {"charge": "charge", "organic": "organic matter"}

BODY_COMMANDS = Opcodes(
    "BODY",
    Opcode("wait", "wait", "It does nothing for a tick."),
    Opcode("fly_off_as_seed", "fly off as a seed", "It detaches, flies ahead for 8 ticks, and sprouts."),
    Opcode("become_resting_seed", "become a resting seed", "Once it is detached, it rests for 8 ticks and sprouts."),
    Opcode("become_flying_seed", "become a flying seed", "Once it is detached, it flies for 8 ticks and sprouts."),
    Opcode("feed_parent_and_die", "feed the parent and die", "The parent gets its energy."),
    Opcode("detach", "detach", "It becomes a lone sprout, which can walk, bite or start a plant of its own."),
    *(
        Opcode(f"push_{what}_{side}", f"push {_SOILS[what]} {side}", "It moves all that its own tile has.")
        for what in ("charge", "organic")
        for side in ("left", "right", "ahead")
    ),
    Opcode(
        "shoot_bullet",
        "shoot a bullet",
        "It pays 50 for a seed with 30 energy, which flies for 30 ticks. It fails with less than 50.",
    ),
    Opcode(
        "shoot_offspring",
        "shoot offspring",
        "A seed takes all its energy less 20, and flies for 5 to 44 ticks. It fails with less than 50.",
    ),
    Opcode(
        "scatter_energy",
        "scatter energy as organic matter",
        "It keeps 3 energy, and shares the rest over the 3 × 3 tiles around it. It fails with less than 12.",
    ),
)
"""What an attached sprout can do."""

_MAY_STAY = "It fails if it does not move."
_TURNS = ("right", "left", "around")

LONE_COMMANDS = Opcodes(
    "LONE",
    Opcode("step", "step", f"Any step goes ahead, and costs 1. {_MAY_STAY}"),
    *(Opcode(f"turn_{way}", f"turn {way}") for way in _TURNS),
    *(Opcode(f"turn_{way}_and_step", f"turn {way} and step", _MAY_STAY) for way in _TURNS),
    Opcode("attach", "attach to wood", "The wood ahead becomes its parent, and feeds it. It fails if there is none."),
    Opcode("turn_at_random", "turn at random", "It turns right or left, each with a chance of 0.3."),
    Opcode("turn_at_random_and_step", "turn at random and step", _MAY_STAY),
    *(
        Opcode(
            f"pull_{what}_{side}",
            f"pull {_SOILS[what]} from {source}",
            "It moves it to its own tile, and fails if it gets none.",
        )
        for what in ("organic", "charge")
        for side, source in (("left", "the left"), ("ahead", "ahead"), ("right", "the right"))
    ),
    Opcode("bite", "bite", "It pays 1 to bite its eight neighbours and eat them, and fails if it catches none."),
    Opcode(
        "absorb_charge",
        "absorb charge",
        "It gains up to 6 energy from its tile's charge, and fails if its share was 6 or less.",
    ),
)
"""What a lone sprout can do."""

SEEDING_COMMANDS = frozenset(
    {"fly_off_as_seed", "become_resting_seed", "become_flying_seed", "shoot_bullet", "shoot_offspring"}
)
"""These make a seed, which sprouts at gene 0."""
ENDING_COMMANDS = frozenset({"fly_off_as_seed", "become_resting_seed", "become_flying_seed", "feed_parent_and_die"})
"""After these the cell is no longer a sprout, so it goes to neither of their next genes."""
SURE_COMMANDS = frozenset(
    {"wait", "detach", "turn_left", "turn_right", "turn_around", "turn_at_random"}
    | {name for name in BODY_COMMANDS.names if name.startswith("push_")}
)
"""These cannot fail."""


def manual_tables() -> list[str]:
    return [
        BODY_COMMANDS.markdown("An attached sprout's command", with_names=True),
        LONE_COMMANDS.markdown("A lone sprout's command", with_names=True),
        CONDITIONS.markdown("Holds if", with_names=True),
    ]


if __name__ == "__main__":
    print(*manual_tables(), sep="\n")
