"""A saved run that every run of a sweep goes on from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from workbench.runs.edit_parsing import RESEED, SET_PARAMETERS, edit_from_json, make_edit
from workbench.runs.history import History
from workbench.runs.keyframes import Keyframe
from workbench.runs.runfile import Saved, resumable
from workbench.runs.scenario import Scheduled
from workbench.sdk.fields import Values
from workbench.sdk.state import LAST_TICK, State


@dataclass(frozen=True)
class Start:
    saved: Saved
    """It has one branch, which ends where it stands."""

    @staticmethod
    def at(saved: Saved) -> Start:
        """Where the run stood when it was saved. Any later edits are left behind."""
        # Only a replay could clear a past that is in doubt, and the sweep needs no more than the present.
        history = saved.history.without_replays() if saved.is_in_doubt else saved.history.copy()
        present = resumable(replace(saved, history=history))
        old = history.branch
        own = History(history.scenario, [old.until(present.state.tick, present.log, 1, old.rules_version)])
        for keyframe in history.keyframes:
            if keyframe.is_origin and keyframe.lies_on(own.branch):
                own.keep(keyframe)
        return Start(Saved(own, present, saved.statistics))

    @property
    def keyframe(self) -> Keyframe:
        return self.saved.present

    @property
    def state(self) -> State:
        return self.keyframe.state

    @cached_property
    def identity(self) -> object:
        """Equal for two starts that have the same future."""
        return self.state.digest(), self.saved.history.scenario.to_json()

    def _shifted(self, scheduled: Scheduled) -> list[Scheduled]:
        """What is left of an edit after its tick 0, in the world's own ticks."""
        tick, due = self.state.tick, scheduled.next_from(1)
        if due is None or tick + due > LAST_TICK:
            return []
        return [replace(scheduled, tick=tick + due, until=min(LAST_TICK, tick + scheduled.until))]

    def history(self, seed: str, parameters: Values, edits: Sequence[Scheduled]) -> History:
        """Of a run that goes on from `keyframe` with this seed and these parameters. The edits count from there.

        What is due at once is logged, as a scenario's edits of that tick have been made already.
        """
        past, tick, present = self.saved.history, self.state.tick, self.state.parameters
        model = past.scenario.model
        logged = [make_edit(model, present, RESEED, {"seed": seed})]
        if parameters:
            logged.append(make_edit(model, present, SET_PARAMETERS, parameters))
            past.scenario.check_not_overridden(parameters, present, after=tick)
            present = {**present, **logged[-1].arguments}
            model.check_parameters(present)
        for scheduled in edits:
            if scheduled.tick == 0:
                logged.append(edit := edit_from_json(model, present, scheduled.data))
                is_setting = edit.kind == SET_PARAMETERS
                changes = edit.arguments if is_setting else model.edits.parameters_set_by(edit, present)
                present = {**present, **changes}
        later = [shifted for scheduled in edits for shifted in self._shifted(scheduled)]
        history = History(replace(past.scenario, schedule=(*past.scenario.schedule, *later)), [past.branch.copy()])
        for keyframe in past.keyframes:
            history.keep(keyframe)
        for edit in logged:
            history.record(tick, edit)
        return history
