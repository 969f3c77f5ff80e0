"""The part of the contract that concerns a model's trials, which every device must pass before it runs the model."""

from typing import ClassVar

import pytest

from workbench.device.device import Device
from workbench.device.discovery import open_device
from workbench.device.schedule import Schedule
from workbench.models.registry import model_named
from workbench.runs.opening import new
from workbench.runs.verification.choosing import SWITCH
from workbench.runs.verification.trials import Trial, trials_of
from workbench.testing.story import Story

_HOW_TO_RECORD = "record it with `python -m workbench.testing.record_trial`"


class TrialContract(Story):
    needs_trials: ClassVar[bool] = False
    """Whether a model without trials fails. Otherwise it runs on any device that can multiply."""

    @pytest.fixture(autouse=True)
    def _use_devices_untried(self, monkeypatch: pytest.MonkeyPatch) -> None:
        """A change of the rules must fail the tests that say what to do about it, and not blame the device."""
        monkeypatch.setenv(SWITCH, "off")

    def _trials(self) -> list[Trial]:
        model = model_named(self.model)
        trials = trials_of(model)
        written = {path.stem for path in model.home.trials.glob("*.toml")}
        assert written == {trial.name for trial in trials}, f"a trial has no record for these rules; {_HOW_TO_RECORD}"
        if not trials:
            assert not self.needs_trials, f"there is no trial in {model.home.trials}"
            pytest.skip(f"no device is verified for this model: put a scenario in `trials`, and {_HOW_TO_RECORD}")
        return trials

    @pytest.mark.parametrize("schedule", [None, Schedule(1, (32, 2))], ids=["own schedule", "a GPU's schedule"])
    def test_each_trial_gives_what_was_recorded(self, schedule: Schedule | None) -> None:
        device = Device(open_device().handle, schedule) if schedule else open_device()
        for trial in self._trials():
            outcome = trial.run(device)
            assert trial.fault_in(outcome) == "", f"if that is meant, {_HOW_TO_RECORD}"
            assert trial.known.readings.keys() <= outcome.readings.keys(), f"a reading is gone; {_HOW_TO_RECORD}"

    def test_the_trials_make_every_edit(self) -> None:
        made = set()
        for trial in self._trials():
            notices = new(trial.scenario, sample_every=0).step(trial.known.ticks).take_notices()
            assert [notice for notice in notices if "was left out" in notice] == [], trial.name
            made |= {edit.data["kind"] for edit in trial.scenario.schedule if edit.tick <= trial.known.ticks}
        assert set(model_named(self.model).edits) - made == set()
