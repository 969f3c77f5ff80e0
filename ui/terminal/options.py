"""Options that several commands share: which world, and which files."""

import argparse
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from workbench.device.device import Device
from workbench.errors import InputError, quoted
from workbench.files import user_path
from workbench.models.registry import MODELS, model_named
from workbench.runs.batch import Batch
from workbench.runs.edit_parsing import RESEED, SET_PARAMETERS, make_edit
from workbench.runs.history import History
from workbench.runs.idle_parameters import changed_by_user, idle_notices
from workbench.runs.log import log_until
from workbench.runs.opening import resume, verified
from workbench.runs.playhead import Progress
from workbench.runs.run import DeviceChoice, Run
from workbench.runs.runfile import Saved, read_run, resumable
from workbench.runs.scenario import Scenario, choose_scenario
from workbench.sdk.edit import Edit
from workbench.sdk.field_values import parse_changes
from workbench.sdk.fields import Whole
from workbench.sdk.state import LAST_TICK, State
from workbench.seeds import DEFAULT_SEED, entered_seed

from .console import say

DEVICE_HELP = "the device to compute on: cpu, gpu, a number from `microcosm devices`, or part of its name"


def count_from(least: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if re.fullmatch(r"[0-9]{1,3}([.,][0-9]{3})+", text):
            raise argparse.ArgumentTypeError(f"write {text} with no separator of thousands")
        try:
            return int(Whole("it", None, "", least, LAST_TICK).parse(text))
        except InputError as error:
            raise argparse.ArgumentTypeError(str(error)) from error

    return parse


def path(text: str) -> Path:
    if not text.strip():
        raise argparse.ArgumentTypeError("the name of the file is blank")
    return user_path(text)


def add_world_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("world")
    group.add_argument("--model", help=f"one of: {', '.join(MODELS)}")
    start = group.add_mutually_exclusive_group()
    start.add_argument("--preset", metavar="NAME", help="start from one of the model's presets")
    start.add_argument(
        "--scenario",
        metavar="FILE",
        type=path,
        help="start from a .toml scenario, or from a model's own file such as a .js rule",
    )
    start.add_argument(
        "--snapshot-in", metavar="FILE", type=path, help="continue a run that was saved as a .microcosm file"
    )
    group.add_argument(
        "--seed", metavar="S", help=f"any text; the same seed gives the same run (default: {DEFAULT_SEED})"
    )
    group.add_argument("--width", metavar="W", help="the world's width in tiles")
    group.add_argument("--height", metavar="H", help="the world's height in tiles")
    group.add_argument("--initial-cells", metavar="N", help="the number of cells at the start")
    group.add_argument(
        "--no-predation", action="store_true", help="cells cannot eat others; the same as --set predation=false"
    )
    group.add_argument(
        "--set", metavar="NAME=VALUE", action="append", default=[], help="set a parameter; can be given several times"
    )
    group.add_argument("--device", metavar="D", help=DEVICE_HELP)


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
    return changed_by_user(scenario, options.seed, given_parameters(options))


def snapshot_of(options: argparse.Namespace, *, with_keyframes: bool) -> Saved:
    saved = verified(read_run(options.snapshot_in, with_keyframes=with_keyframes), options.device)
    model = saved.history.scenario.model
    if options.model is not None and model_named(options.model) is not model:
        raise InputError(f"{options.snapshot_in} is a run of {model.name}, not of {options.model}")
    if saved.history.branch.rules_version != model.rules_version:
        say(f"{options.snapshot_in} ran under other rules, so it continues in a new branch that cannot be rewound")
    return saved


def snapshot_to_go_on_from(options: argparse.Namespace, *, with_keyframes: bool) -> Saved:
    """One that was saved at a past tick leaves its later edits behind, as a replicate with a new seed must."""
    saved = snapshot_of(options, with_keyframes=with_keyframes)
    history, present = saved.history, saved.present
    history.sample_every = 0  # The command takes the samples that its options ask for.
    if later := len(history.branch.log) - len(present.log):
        say(f"{options.snapshot_in} had been rewound; a new branch continues without its {later} later edit(s)")
        history.fork(present.log, present.state.tick)
    return saved


def edits_on_resuming(
    options: argparse.Namespace, scenario: Scenario, state: State | Run, seed: str | None, *, is_past: bool = False
) -> list[Edit]:
    """The logged edits that give a saved world the seed and parameters asked for.

    With `is_past`, later edits lie ahead. A value that the world has already is then set again, so that it holds.
    """
    model, edits, given = scenario.model, [], given_parameters(options)
    scenario.check_not_overridden(given, state.parameters, after=state.tick)
    changes = {
        name: value
        for name, value in parse_changes(model.parameters, state.parameters, given).items()
        if value != state.parameters[name] or (is_past and model.parameters[name].live)
    }
    if changes:
        edits.append(make_edit(model, state.parameters, SET_PARAMETERS, changes))
    if seed is not None and ((seed := entered_seed(seed, state.seed)) != state.seed or is_past):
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
    present, given = batch.headers[0].parameters, given_parameters(options)
    batch.notices += idle_notices(given, start.history.scenario, start.present.log, batch.tick, [present])
    return batch


def run_maker(options: argparse.Namespace, first: int | None = None) -> Callable[..., Run]:
    """Checks the world's options now, and leaves the slow work for the function that it returns.

    That takes a device and, optionally, a `Progress`. A saved run gets its new seed and parameters at the tick
    where it stands, or at `first` if that is earlier.
    """
    if not options.snapshot_in:
        scenario = scenario_of(options)
        return lambda device, progress=None: Run(History(scenario), None, device)
    saved = snapshot_of(options, with_keyframes=True)
    goes_back = first is not None and first < saved.present.state.tick
    if not goes_back:
        edits_on_resuming(options, saved.history.scenario, saved.present.state, options.seed)

    def make(device: DeviceChoice, progress: Progress | None = None) -> Run:
        run = resume(saved, device, progress=progress)
        if first is not None and goes_back:
            run.seek(first, progress)
        log = run.history.branch.log
        later = len(log) - len(log_until(log, run.tick))
        edits = edits_on_resuming(options, run.history.scenario, run, options.seed, is_past=later > 0)
        for edit in edits:
            run.apply(edit)
        if edits and later:
            say(f"a new branch continues from tick {run.tick}, without the run's {later} later edit(s)")
        return run

    return make


def add_force_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="overwrite outputs that exist")
