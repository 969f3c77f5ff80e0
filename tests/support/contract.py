"""The contract as the built-in models keep it."""

import pytest

from workbench.models.registry import model_named
from workbench.testing import Contract

PATCH = {"x": 3, "y": 4, "radius": 2}


class BuiltInContract(Contract):
    needs_every_driver = True
    needs_trials = True

    def test_its_work_is_counted_for_bench(self):
        assert "cell_steps" in [statistic.name for statistic in model_named(self.model).statistics]


class LargeModelContract(BuiltInContract):
    """For a model whose kernels take the other drivers minutes to compile."""

    @pytest.mark.slow
    def test_rusticl_gives_the_same_digests_and_csv(self, tmp_path):
        super().test_rusticl_gives_the_same_digests_and_csv(tmp_path)

    @pytest.mark.slow
    def test_oclgrind_finds_no_race_or_stray_access(self, tmp_path):
        super().test_oclgrind_finds_no_race_or_stray_access(tmp_path)
