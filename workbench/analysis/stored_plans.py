"""A sweep's own copy of its plan, with the scenarios or the saved run that it needs."""

import hashlib
import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import tomli_w

from workbench.analysis.old_sweeps import is_old_journal, read_old_scenario
from workbench.analysis.plans import Plan, checked_keys
from workbench.analysis.starts import Start
from workbench.analysis.treatments import START, Worlds
from workbench.errors import InputError, within
from workbench.files import LARGEST_TEXT_FILE, parse_toml, read_text, write_text
from workbench.runs.lessons import Lesson
from workbench.runs.runfile import read_run, write_run
from workbench.runs.scenario import Scenario, read_scenario
from workbench.seeds import entered_seed

PLAN, JOURNAL = "plan.toml", "rows.jsonl"

_HEADING = "# A sweep's own copy of its plan. To change it, edit another copy, and run that into a new folder.\n"


def has_own_plan(folder: Path) -> bool:
    with suppress(InputError):
        return read_text(folder / PLAN).startswith(_HEADING.rstrip())
    return False


def text_of(plan: Plan) -> str:
    text = _HEADING + tomli_w.dumps(plan.to_json())
    if len(text.encode()) > LARGEST_TEXT_FILE:
        raise InputError(f"its edits make the plan larger than {LARGEST_TEXT_FILE >> 20} MiB, too large to open")
    return text


def store_plan(plan: Plan, folder: Path) -> None:
    write_text(folder / PLAN, text_of(plan))
    for name, world in plan.worlds.files().items():
        if isinstance(world, Start):
            write_run(folder / name, world.saved)
        else:
            world.save(folder / name)


def read_stored_plan(folder: Path) -> Plan:
    def read(name: str) -> Scenario | Start:
        if name == START:
            return Start.at(read_run(folder / name))
        if is_old_journal(folder / JOURNAL):
            return read_old_scenario(folder / name)
        return read_scenario(folder / name, exact_seed=True)

    with within(folder / PLAN):
        data = checked_keys(parse_toml(read_text(folder / PLAN)))
        return Plan.as_stored(Worlds.as_stored(data, read), data)


def _definition_of_scenario(scenario: Scenario) -> object:
    """Without its description and its lesson, which shape no run, and which a preset may change between versions."""
    return replace(scenario, description="", lesson=Lesson()).to_json() | {"seed": entered_seed(scenario.seed)}


def definition_of(plan: Plan) -> object:
    """Equal for two readings of one plan, however its seed's accents are spelled."""
    files = plan.worlds.files().values()
    worlds = [world.identity if isinstance(world, Start) else _definition_of_scenario(world) for world in files]
    return plan.to_json(), worlds


def seal_of(plan: Plan, folder: Path) -> str:
    """A hash of the plan's files, as they are in the folder. Each row has it, so that no other plan can relabel it."""
    with within(folder):
        contents: list[object] = [read_text(folder / PLAN).split()]
        for name, world in plan.worlds.files().items():
            contents.append(world.state.digest() if isinstance(world, Start) else read_text(folder / name).split())
    return hashlib.sha256(json.dumps(contents).encode()).hexdigest()[:16]
