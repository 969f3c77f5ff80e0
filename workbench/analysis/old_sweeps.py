"""What the rows of a sweep mean if version 0.2.0 made them.

It gave a factor only to the new world, so a scenario's `set_parameters` edit could override it. It kept a region's
tiles at any size of world. And it ended a run at extinction, even if a later edit would have brought new cells.
It also misread some pair rules.
"""

import json
from dataclasses import replace
from pathlib import Path

from workbench.analysis.plans import Plan
from workbench.analysis.sweep_runs import Row, may_be_refilled
from workbench.errors import InputError, within
from workbench.files import parse_toml, read_text, refusing_damage
from workbench.runs.scenario import Scenario, archive_for
from workbench.sdk.field_values import parse_changes
from workbench.seeds import replicate_seed

ROW_FORMAT = 3
"""The version of each row that is made now. Those of version 2 have no looks beside them."""


def is_old(row: Row) -> bool:
    return row["format_version"] is None


def should_have_looks(row: Row) -> bool:
    return (row["format_version"] or 0) >= 3 and row["status"] != "failed"


def is_old_journal(path: Path) -> bool:
    """By its first whole row."""
    if not path.exists():
        return False
    with within(path), refusing_damage(), path.open("rb") as journal:
        line = journal.readline()
        return line.endswith(b"\n") and "format_version" not in json.loads(line)


def read_old_scenario(path: Path) -> Scenario:
    """With its seed as it is spelled, and any rule as it was read then."""
    with within(path):
        data = parse_toml(read_text(path))
        return Scenario.from_json(archive_for(data).read(data))


def old_scenario_of(plan: Plan, run: int) -> Scenario:
    world, (point, replicate) = plan.scenario, divmod(run, plan.replicates)
    factors = parse_changes(world.model.parameters, world.parameters, plan.points[point])
    return replace(world, seed=replicate_seed(world.seed, replicate), parameters={**world.parameters, **factors})


def may_have_ended_early(plan: Plan, row: Row) -> bool:
    return is_old(row) and row["status"] == "extinct" and may_be_refilled(plan.scenario, row["tick"] or 0, plan.steps)


def refusal_to_go_on(change: str) -> str:
    return (
        f"version 0.2.0 ran this sweep, and {change}. "
        "Its rows are kept, but it cannot go on; run the plan into a new folder"
    )


def change_of_meaning(plan: Plan) -> str:
    """Why the plan's runs would now be other runs than they were. It is empty if they would be the same."""
    try:
        plan.check_points()
    except InputError as error:
        return f"its plan is now refused ({error})"
    for run in range(0, plan.runs, plan.replicates):
        old, new = old_scenario_of(plan, run), plan.history_of(run).scenario
        if old.model.archive().misreading(old.to_json()):
            return "its rule is now read otherwise, or refused"
        if old.starting_parameters() != new.starting_parameters() or old.parameters != new.parameters:
            return f"an edit at tick 0 overrode the values that its rows give for {' or '.join(plan.varied)}"
    return ""
