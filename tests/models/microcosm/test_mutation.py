import functools

import numpy as np
import pytest
from support.scene import Scene, assert_even, assert_share, assert_uniform, enzyme, fighter

CLASSES = ["anabolase", "catabolase", "transmutase", "attackase", "defensase"]
FIXED_SHAPE = {"enzyme_loss_weight": 0, "enzyme_gain_weight": 0}
FIXED_CLASSES = FIXED_SHAPE | {"class_mutation_weight": 0}


def brood(enzymes=None, enval=0.5, parameters=None, copies=70, **genes):
    """The children of many copies of one parent, and their enzymes."""
    genes = {"energy": 10, "repro_threshold": 6} | genes
    outcome = Scene(enval, **(parameters or {})).cell(enzymes=enzymes, **genes).trials(copies=copies)
    return outcome.children, outcome.enzymes[outcome.enzymes.generation == 1]


def changed(values, old):
    return np.abs(values - old) > 2e-5


def test_the_optimum_stays_or_moves_by_half_its_mismatch_either_way():
    children, _ = brood(enval=0.6, optimal_enval=0.2, enval_mutation_floor=0.03)
    for value, chance in ((0.2, 0.5), (0.4, 0.25), (0, 0.25)):
        assert_share(~changed(children.optimal_enval, value), chance)


def test_the_optimum_moves_by_at_least_the_floor():
    children, _ = brood(enval=0.51, enval_mutation_floor=0.03, copies=20)
    assert set(children.optimal_enval.round(5)) == {0.47, 0.5, 0.53}


def test_the_optimum_moves_by_the_local_enval_after_the_parents_own_reactions():
    scene = Scene().cell(enzymes=[enzyme("catabolase")], energy=10, repro_threshold=6).molecules(("ABC", 1.18))
    step = (0.14 + 0.3 + 0.14 / 3) / 25 / 2
    assert np.unique(scene.trials(copies=20).children.optimal_enval) == pytest.approx(
        [0.5 - step, 0.5, 0.5 + step], abs=1e-5
    )


def test_only_the_child_mutates():
    scene = Scene(0.9).cell(
        enzymes=[enzyme("anabolase"), *fighter(9, 9)], energy=10, repro_threshold=6, mutation_rate=1
    )
    before, after = scene.trials(0, copies=10), scene.trials(copies=10)
    for name in ("optimal_enval", "repro_threshold", "decay_time", "enzyme_count"):
        assert (getattr(after.cells.at(4, 4), name) == getattr(before.cells, name)).all()
    for name in ("enval_sigma", "combat_level", "specificity"):
        assert (getattr(after.enzymes.at(4, 4), name) == getattr(before.enzymes, name)).all()


def test_the_other_genes_are_inherited_unchanged():
    genes = {"mutation_rate": 1, "post_divide_mortality": 0.25, "desired_element_reserve": 7}
    genes |= {"enval_mutation_floor": 0.125, "maintenance_cost_per_sec": 0.5}
    children, _ = brood(copies=10, **genes)
    assert {name: set(getattr(children, name)) for name in genes} == {name: {value} for name, value in genes.items()}


@pytest.mark.parametrize(
    ("gene", "old", "chance", "low", "high"),
    [
        ("repro_threshold", 5, 0.4, 4.5, 5.5),
        ("decay_time", 10_000.5, 0.4, 9000, 11_001),
        ("default_secretion_prob", 0.5, 0.4, 0.4, 0.6),
        ("enval_stress_factor", 2, 0.2, 1.7, 2.3),
    ],
)
def test_gene_rows(gene, old, chance, low, high):
    values = getattr(brood(mutation_rate=0.4, **{gene: old})[0], gene)
    assert_share(changed(values, old), chance)
    assert_uniform(values[changed(values, old)], low, high)


def test_a_mutated_decay_time_is_whole():
    assert not (brood(mutation_rate=1, decay_time=700.5, copies=10)[0].decay_time % 1).any()


@pytest.mark.parametrize(
    ("gene", "old", "end", "bound"),
    [
        ("repro_threshold", 0.1, min, 0.1),
        ("decay_time", 50, min, 50),
        ("default_secretion_prob", 0.01, min, 0),
        ("default_secretion_prob", 0.99, max, 1),
        ("enval_stress_factor", 0.001, min, 0.001),
    ],
)
def test_gene_bounds(gene, old, end, bound):
    assert end(getattr(brood(mutation_rate=1, copies=15, **{gene: old})[0], gene)) == pytest.approx(bound, abs=1e-6)


def test_combat_levels_drift_in_every_child():
    _, enzymes = brood(fighter(100, 100))
    for slot in (0, 1):
        steps = enzymes.combat_level[enzymes.slot == slot] - 100
        assert_share(steps == 0, 0.5)
        assert_even(steps[steps != 0], [-4, -3, -2, -1, 1, 2, 3, 4])
    assert brood(fighter(1, 2), copies=15)[1].combat_level.min() == 1


@pytest.mark.parametrize(
    ("kind", "field", "old", "low", "high"),
    [
        ("catabolase", "enval_sigma", 2, 1.65, 2.35),
        ("catabolase", "secretion_prob", 0.5, 0.4, 0.6),
        ("catabolase", "enval_throughput", 1, 0.8, 1.2),
        ("anabolase", "bond_multiplier", 2, 1.82, 2.18),
        ("transmutase", "downhill_harvest_fraction", 0.5, 0.46, 0.54),
    ],
)
def test_enzyme_rows_have_the_chance_mu_squared(kind, field, old, low, high):
    values = getattr(brood([enzyme(kind, **{field: old})], parameters=FIXED_CLASSES, mutation_rate=0.5)[1], field)
    assert_share(changed(values, old), 0.25)
    assert_uniform(values[changed(values, old)], low, high)


def test_the_rows_share_one_touch():
    _, enzymes = brood([enzyme("catabolase")], parameters=FIXED_CLASSES, mutation_rate=0.5)
    assert_share(changed(enzymes.enval_sigma, 0.18) & changed(enzymes.enval_throughput, 0.14), 0.125)


@pytest.mark.parametrize(
    ("kind", "field", "old", "end", "bound"),
    [
        ("catabolase", "enval_sigma", 0.02, min, 0.02),
        ("catabolase", "secretion_prob", 0.01, min, 0),
        ("catabolase", "secretion_prob", 0.99, max, 1),
        ("catabolase", "enval_throughput", 0, min, 0.01),
        ("anabolase", "bond_multiplier", 1.02, min, 1.01),
        ("transmutase", "downhill_harvest_fraction", 0.01, min, 0),
        ("transmutase", "downhill_harvest_fraction", 0.99, max, 1),
    ],
)
def test_enzyme_bounds(kind, field, old, end, bound):
    _, enzymes = brood([enzyme(kind, **{field: old})], parameters=FIXED_CLASSES, mutation_rate=1, copies=15)
    assert end(getattr(enzymes, field)) == pytest.approx(bound, abs=1e-6)


def test_the_other_enzyme_fields_never_mutate():
    _, enzymes = brood(
        [enzyme("anabolase"), enzyme("catabolase")], parameters=FIXED_CLASSES, mutation_rate=1, copies=15
    )
    for name in ("enval_energy_fraction", "enval_release_fraction", "enval_pump"):
        assert len(set(getattr(enzymes, name))) == 1
    assert set((enzymes.bond_cost_fraction + enzymes.bond_harvest_fraction).round(4)) == {0.7, 1}


def specificities(old, rate=1):
    return brood([enzyme("anabolase", specificity=old)], parameters=FIXED_CLASSES, mutation_rate=rate)[1].specificity


def test_specificity_gains_or_drops_one_element_with_even_odds():
    new = specificities("AB", rate=0.5)
    assert_share(new != "AB", 0.25)
    new = new[new != "AB"]
    dropped = np.char.str_len(new) == 1
    assert_share(dropped, 0.5)
    assert_even(new[dropped], ["A", "B"])
    assert_even(new[~dropped], ["ABC", "ABD", "ABE", "ABF"])


def test_specificity_is_never_empty_and_a_full_one_can_only_drop():
    assert_even(specificities("C"), ["AC", "BC", "CD", "CE", "CF"])
    assert_even(specificities("ABCDEF"), ["ABCDEF".replace(element, "") for element in "ABCDEF"])


def test_a_class_is_drawn_with_a_fifth_of_the_chance():
    _, enzymes = brood([enzyme("anabolase")] * 4, parameters=FIXED_SHAPE, mutation_rate=0.5)
    assert_share(enzymes.enzyme_type != "anabolase", 0.25 / 5 * 4 / 5)


@functools.cache
def after_drawing_a_class(kind):
    """Every enzyme draws a class, and the other rows change nothing but specificity."""
    steps = ("sigma", "secretion", "throughput", "bond_multiplier", "harvest", "default_secretion")
    parameters = FIXED_SHAPE | {"class_mutation_weight": 1} | {f"{name}_step": 0 for name in steps}
    shared = {"enval_sigma": 0.5, "secretion_prob": 0.75, "enval_throughput": 2, "enval_pump": 1, "specificity": "E"}
    shared |= {"enval_energy_fraction": 0.25, "enval_release_fraction": 0.5}
    own = {"anabolase": shared | {"bond_multiplier": 3, "bond_cost_fraction": 0.5}, "catabolase": shared}
    parent = enzyme(kind, **own.get(kind, {"combat_level": 900}))
    return brood([parent], parameters=parameters, mutation_rate=1, default_secretion_prob=0.375)[1]


OWN_DEFAULTS = {
    "anabolase": {"bond_multiplier": 1.18, "bond_cost_fraction": 0.7},
    "catabolase": {"bond_harvest_fraction": 1},
    "transmutase": {"downhill_harvest_fraction": 0.18},
}
THROUGHPUTS = {"anabolase": 0.18, "catabolase": 0.14, "transmutase": 0.04}


def assert_fields(enzymes, expected):
    assert len(enzymes) > 100
    for name, value in expected.items():
        assert getattr(enzymes, name) == pytest.approx(value, abs=2e-5), name


def assert_class_defaults(enzymes, kind):
    usual = {"enval_energy_fraction": 2 / 3, "enval_release_fraction": 1 / 3, "enval_pump": 0.3}
    assert_fields(enzymes, usual | OWN_DEFAULTS[kind] | {"enval_throughput": THROUGHPUTS[kind]})
    assert_uniform(enzymes.enval_sigma, 0.16, 0.24)


def assert_fresh_levels(enzymes):
    levels = enzymes.combat_level[np.isin(enzymes.enzyme_type, CLASSES[3:])]
    assert (levels.mean(), levels.std()) == pytest.approx((100, 10), abs=1)


@pytest.mark.parametrize("old", ["anabolase", "attackase"])
def test_the_class_is_one_of_five_and_a_combat_class_gives_a_fresh_level(old):
    assert_even(after_drawing_a_class(old).enzyme_type, CLASSES)
    assert_fresh_levels(after_drawing_a_class(old))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("anabolase", "anabolase"),
        ("anabolase", "catabolase"),
        ("anabolase", "transmutase"),
        ("catabolase", "anabolase"),
    ],
)
def test_a_metabolic_enzyme_keeps_all_but_the_own_fields_of_another_class(old, new):
    enzymes = after_drawing_a_class(old)
    enzymes = enzymes[enzymes.enzyme_type == new]
    kept = {
        "enval_sigma": 0.5,
        "secretion_prob": 0.75,
        "enval_throughput": 2,
        "enval_pump": 1,
        "enval_energy_fraction": 0.25,
    }
    assert_fields(
        enzymes, kept | ({"bond_multiplier": 3, "bond_cost_fraction": 0.5} if old == new else OWN_DEFAULTS[new])
    )
    assert all("E" in specificity for specificity in enzymes.specificity)


@pytest.mark.parametrize(
    ("new", "specificity"), [("anabolase", "ABC"), ("catabolase", "ABC"), ("transmutase", "ABCDEF")]
)
def test_a_combat_enzyme_that_turns_metabolic_takes_the_defaults(new, specificity):
    enzymes = after_drawing_a_class("attackase")
    enzymes = enzymes[enzymes.enzyme_type == new]
    assert_class_defaults(enzymes, new)
    assert_fields(enzymes, {"secretion_prob": 0.375})
    assert set(enzymes.specificity) == {specificity}


@pytest.mark.parametrize(("count", "lost", "gained"), [(3, 0.15, 0.85 * 0.15), (1, 0, 0.15), (10, 0.15, 0)])
def test_an_enzyme_is_lost_or_failing_that_gained(count, lost, gained):
    children, _ = brood(fighter(0, 9) * count, mutation_rate=0.5, copies=100)
    assert_share(children.enzyme_count == count - 1, lost)
    assert_share(children.enzyme_count == count + 1, gained)


def test_the_last_enzyme_takes_the_place_of_a_lost_one():
    parameters = {"class_mutation_weight": 0, "enzyme_loss_weight": 1, "combat_level_keep": 1}
    _, enzymes = brood(
        [enzyme("defensase", combat_level=n) for n in (1, 2, 3, 4)], parameters=parameters, mutation_rate=1
    )
    assert_even(map(tuple, enzymes.combat_level.reshape(-1, 3)), [(4, 2, 3), (1, 4, 3), (1, 2, 4), (1, 2, 3)])


def test_a_gained_enzyme_goes_at_the_end_with_its_class_defaults():
    _, enzymes = brood(parameters=FIXED_CLASSES | {"enzyme_gain_weight": 1}, mutation_rate=1)
    assert set(enzymes.enzyme_type[enzymes.slot == 0]) == {"defensase"}
    gained = enzymes[enzymes.slot == 1]
    assert_even(gained.enzyme_type, CLASSES)
    assert_fresh_levels(gained)
    for kind in CLASSES[:3]:
        assert_class_defaults(gained[gained.enzyme_type == kind], kind)
    metabolic = gained[gained.combat_level == 0]
    assert_uniform(metabolic.secretion_prob, 0, 1)
    assert_even(np.char.str_len(metabolic.specificity), [1, 2, 3])
    assert_even("".join(metabolic.specificity), "ABCDEF")


def test_a_gene_saturates_at_its_limit_and_that_is_counted():
    outcome = Scene().cell(energy=3000, repro_threshold=2000, mutation_rate=1).trials(copies=20)
    assert outcome.children.repro_threshold.max() == 2000
    assert outcome.statistics["saturations"] == (outcome.children.repro_threshold == 2000).sum()
