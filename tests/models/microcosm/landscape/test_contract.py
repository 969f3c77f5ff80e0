"""A small world with every mechanism of the landscape keeps what every model promises."""

import numpy as np
from models.microcosm import test_contract
from support.contract import PATCH, LargeModelContract

PLAIN = test_contract.TestMicrocosm()


class TestMicrocosmWithALandscape(LargeModelContract):
    model = "microcosm"
    digests = {1: "20ea8ec0ba25f98c"}
    parameters = PLAIN.parameters | {
        "flow_rate": 0.02,
        "feed": "1.5 A + 0.5 BC@1.3 + 0.1 D3",
        "flow_swing": 0.5,
        "enval_swing": 0.05,
        "hold_rate_swing": -0.5,
        "season_length": 14,
        "dispersal": 0.3,
        "mutation_rate_step": 0.3,
        "post_divide_mortality_step": 0.02,
        "element_reserve_step": 2,
        "enval_mutation_floor_step": 0.3,
        "maintenance_cost_step": 0.3,
    }
    other_values = PLAIN.other_values | {"feed": "E", "value": 0.3, "rate": 0.2}
    before_oclgrind = PLAIN.before_oclgrind

    def edits(self, run):
        yield "build_wall", np.eye(13, 19, 5, dtype=bool), {}
        yield "remove_wall", {"x": 9, "y": 4}, {}
        yield "set_flow", PATCH, {"rate": {"gradient": "y", "from": 0, "to": 0.1}}
        yield "set_feed", PATCH, {"feed": "2 B + AC", "strength": 1.5}
        yield "hold_enval", None, {"value": np.arange(13 * 19).reshape(13, 19) / 1000, "rate": 0.1, "swing": 0.1}
        yield "reset_landscape", {"x": 0, "y": 0, "width": 19, "height": 5}, {}
        yield from PLAIN.edits(run)
