"""A small world in which much happens, with edits of every kind, keeps what every model promises."""

from support.contract import PATCH, LargeModelContract
from support.worlds import BUSY


class TestMicrocosm(LargeModelContract):
    model = "microcosm"
    digests = {1: "cdf68565fd64e37a"}
    parameters = BUSY | {"breakdown_prob": 0.05}
    other_values = {
        "formula": "B2",
        "specimen": {"enzymes": [{"enzyme_type": "defensase"}]},
        "patch": {"genome": {"mutation_rate": 0.5}},
    }
    told_elsewhere = ("build_wall", "remove_wall", "set_flow", "set_feed", "hold_enval", "reset_landscape")
    # With so little room, ticks halt and resume too.
    before_oclgrind = "from workbench.models.microcosm import layout; layout.origin_room = lambda tiles: 8"

    def edits(self, run):
        for kind in ("add_enval", "set_enval", "clear_molecules", "add_molecules", "kill"):
            yield kind, PATCH, {}
        yield "place_founders", PATCH, {"density": 0.5}
        yield "place_specimen", PATCH, {"specimen": {"enzymes": [{"enzyme_type": "attackase"}]}}
        yield "patch_genome", PATCH, {"patch": {"genome": {"mutation_rate": 1}}}
        yield "knock_out", PATCH, {"enzyme_type": "attackase"}
        yield "set_parameters", None, {"diffusion_base": 0.3}
