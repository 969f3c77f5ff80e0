"""A small world in which much happens, with edits of every kind, keeps what every model promises."""

from support.contract import PATCH, BuiltInContract

from workbench.runs.scenario import choose_scenario


class TestPairRules(BuiltInContract):
    model = "pair-rules"
    digests = {1: "9d3544d7c4b1d919"}
    parameters = choose_scenario("pair-rules", "pasture").parameters | {"width": 20, "height": 12}

    def edits(self, run):
        yield "paint", PATCH, {"type": 3}
        yield "shuffle", {"x": 9, "y": 9, "radius": 3}, {}
        yield "set_parameters", None, {"rule": run.parameters["rule"].replace("0.05", "0.2")}
