"""A small world in which much happens, with edits of every kind, keeps what every model promises."""

from support.contract import PATCH, BuiltInContract

from workbench.runs.scenario import choose_scenario

HEALING = choose_scenario("morphogenesis", "healing").parameters
GENOME = HEALING["genome"] | {
    "morphogens": [*HEALING["genome"]["morphogens"], *({"id": identity} for identity in (2, 3, 4))],
    "actions": [
        *HEALING["genome"]["actions"],
        {"id": 20, "kind": "transport", "amounts": {0: 0.3, 4: -0.5}},
        {"id": 21, "kind": "die"},
        {"id": 22, "kind": "change morphogens", "amounts": {4: 3}},
    ],
    "conditions": [*HEALING["genome"]["conditions"], {"id": 20, "morphogen": 1, "threshold": 7}],
    "genes": [
        *HEALING["genome"]["genes"],
        {"id": 20, "activators": [5], "actions": [20, 22]},
        {"id": 21, "activators": [20], "inhibitors": [0], "actions": [21]},
    ],
}


class TestMorphogenesis(BuiltInContract):
    model = "morphogenesis"
    digests = {1: "9bb61d467710f002"}
    parameters = HEALING | {"width": 13, "height": 11, "genome": GENOME, "diffusion_steps": 2}

    def edits(self, run):
        for kind in ("cut", "paint_cells", "set_morphogen"):
            yield kind, PATCH, {}
        yield "set_type", PATCH, {"type": 1}
        yield "paint_palette", {"x": 3, "y": 4}, {}
        yield "set_parameters", None, {"max_concentration": 60, "genome": HEALING["genome"]}
