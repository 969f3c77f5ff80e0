"""The contract as the built-in models keep it."""

from workbench.models.registry import model_named
from workbench.testing import Contract

PATCH = {"x": 3, "y": 4, "radius": 2}


class BuiltInContract(Contract):
    needs_every_driver = True
    needs_trials = True

    def test_its_work_is_counted_for_bench(self):
        assert "cell_steps" in [statistic.name for statistic in model_named(self.model).statistics]
