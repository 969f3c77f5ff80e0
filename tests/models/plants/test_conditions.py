"""All 68 conditions, against a plain reading of their definitions."""

import random

import numpy as np
import pytest
from support.plot import SIDE, SUCCESS, Plot, asking

from workbench.models.plants.genes import sentence, slots
from workbench.models.plants.model import PLANTS
from workbench.models.plants.opcodes import BODY_COMMANDS, CONDITIONS, LONE_COMMANDS, manual_tables
from workbench.models.plants.tables import DIRECTIONS, STEPS


def truths(plot, x, y, cell, p):
    """For each id but 25."""
    organic, charge = plot.soil["organic"], plot.soil["charge"] / 10_000
    kinds = {(tile % SIDE, tile // SIDE): fields["type"] for tile, (fields, _) in plot._cells.items()}
    poisoned = (organic >= 512) | (charge >= 512)
    free = ~poisoned & (plot.soil["wall"] == 0)
    for other_x, other_y in kinds:
        free[other_y, other_x] = False
    steps = {
        side: STEPS[(DIRECTIONS.index(cell["facing"]) + turn) % 4] for side, turn in zip("LAR", (-1, 0, 1), strict=True)
    }

    def at(side, distance=1):
        return (y + steps[side][1] * distance) % SIDE, (x + steps[side][0] * distance) % SIDE

    def block(values, centre):
        return np.roll(values, (1 - centre[0], 1 - centre[1]), (0, 1))[:3, :3].sum()

    def rivals(values):
        return [values[one] > values[other] for one, other in ("AR", "RA", "AL", "LA", "LR", "RL")]

    o9, c9, f9 = ({side: block(values, at(side, 2)) for side in "LAR"} for values in (organic, charge, free))
    light = {side: sum(organic[at(side, n)] * (organic[at(side, n)] < 512) for n in (1, 2, 3)) for side in "LAR"}
    own_o, own_c = block(organic, (y, x)), block(charge, (y, x))
    energy, level = cell["energy"] + cell["inbox"] - 1, cell["level"] * (cell["parent"] != "none")
    near = [*map(at, "LAR"), *(((at("A")[0] + steps[s][1]) % SIDE, (at("A")[1] + steps[s][0]) % SIDE) for s in "LR")]
    return [
        *[organic[y, x] < 2 * p] * 2,
        *(energy > 2 * p, energy < 2 * p, p % (level + 1) == 0, level % (p + 1) == 0, level > p, level < p),
        *(
            energy >= cell["energy"],
            energy < cell["energy"],
            own_o > 18 * p,
            own_o < 18 * p,
            own_c > 18 * p,
            own_c < 18 * p,
        ),
        *(own_c > own_o, own_c < own_o),
        any(kinds.get(place[::-1]) in ("sprout", "leaf", "antenna", "root") for place in near),
        all(free[at(side)] for side in "LAR"),
        *(free[at(side)] for side in "LAR"),
        *(not free[at(side)] for side in "LAR"),
        *(cell["parent"] != "none", None, *rivals(light), *rivals(c9)),
        *(c9[side] > 18 * p for side in "RAL"),
        *rivals(o9),
        *(o9[side] > 18 * p for side in "ARL"),
        *rivals(f9),
        *(f9[side] > p % 10 for side in "ARL"),
        *(values[at(side)] for values in (organic >= 512, charge >= 512, poisoned) for side in "ALR"),
    ]


def test_every_condition_on_random_ground():
    chance, seen = random.Random(1), set()
    for trial in range(30):
        plot, generator = Plot(), np.random.default_rng(trial)
        for name, unit in (("organic", 1), ("charge", 10_000)):
            plot.soil[name][:] = generator.choice([0, 100, 200, 511, 512], (SIDE, SIDE)) * unit
        asked = {}
        for place in range(100):
            x, y, condition = place % 10 * 4, place // 10 * 4, (trial * 100 + place) % len(CONDITIONS)
            p, parent = chance.choice([0, 1, 2, 3, 50, 100, 135, 255]), chance.choice(["none", "south"])
            fields = {"facing": chance.choice(DIRECTIONS), "level": chance.randrange(5), "inbox": chance.randrange(3)}
            plot.add(x, y, gene=asking(condition, p), parent=parent, **fields)
            plot.soil["organic"][y, x] = plot.soil["charge"][y, x] = 100
            if parent == "south":
                plot.add(x, y + 1, "wood", energy=0)
            for dx, dy in chance.sample([(-1, -1), (0, -1), (1, -1), (1, 0), (-1, 0), (1, 1)], chance.randrange(3)):
                if chance.random() < 0.2:
                    plot.soil["wall"][y + dy, x + dx] = 1
                else:
                    plot.add(
                        (x + dx) % SIDE, (y + dy) % SIDE, chance.choice(["sprout", "seed", "leaf", "root", "wood"])
                    )
            asked[x, y] = condition, p
        expected = {
            (x, y): truths(plot, x, y, plot._cells[y * SIDE + x][0], p)[one] for (x, y), (one, p) in asked.items()
        }
        plot.step()
        for place, (condition, p) in asked.items():
            if condition != 25:
                assert (plot.cell(*place, "gene") == SUCCESS) == expected[place], (condition, p)
                seen.add((condition, bool(expected[place])))
    assert len(seen) == 2 * 67


@pytest.mark.parametrize(
    ("conditions", "met"),
    [
        ((10, 99), True),
        ((10, 100), False),
        ((11, 100), False),
        ((56, 8), True),
        ((56, 19), False),
        ((26, 0), False),
        ((27, 0), False),
        ((10, 99, 56, 8), True),
        ((10, 99, 56, 9), False),
        ((255, 0, 10, 99), True),
    ],
)
def test_on_even_soil(conditions, met):
    assert (Plot().add(10, 10, gene=asking(*conditions)).step().cell(10, 10, "gene") == SUCCESS) == met


def test_the_twin_of_the_first_condition_can_be_made_its_opposite():
    plots = (Plot(repair_condition_1=repair).add(10, 10, gene=asking(1, 100)).step() for repair in (False, True))
    assert [plot.cell(10, 10, "gene") == SUCCESS for plot in plots] == [False, True]


def test_each_slot_of_the_random_condition_has_a_draw_of_its_own():
    plot = Plot()
    for tile in range(SIDE * SIDE):
        plot.add(tile % SIDE, tile // SIDE, gene=asking(25, 128, 25, 128))
    assert (plot.step().tables["cells"]["gene"] == SUCCESS).mean() == pytest.approx(0.25, abs=0.035)


def test_genes_read_as_sentences():
    assert [len(set(opcodes.words)) for opcodes in (CONDITIONS, BODY_COMMANDS, LONE_COMMANDS)] == [68, 15, 18]
    assert sentence([64, 35, 96, *[255] * 18], slots(32)) == "Grow leaf on the left, sprout at gene 3 ahead."
    assert sentence([0, 0, 0, 2, 50, 6, 4, 1, 2, 12, 3, 4, 15, 0, 0, 16, 5, 5, 18, 0, 0], slots(32)) == (
        "If its energy is above 100 and its level is above 4: "
        "attached, shoot a bullet, then gene 3 (gene 4 if that fails); "
        "lone, bite, then gene 5. Otherwise: go to gene 2."
    )


def test_the_manual_lists_the_opcodes_in_their_declared_words():
    page = PLANTS.home.manual.read_text("utf-8")
    stale = [table.splitlines()[0] for table in manual_tables() if table not in page]
    assert not stale, "copy them from `python -m workbench.models.plants.opcodes`"
