"""Options that several commands share: which world, and where results may be written."""

import argparse
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from workbench.device.device import Device
from workbench.errors import InputError, quoted
from workbench.models.contract import Model
from workbench.models.edit import Edit
from workbench.models.quantities import Values, Whole, parse_changes
from workbench.models.registry import MODELS, model_named
from workbench.models.state import LAST_TICK, State
from workbench.runs.batch import Batch
from workbench.runs.edits import RESEED, SET_PARAMETERS, make_edit
from workbench.runs.history import History
from workbench.runs.run import DeviceChoice, Run
from workbench.runs.runfile import Saved, read_run, resumable
from workbench.runs.scenario import Scenario, choose_scenario
from workbench.runs.seeds import DEFAULT_SEED, check_seed

from .console import say


def count_from(least: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        try:
            return int(Whole("it", None, "", least, LAST_TICK).parse(text))
        except InputError as error:
            raise argparse.ArgumentTypeError(str(error)) from error

    return parse


def path(text: str) -> Path:
    return Path(text).expanduser()


def add_world_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("world")
    group.add_argument("--model", help=f"one of: {', '.join(MODELS)}")
    start = group.add_mutually_exclusive_group()
    start.add_argument("--preset", metavar="NAME", help="start from one of the model's presets")
    start.add_argument(
        "--scenario", metavar="FILE", type=path, help="start from a TOML scenario, or a model's own file"
    )
    start.add_argument("--snapshot-in", metavar="FILE", type=path, help="go on from a .microcosm file")
    group.add_argument("--seed", metavar="S", help=f"any text (default: {DEFAULT_SEED})")
    group.add_argument("--width", metavar="W", help="tiles across")
    group.add_argument("--height", metavar="H", help="tiles down")
    group.add_argument("--initial-cells", metavar="N", help="the number of founders")
    group.add_argument("--no-predation", action="store_true", help="the same as --set predation=false")
    group.add_argument("--set", metavar="NAME=VALUE", action="append", default=[], help="set a parameter; may repeat")
    group.add_argument("--device", metavar="D", help="a number from `microcosm devices`, cpu, gpu or part of a name")


def given_parameters(options: argparse.Namespace) -> dict[str, Any]:
    given = {name: getattr(options, name) for name in ("width", "height", "initial_cells")}
    given = {name: value for name, value in given.items() if value is not None}
    if options.no_predation:
        given["predation"] = "false"
    for setting in options.set:
        name, equals, value = (part.strip() for part in setting.partition("="))
        if not equals:
            raise InputError(f"--set takes NAME=VALUE, not {quoted(setting)}")
        if given.setdefault(name, value) != value:
            raise InputError(f"{name} is set twice, to {quoted(given[name])} and to {quoted(value)}")
    return given


def scenario_of(options: argparse.Namespace) -> Scenario:
    scenario = choose_scenario(options.model, options.preset, options.scenario)
    return scenario.changed(options.seed, given_parameters(options))


def snapshot_of(options: argparse.Namespace, *, with_keyframes: bool) -> Saved:
    saved = read_run(options.snapshot_in, with_keyframes=with_keyframes)
    model = saved.history.scenario.model
    if options.model is not None and model_named(options.model) is not model:
        raise InputError(f"{options.snapshot_in} is a run of {model.name}, not of {options.model}")
    if saved.history.branch.rules_version != model.rules_version:
        say(f"{options.snapshot_in} ran under other rules; it goes on in a new, marked branch")
    return saved


def snapshot_to_go_on_from(options: argparse.Namespace, *, with_keyframes: bool) -> Saved:
    """One that was saved at a past tick leaves its later edits behind, as a replicate with a new seed must."""
    saved = snapshot_of(options, with_keyframes=with_keyframes)
    history, present = saved.history, saved.present
    if later := len(history.branch.log) - len(present.log):
        say(f"{options.snapshot_in} was saved in its past; a new branch goes on without its {later} later edit(s)")
        history.fork(present.log, present.state.tick)
    return saved


def edits_on_resuming(options: argparse.Namespace, scenario: Scenario, state: State, seed: str | None) -> list[Edit]:
    """The logged edits that give a saved world the seed and parameters asked for."""
    model, edits = scenario.model, []
    wanted = parse_changes(model.parameters, state.parameters, given_parameters(options))
    if changes := {name: value for name, value in wanted.items() if value != state.parameters[name]}:
        edits.append(make_edit(model, state.parameters, SET_PARAMETERS, changes))
    if seed is not None and check_seed(seed) != state.seed:
        edits.append(make_edit(model, state.parameters, RESEED, {"seed": seed}))
    return edits


def open_batch(
    options: argparse.Namespace, device: Device, start: Scenario | Saved, seeds: Sequence[str | None], *, traces: bool
) -> Batch:
    """A world for each seed, where None keeps the one that it has."""
    if isinstance(start, Scenario):
        return Batch(device, [History(start.changed(seed)) for seed in seeds], traces=traces)
    edits = [edits_on_resuming(options, start.history.scenario, start.present.state, seed) for seed in seeds]
    copies = [replace(start, history=start.history.copy()) for _ in seeds]
    batch = Batch(device, [saved.history for saved in copies], list(map(resumable, copies)), traces=traces)
    for world, own_edits in enumerate(edits):
        for edit in own_edits:
            batch.edit(world, edit)
    return batch


def run_maker(options: argparse.Namespace) -> tuple[Model, Values, Callable[[DeviceChoice], Run]]:
    """Checks the world's options now, and leaves the slow work on the device for later."""
    if not options.snapshot_in:
        scenario = scenario_of(options)
        return scenario.model, scenario.parameters, lambda device: Run(History(scenario), None, device)
    saved = snapshot_of(options, with_keyframes=True)
    edits = edits_on_resuming(options, saved.history.scenario, saved.present.state, options.seed)

    def resume(device: DeviceChoice) -> Run:
        run = Run(saved.history, resumable(saved), device)
        for edit in edits:
            run.apply(edit)
        return run

    return saved.history.scenario.model, saved.present.state.parameters, resume


def add_force_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="overwrite outputs that exist")


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None], force: bool) -> None:
    """Refuses, before any work is done, outputs that could not be written or would destroy something."""
    taken = {given.resolve() for given in inputs if given}
    for output in filter(None, outputs):
        target = output.resolve()
        if target in taken:
            raise InputError(f"{output} is named for two different things")
        taken.add(target)
        if target.is_dir():
            raise InputError(f"{output} is a folder")
        if target.is_file() and not force:
            raise InputError(f"{output} exists; give --force to overwrite it")
        if not output.exists() and not (target.parent.is_dir() and os.access(target.parent, os.W_OK)):
            raise InputError(f"cannot write {output}: its folder is missing or read-only")
