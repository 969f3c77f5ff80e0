"""Every constant of the model."""

from workbench.errors import InputError
from workbench.models.microcosm.landscape_parameters import LANDSCAPE, OPTIONAL_STEPS
from workbench.models.microcosm.tables import (
    BOND_MULTIPLIER_LIMIT,
    DECAY_LIMIT,
    ELEMENTS,
    ENERGY_LIMIT,
    ENVAL_LIMIT,
    ENZYME_FIELDS,
    ENZYME_SLOTS,
    FLOW_LIMIT,
    GENES,
    LEVEL_LIMIT,
    LONGEST_PERIOD,
    METABOLIC_TYPES,
    OWN_FRACTIONS,
    SIGMA_LIMIT,
    STRESS_LIMIT,
    THRESHOLD_LIMIT,
    fraction,
)
from workbench.sdk.columns import LONGEST_SIDE, grouped
from workbench.sdk.field_values import encoded
from workbench.sdk.fields import FRACTION_BITS, ONE, TINY, Letters, Real, Switch, Values, Whole, by_name

SOUP = {"A": 1, "B": 0.6, "C": 0.45, "D": 0.12, "E": 0.08, "F": 0.05, "BC": 0.05}


def _share(name: str, default: float, help: str) -> Real:
    return Real(name, default, help, 0, 1)


def _uniform(name: str, ends: tuple[float, float], what: str, low: float, high: float, unit: str = "") -> list[Real]:
    return [
        Real(f"{name}_min", ends[0], f"The least {what}.", low, high, unit=unit),
        Real(f"{name}_max", ends[1], f"The greatest {what}.", low, high, unit=unit),
    ]


def _per_element(prefix: str, values: tuple[float, ...], help: str, low: float, high: float) -> list[Real]:
    pairs = zip(ELEMENTS, values, strict=True)
    return [Real(f"{prefix}_{element.lower()}", value, help.format(element), low, high) for element, value in pairs]


def _per_class(suffix: str, values: tuple[float, ...], help: str, high: float) -> list[Real]:
    pairs = zip(METABOLIC_TYPES, values, strict=True)
    return [Real(f"{name}_{suffix}", value, help.format(name), 0, high) for name, value in pairs]


BASE_ENVAL = Real(
    "base_enval",
    None,
    "The enval that every tile starts with. If unset, it is drawn at random.",
    -ENVAL_LIMIT,
    ENVAL_LIMIT,
    optional=True,
)
_DT = Real("dt", 0.01, "The simulated time that one tick stands for.", 0.0001, 1, unit="s")

_WORLD = grouped(
    "World",
    Whole("width", 320, "Tiles across.", 8, LONGEST_SIDE, unit="tiles"),
    Whole("height", 240, "Tiles down.", 8, LONGEST_SIDE, unit="tiles"),
    Whole("initial_cells", 32, "How many cells the world starts with, at most one for each tile.", 0, LONGEST_SIDE**2),
    BASE_ENVAL,
    Real("base_enval_spread", 1, "If base_enval is unset, it is drawn at most this far from 0.", 0, ENVAL_LIMIT),
    *(
        _share(f"initial_{kind.lower()}", p, f"The chance that a tile starts with one {kind}.")
        for kind, p in SOUP.items()
    ),
    _DT,
    Whole("max_enzymes", ENZYME_SLOTS, "The most enzymes in a genome.", 3, ENZYME_SLOTS),
    live=False,
)

_FOUNDERS = grouped(
    "Founders",
    *_uniform("founder_energy", (1.2, 3), "energy of a founder", TINY, ENERGY_LIMIT, "energy"),
    Real(
        "optimal_enval_spread",
        0.1,
        "How far a founder's optimal enval may be from the world's mean enval.",
        0,
        ENVAL_LIMIT,
    ),
    *_uniform(
        "repro_threshold",
        (2, 8),
        "repro_threshold (the energy needed to divide) of a founder",
        TINY,
        THRESHOLD_LIMIT,
        "energy",
    ),
    *_uniform("decay_time", (700, 2700), "decay_time (how long it can starve) of a founder", TINY, DECAY_LIMIT, "s"),
    *(gene for gene in GENES.values() if gene.default is not None),
    fraction("anabolase_secretion_prob", 0.12, "The chance that a founder's anabolase releases a spare product."),
    fraction(
        "catabolase_secretion_prob",
        0.15,
        "A founder's catabolase's chance of secretion. It matters only if the enzyme mutates into another class.",
    ),
    live=False,
)

_ENVIRONMENT = grouped(
    "Environment",
    _share("enval_smoothing", 0.18, "The share of the way that enval moves, each tick, toward its 3 × 3 mean."),
    Whole("sensing_radius", 2, "A cell senses the mean enval of the tiles up to this far away.", 1, 2, unit="tiles"),
    Real("diffusion_base", 0.01, "The diffusion rate of a molecule with no polarity.", 1 / LONGEST_PERIOD, 1),
    _share("diffusion_polarity", 0.04, "A molecule's diffusion rate rises by this times its polarity / (atoms + 1)."),
    Real("diffusion_max", 0.04, "The greatest diffusion rate.", 1 / LONGEST_PERIOD, 1),
    Real(
        "breakdown_prob",
        None,
        "If set, the chance that a molecule on a tile falls apart when it is its turn to move.",
        0,
        1,
        optional=True,
    ),
    live=True,
)

_ELEMENTS = grouped(
    "Elements",
    *_per_element("energy", (0.5, 1, 0.9, 4, 3, -0.2), "The energy of an atom of {}.", -100, 100),
    *_per_element(
        "polarity", (0.9, 0.4, 0.2, 0.1, 1, 0.6), "The polarity of {}. Polar molecules diffuse faster.", 0, 100
    ),
    *_per_element("mass", (1, 1.2, 1.4, 1.8, 0.8, 1), "The mass of {}. It is shown, but has no effect.", 0, 100),
    live=True,
)

_METABOLISM = grouped(
    "Metabolism",
    *_per_class(
        "rate", (0.85, 0.98, 0.3), "How often {}s act: at the optimal enval, the chance is this times gate_gain.", 1
    ),
    *_per_class("cost", (0.005, 0.006, 0.12), "The energy that each {} reaction costs.", 100),
    Real("gate_gain", 1.2, "At the optimal enval, an enzyme's chance to act is this times its class's rate.", 0, 100),
    Whole("anabolase_substrates", 3, "The most molecules that an anabolase joins.", 2, 3),
    _share("fragment_share", 0.6, "When a catabolase splits a molecule, the share of atoms in the first part."),
    Whole(
        "scatter_radius",
        1,
        "How far from a cell the molecules and enval that it releases can land.",
        0,
        1,
        unit="tiles",
    ),
    Real(
        "idle_threshold",
        0.01,
        "A reaction is called off if it would move less energy and less enval than this.",
        0,
        100,
    ),
    _share("uphill_base", 0.04, "A transmutase's base chance to go uphill, to an element richer in energy."),
    _share("uphill_enval_gain", 0.35, "What a full intake of enval adds to a transmutase's chance to go uphill."),
    _share("uphill_energy_gain", 0.2, "What plenty of energy adds to a transmutase's chance to go uphill."),
    _share("uphill_energy_share", 0.5, "For uphill_energy_gain, plenty of energy is this share of repro_threshold."),
    Real(
        "uphill_energy_floor",
        0.25,
        "For uphill_energy_gain, plenty of energy is at least this much.",
        TINY,
        THRESHOLD_LIMIT,
        unit="energy",
    ),
    live=True,
)

_NEW_ENZYMES = grouped(
    "New enzymes",
    Letters("default_specificity", "ABC", "The elements that a new anabolase or catabolase works on.", ELEMENTS),
    *_uniform(
        "enval_sigma",
        (0.16, 0.24),
        "enval_sigma (the breadth of enval that it tolerates) of a new enzyme",
        TINY,
        SIGMA_LIMIT,
    ),
    *_per_class(
        "throughput", (0.18, 0.14, 0.04), "The most enval that a new {} takes in with one reaction.", FLOW_LIMIT
    ),
    *(ENZYME_FIELDS[name] for name in ("enval_energy_fraction", "enval_release_fraction", "enval_pump")),
    *(ENZYME_FIELDS[name] for name in ("bond_multiplier", *OWN_FRACTIONS.values())),
    Real("combat_level_mean", 100, "The mean level of a new attackase or defensase.", 1, LEVEL_LIMIT),
    Real("combat_level_sd", 10, "The standard deviation of a new attackase's or defensase's level.", 0, LEVEL_LIMIT),
    live=True,
)

_PHYSIOLOGY = grouped(
    "Physiology",
    Real(
        "fed_threshold",
        1e-6,
        "A cell starves in any tick in which it gains no more energy than this.",
        0,
        100,
        unit="energy",
    ),
    Real(
        "timer_relief",
        0.2,
        "How far each unit of energy from reactions turns the starvation timer back.",
        0,
        1000,
        unit="s/energy",
    ),
    Real(
        "uptake_reserves",
        2,
        "A cell takes in molecules while it holds fewer atoms than this times desired_element_reserve.",
        0,
        1000,
    ),
    Real(
        "stress_exponent",
        1.6,
        "A cell's stress grows as its distance from its optimal enval, raised to this power.",
        0.1,
        4,
    ),
    Whole("division_radius", 2, "How far from its parent a child can be born.", 1, 2, unit="tiles"),
    *_uniform("child_energy_share", (0.45, 0.55), "share of its parent's energy that a child takes", 0, 1),
    _share("child_molecule_share", 0.5, "The chance that each of its parent's molecules goes to a child."),
    live=True,
)

_MUTATION = grouped(
    "Mutation",
    _share("optimal_enval_keep", 0.5, "The chance that a child inherits optimal_enval unchanged."),
    _share(
        "optimal_enval_step",
        0.5,
        "A mutation moves optimal_enval up or down by this share of its distance from the local enval.",
    ),
    _share("repro_threshold_step", 0.1, "The greatest relative change of repro_threshold in a mutation."),
    Real(
        "repro_threshold_floor",
        0.1,
        "The lowest repro_threshold that a mutation can give.",
        TINY,
        THRESHOLD_LIMIT,
        unit="energy",
    ),
    _share("decay_time_step", 0.1, "The greatest relative change of decay_time in a mutation."),
    Whole("decay_time_floor", 50, "The lowest decay_time that a mutation can give.", 1, DECAY_LIMIT, unit="s"),
    _share("default_secretion_step", 0.1, "The greatest change of default_secretion_prob in a mutation."),
    Real(
        "stress_mutation_weight",
        0.5,
        "The chance that enval_stress_factor mutates is this times mutation_rate.",
        0,
        100,
    ),
    _share("stress_factor_step", 0.15, "The greatest relative change of enval_stress_factor in a mutation."),
    Real("stress_factor_floor", 0.001, "The lowest enval_stress_factor that a mutation can give.", 0, STRESS_LIMIT),
    _share("combat_level_keep", 0.5, "The chance that a child inherits an attack or defence level unchanged."),
    Whole("combat_level_step", 4, "The greatest change of an attack or defence level in a mutation.", 1, LEVEL_LIMIT),
    Real(
        "class_mutation_weight",
        0.2,
        "The chance that a mutating enzyme draws a new class is this times mutation_rate.",
        0,
        100,
    ),
    _share("sigma_step", 0.175, "The greatest relative change of an enzyme's enval_sigma in a mutation."),
    Real("sigma_floor", 0.02, "The lowest enval_sigma that a mutation can give.", TINY, SIGMA_LIMIT),
    _share("secretion_step", 0.1, "The greatest change of an enzyme's secretion_prob in a mutation."),
    _share("throughput_step", 0.2, "The greatest relative change of an enzyme's enval_throughput in a mutation."),
    Real("throughput_floor", 0.01, "The lowest enval_throughput that a mutation can give.", 0, FLOW_LIMIT),
    _share("bond_multiplier_step", 0.09, "The greatest relative change of bond_multiplier in a mutation."),
    Real(
        "bond_multiplier_floor",
        1.01,
        "The lowest bond_multiplier that a mutation can give.",
        TINY,
        BOND_MULTIPLIER_LIMIT,
    ),
    _share("harvest_step", 0.04, "The greatest change of downhill_harvest_fraction in a mutation."),
    Real("enzyme_loss_weight", 0.3, "The chance that a child loses an enzyme is this times mutation_rate.", 0, 100),
    Real(
        "enzyme_gain_weight",
        0.3,
        "If a child loses no enzyme, its chance to gain one is this times mutation_rate.",
        0,
        100,
    ),
    Whole("gained_elements_max", 3, "The most elements that a gained enzyme works on.", 1, len(ELEMENTS)),
    live=True,
)

_PREDATION = grouped(
    "Predation",
    Switch("predation", True, "Whether cells eat their neighbours."),
    Real(
        "meal_timer_relief",
        0.2,
        "How far each unit of energy from prey turns the starvation timer back.",
        0,
        1000,
        unit="s/energy",
    ),
    _share("enzyme_replace_prob", 0.25, "The chance that each of a prey's enzymes replaces one in a full genome."),
    live=True,
)

PARAMETERS = by_name(
    *_WORLD,
    *_FOUNDERS,
    *_ENVIRONMENT,
    *LANDSCAPE,
    *_ELEMENTS,
    *_METABOLISM,
    *_NEW_ENZYMES,
    *_PHYSIOLOGY,
    *_MUTATION,
    *OPTIONAL_STEPS,
    *_PREDATION,
)


def stored(parameters: Values) -> dict[str, int]:
    """The parameters as the integers that the kernels use, less any that is unset."""
    return encoded(PARAMETERS, parameters)


def check_maintenance(stored_cost: int, parameters: Values) -> None:
    if 0 < stored_cost * _DT.encode(parameters["dt"]) < ONE // 2:
        raise InputError(f"maintenance_cost_per_sec × dt would round to 0: it must be 0, or {0.5 / ONE:.1g} or more")


def check_parameters(parameters: Values) -> None:
    tiles = parameters["width"] * parameters["height"]
    if parameters["initial_cells"] > tiles:
        raise InputError(f"initial_cells ({parameters['initial_cells']}) is more than the world's {tiles} tiles")
    for low in (name for name in parameters if name.endswith("_min")):
        high = low.removesuffix("min") + "max"
        if parameters[low] > parameters[high]:
            raise InputError(f"{low} ({parameters[low]:g}) is above {high} ({parameters[high]:g})")
    rules = stored(parameters)
    if rules["enval_energy_fraction"] + rules["enval_release_fraction"] > 1 << FRACTION_BITS:
        raise InputError("enval_energy_fraction and enval_release_fraction add up to more than 1")
    check_maintenance(rules["maintenance_cost_per_sec"], parameters)
