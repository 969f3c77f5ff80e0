"""For each model, a small world in which much happens, and edits of every kind for it."""

from support.worlds import BUSY
from workbench.models.atoms.reactions import FORAGING, INGESTING
from workbench.runs.scenario import Scenario, choose_scenario

_PATCH = {"x": 3, "y": 4, "radius": 2}
_HEALING = choose_scenario("morphogenesis", "healing").parameters
_GENOME = _HEALING["genome"] | {
    "morphogens": [*_HEALING["genome"]["morphogens"], *({"id": identity} for identity in (2, 3, 4))],
    "actions": [
        *_HEALING["genome"]["actions"],
        {"id": 20, "kind": "transport", "amounts": {0: 0.3, 4: -0.5}},
        {"id": 21, "kind": "die"},
        {"id": 22, "kind": "change morphogens", "amounts": {4: 3}},
    ],
    "conditions": [*_HEALING["genome"]["conditions"], {"id": 20, "morphogen": 1, "threshold": 7}],
    "genes": [
        *_HEALING["genome"]["genes"],
        {"id": 20, "activators": [5], "actions": [20, 22]},
        {"id": 21, "activators": [20], "inhibitors": [0], "actions": [21]},
    ],
}
_UNRULY = [
    {"pattern": ".../.c./...", "action": "create", "y": 2, "type": "7", "delay": 3, "duration": 2},
    {"pattern": ".../.7./...", "action": "unbond", "y": -2, "type": "c", "delay": 1},
    {"pattern": ".*./.7./...", "action": "orient", "y": 1, "direction": 3, "mirror": True},
    {"pattern": "*../.7./...", "action": "destroy", "type": "7"},
]

PARAMETERS = {
    "microcosm": BUSY | {"breakdown_prob": 0.05},
    "plants": {"width": 19, "height": 13, "founder_spacing": 1, "mutation_chance": 0.5, "founder_energy": 90},
    "pair-rules": choose_scenario("pair-rules", "pasture").parameters | {"width": 20, "height": 12},
    "morphogenesis": _HEALING | {"width": 13, "height": 11, "genome": _GENOME, "diffusion_steps": 2},
    "atoms": {
        "width": 13,
        "height": 11,
        "patches_min": 3,
        "patches_max": 3,
        "rules": [*INGESTING, *FORAGING, *_UNRULY],
    },
}


def lively(model, **changes):
    return Scenario.from_json({"model": model, "parameters": PARAMETERS[model] | changes})


def _edits_of_atoms(run):
    yield "delete_atoms", {"x": 0, "y": 0, "width": 7, "height": 5}, {}
    yield "place_maxwell", None, {"x": 2, "y": 2}
    yield "place_atoms", [4, 5], {"type": "4"}
    one, other = [0, 0, *run.cells()["id"].tolist()][-2:]
    yield "bond", None, {"cell": one, "other": other}
    yield "drag", None, {"cell": one, "x": 6, "y": 6}
    yield "unbond", None, {"cell": one, "other": other}
    yield "change_atom", None, {"cell": one, "type": "c", "direction": "SW"}
    yield "paint_food", _PATCH, {}
    yield "set_parameters", None, {"restitution": 0.5, "rules": [*INGESTING, *FORAGING]}


_EDITS = {
    "microcosm": lambda _: [
        *((kind, _PATCH, {}) for kind in ("add_enval", "set_enval", "clear_molecules", "add_molecules", "kill")),
        ("place_founders", _PATCH, {"density": 0.5}),
        ("place_specimen", _PATCH, {"specimen": {"enzymes": [{"enzyme_type": "attackase"}]}}),
        ("patch_genome", _PATCH, {"patch": {"genome": {"mutation_rate": 1}}}),
        ("knock_out", _PATCH, {"enzyme_type": "attackase"}),
        ("set_parameters", None, {"diffusion_base": 0.3}),
    ],
    "plants": lambda _: [
        *((kind, _PATCH, {}) for kind in ("set_soil", "add_soil", "kill", "build_wall")),
        ("remove_wall", {"x": 3, "y": 4, "radius": 1}, {}),
        ("place_specimen", _PATCH, {"specimen": {"genes": [[0, 0, 64, *[255] * 18]] * 32}}),
        ("patch_genome", _PATCH, {"patch": [{"gene": 0, "byte": 0, "value": 80}]}),
        ("place_founders", None, {"density": 0.5}),
        ("set_parameters", None, {"light_base": 20}),
    ],
    "pair-rules": lambda run: [
        ("paint", _PATCH, {"type": 3}),
        ("shuffle", {"x": 9, "y": 9, "radius": 3}, {}),
        ("set_parameters", None, {"rule": run.parameters["rule"].replace("0.05", "0.2")}),
    ],
    "morphogenesis": lambda _: [
        *((kind, _PATCH, {}) for kind in ("cut", "paint_cells", "set_morphogen")),
        ("set_type", _PATCH, {"type": 1}),
        ("paint_palette", {"x": 3, "y": 4}, {}),
        ("set_parameters", None, {"max_concentration": 60, "genome": _HEALING["genome"]}),
    ],
    "atoms": _edits_of_atoms,
}


def edits_of(run):
    """Each as a kind, a region and arguments. Some of them fit only after those before them."""
    return list(_EDITS[run.model.name](run))


def edit_in_every_way(run):
    for kind, where, arguments in _EDITS[run.model.name](run):
        run.edit(kind, where, **arguments)
    return run
