"""The same history in the middle of a larger world."""

from dataclasses import replace

import numpy as np

from workbench.errors import InputError
from workbench.runs.branch import Branch
from workbench.runs.history import History, empty_series
from workbench.runs.log import Entry
from workbench.sdk.edit import Edit
from workbench.sdk.fields import Whole


def enlarged(history: History) -> History:
    """With sides twice as long, as far as the model allows. It has no keyframes, and is owed all its samples."""
    old, model = history.scenario, history.scenario.model
    if not model.enlargeable or any(branch.rules_change for branch in history.branches):
        raise InputError("this run cannot be enlarged; start a new world of the size that you want")
    fields = [model.parameters[side] for side in ("width", "height")]
    width, height = (min(2 * old.parameters[field.name], field.high) for field in fields if isinstance(field, Whole))
    before = old.parameters["width"], old.parameters["height"]
    if (width, height) == before:
        raise InputError("the world is as large as it can be")
    dx, dy = np.subtract(model.lattice.origin(width, height), model.lattice.origin(*before))

    def moved(edit: Edit) -> Edit:
        if edit.sites is None:
            return edit
        y, x = np.divmod(edit.sites, before[0])
        return replace(edit, sites=((y + dy) * width + x + dx).astype(np.int32), size=(width, height))

    schedule = tuple(
        one if (edit := old.edit_of(one)).sites is None else replace(one, data=moved(edit).to_json())
        for one in old.schedule
    )
    scenario = replace(
        old, parameters={**old.parameters, "width": width, "height": height}, schedule=schedule, notices=()
    )
    entries = {
        entry: Entry(entry.number, entry.tick, moved(entry.edit)) for one in history.branches for entry in one.log
    }
    branches = [
        Branch(
            branch.number,
            branch.rules_version,
            empty_series(scenario),
            tuple(entries[entry] for entry in branch.log),
            branch.end,
            branch.bookmarks,
            owed=[*branch.series.ticks.tolist(), *branch.owed],
        )
        for branch in history.branches
    ]
    larger = History(scenario, branches, history.branch.number, history.sample_every)
    larger.keyframe_budget = history.keyframe_budget
    larger.measures = history.measures
    larger.attachments = history.attachments
    larger.last_deleted = history.last_deleted
    return larger
