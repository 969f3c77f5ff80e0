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


def _comparisons(what: str) -> list[Opcode]:
    name = what.replace(" ", "_")
    return [
        Opcode(f"more_{name}_{one}_than_{other}", f"more {what} {_WHERE[one]} than {_WHERE[other]}")
        for one, other in _RIVALS
    ]


def _each_side(name: str, words: str, *sides: str) -> list[Opcode]:
    return [Opcode(name.format(side), words.format(_WHERE[side])) for side in sides]


CONDITIONS = Opcodes(
    "IF",
    Opcode("poor_tile", "its tile's organic < 2p"),
    Opcode(
        "poor_tile_twin",
        "its tile's organic < 2p (≥ if repaired)",
        "It is the twin of 0 by a slip in the original; `repair_condition_1` makes it the opposite.",
    ),
    Opcode("energy_above", "energy > 2p"),
    Opcode("energy_below", "energy < 2p"),
    Opcode("level_divides", "level + 1 divides p"),
    Opcode("level_is_a_multiple", "p + 1 divides level"),
    Opcode("level_above", "level > p"),
    Opcode("level_below", "level < p"),
    Opcode("energy_has_not_fallen", "energy has not fallen", "In this tick."),
    Opcode("energy_has_fallen", "energy has fallen", "In this tick."),
    Opcode("block_organic_above", "its block's organic > 18p"),
    Opcode("block_organic_below", "its block's organic < 18p"),
    Opcode("block_charge_above", "its block's charge > 18p"),
    Opcode("block_charge_below", "its block's charge < 18p"),
    Opcode("more_charge_than_organic", "its block has more charge than organic"),
    Opcode("less_charge_than_organic", "its block has less charge than organic"),
    Opcode("food_is_near", "an edible cell is near", "At L, A, R or a forward corner."),
    Opcode("all_sides_free", "left, ahead and right are free"),
    *_each_side("free_{}", "the tile {} is free", "left", "ahead", "right"),
    *_each_side("not_free_{}", "the tile {} is not free", "left", "ahead", "right"),
    Opcode("attached", "it is attached"),
    Opcode("chance", "a random byte ≥ p"),
    *_comparisons("light"),
    *_comparisons("charge"),
    *_each_side("much_charge_{}", "the charge {} > 18p", "right", "ahead", "left"),
    *_comparisons("organic"),
    *_each_side("much_organic_{}", "the organic {} > 18p", "ahead", "right", "left"),
    *_comparisons("free tiles"),
    *_each_side("many_free_tiles_{}", "the free tiles {} > p mod 10", "ahead", "right", "left"),
    *_each_side("organic_poison_{}", "organic poisons the tile {}", "ahead", "left", "right"),
    *_each_side("charge_poison_{}", "charge poisons the tile {}", "ahead", "left", "right"),
    *_each_side("poison_{}", "the tile {} is poisoned", "ahead", "left", "right"),
)

BODY_COMMANDS = Opcodes(
    "BODY",
    Opcode("wait", "wait"),
    Opcode("fly_off_as_seed", "fly off as a seed", "It detaches, and has 8 ticks of rest."),
    Opcode("become_resting_seed", "become a resting seed", "It has 8 ticks of rest."),
    Opcode("become_flying_seed", "become a flying seed", "It has 8 ticks of rest, and flies once it is detached."),
    Opcode("feed_parent_and_die", "feed the parent and die"),
    Opcode("detach", "detach"),
    *(
        Opcode(f"push_{what}_{side}", f"push {what} {side}", "All that its tile has.")
        for what in ("charge", "organic")
        for side in ("left", "right", "ahead")
    ),
    Opcode("shoot_bullet", "shoot a bullet", "It pays 50 for a seed with 30 energy and 30 rest."),
    Opcode("shoot_offspring", "shoot offspring", "The seed has all its energy less 20, and from 5 to 44 rest."),
    Opcode("scatter_energy", "scatter energy as organic", "It needs 12, keeps 3, and shares the rest over its block."),
)
"""What an attached sprout can do."""

_MAY_STAY = "It fails if it does not move."
_TURNS = ("right", "left", "around")

LONE_COMMANDS = Opcodes(
    "LONE",
    Opcode("step", "step", f"Any step goes ahead, and costs 1. {_MAY_STAY}"),
    *(Opcode(f"turn_{way}", f"turn {way}") for way in _TURNS),
    *(Opcode(f"turn_{way}_and_step", f"turn {way} and step", _MAY_STAY) for way in _TURNS),
    Opcode("attach", "attach to wood", "It becomes a fed child of the wood at A, and fails if there is none."),
    Opcode("turn_at_random", "turn at random", "Right or left, each with chance 0.3."),
    Opcode("turn_at_random_and_step", "turn at random and step", _MAY_STAY),
    *(
        Opcode(f"pull_{what}_{side}", f"pull {what} from {source}", "To its own tile. It fails if it gets none.")
        for what in ("organic", "charge")
        for side, source in (("left", "the left"), ("ahead", "ahead"), ("right", "the right"))
    ),
    Opcode("bite", "bite", "It pays 1 to bite its eight neighbours, and fails if it catches none."),
    Opcode("absorb_charge", "absorb charge", "It draws up to 6, and fails if its share was 6 or less."),
)
"""What a lone sprout can do."""


def manual_tables() -> list[str]:
    return [
        BODY_COMMANDS.markdown("An attached sprout's command"),
        LONE_COMMANDS.markdown("A lone sprout's command"),
        CONDITIONS.markdown("Holds if"),
    ]


if __name__ == "__main__":
    print(*manual_tables(), sep="\n")
