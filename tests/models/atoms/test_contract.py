"""A small world in which much happens, with edits of every kind, keeps what every model promises."""

from support.contract import PATCH, BuiltInContract

from workbench.models.atoms.maxwell import FORAGING, INGESTING

UNRULY = [
    {"pattern": ".../.c./...", "action": "create", "y": 2, "type": "7", "delay": 3, "duration": 2},
    {"pattern": ".../.7./...", "action": "unbond", "y": -2, "type": "c", "delay": 1},
    {"pattern": ".*./.7./...", "action": "orient", "y": 1, "direction": 3, "mirror": True},
    {"pattern": "*../.7./...", "action": "destroy", "type": "7"},
]


class TestAtoms(BuiltInContract):
    model = "atoms"
    digests = {1: "bcdbb6339940d53f"}
    told_elsewhere = ("place_specimen", "draw_molecule")
    parameters = {
        "width": 13,
        "height": 11,
        "patches_min": 3,
        "patches_max": 3,
        "rules": [*INGESTING, *FORAGING, *UNRULY],
    }

    def edits(self, run):
        yield "delete_atoms", {"x": 0, "y": 0, "width": 7, "height": 5}, {}
        yield "place_maxwell", None, {"x": 2, "y": 2}
        yield "place_atoms", [4, 5], {"type": "4"}
        one, other = [0, 0, *run.cells()["id"].tolist()][-2:]
        yield "bond", None, {"cell": one, "other": other}
        yield "drag", None, {"cell": one, "x": 6, "y": 6}
        yield "unbond", None, {"cell": one, "other": other}
        yield "change_atom", None, {"cell": one, "type": "c", "direction": "SW"}
        yield "paint_food", PATCH, {}
        yield "set_parameters", None, {"restitution": 0.5, "rules": [*INGESTING, *FORAGING]}
