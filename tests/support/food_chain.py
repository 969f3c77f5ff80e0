"""A designed world whose chemistry is known.

Lineage 1, the feeder, joins the A and B that are laid on its tile at tick 0 into AB, and secretes them all. Lineage 2,
the eater, stands on the eight tiles around it and splits AB. Far away, lineage 3 eats the three cells of lineage 4,
which are placed beside it at tick HUNT.
"""

import workbench
from workbench.runs.scenario import Scenario

FEEDER, EATER, HUNTER, PREY = 1, 2, 3, 4
HUNT = 30
PREY_ENERGY = 7


def _placed(enzyme, where, energy=10, tick=0):
    genome = {"repro_threshold": 1000, "optimal_enval": 0, "desired_element_reserve": 0}
    specimen = {"energy": energy, "genome": genome, "enzymes": [enzyme]}
    return {"kind": "place_specimen", "specimen": specimen, "where": where, "tick": tick}


def _square(x, y, width=1, height=1):
    return {"x": x, "y": y, "width": width, "height": height}


def food_chain(**changes):
    bare = {f"initial_{kind}": 0 for kind in ("cells", "a", "b", "c", "d", "e", "f", "bc")}
    parameters = bare | {"width": 24, "height": 16, "base_enval": 0, "anabolase_substrates": 2} | changes
    tolerant = {"specificity_elements": ["A", "B"], "enval_sigma": 100, "enval_throughput": 0}
    schedule = [
        _placed({"enzyme_type": "anabolase", "secretion_prob": 1, **tolerant}, _square(5, 5)),
        _placed({"enzyme_type": "catabolase", **tolerant}, _square(4, 4, 3, 3)),
        _placed({"enzyme_type": "attackase", "combat_level": 200}, _square(17, 10)),
        {"kind": "add_molecules", "formula": "A", "where": _square(5, 5)},
        {"kind": "add_molecules", "formula": "B", "where": _square(5, 5)},
        _placed({"enzyme_type": "defensase", "combat_level": 10}, _square(16, 9, 3), PREY_ENERGY, HUNT),
    ]
    scenario = workbench.new(seed="food chain", **parameters).history.scenario
    return workbench.new(Scenario.from_json(scenario.to_json() | {"edits": schedule}))


def rows(table, *names):
    return list(zip(*(table[name].tolist() for name in names), strict=True))
