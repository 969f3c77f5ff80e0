"""A small world in which much happens, with edits of every kind, keeps what every model promises."""

import pytest
from support.contract import PATCH, BuiltInContract

from workbench.models.pair_rules.model import PAIR_RULES
from workbench.runs.scenario import choose_scenario
from workbench.runs.verification.trials import read_trial_scenario


class TestPairRules(BuiltInContract):
    model = "pair-rules"
    digests = {1: "9d3544d7c4b1d919"}
    parameters = choose_scenario("pair-rules", "pasture").parameters | {"width": 20, "height": 12}

    def edits(self, run):
        yield "paint", PATCH, {"type": 3}
        yield "shuffle", {"x": 9, "y": 9, "radius": 3}, {}
        yield "set_parameters", None, {"rule": run.parameters["rule"].replace("0.05", "0.2")}


@pytest.mark.slow
class TestPairRulesWithPlaces(TestPairRules):
    """The same promises, with walls, distant partners and a rule that reads its place."""

    digests = {1: "5fc155c34b5b4fd4"}
    parameters = read_trial_scenario(PAIR_RULES, PAIR_RULES.home.trials / "places.toml").parameters | {"mixing": 0.3}

    def edits(self, run):
        yield "paint", PATCH, {"type": 3}
        yield "shuffle", {"x": 9, "y": 9, "radius": 3}, {}
        yield "set_parameters", None, {"rule.copying": 0.6, "mixing": 0.7}
