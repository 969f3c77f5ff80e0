"""The ways to get a Run: a new world, or a saved one."""

from dataclasses import replace

from workbench.errors import InputError
from workbench.files import PathLike
from workbench.measures.definitions import Measures
from workbench.runs.branch import NO_RULES
from workbench.runs.history import History
from workbench.runs.idle_parameters import changed_by_user
from workbench.runs.playhead import Progress
from workbench.runs.retracing import retraced
from workbench.runs.run import DeviceChoice, Run
from workbench.runs.runfile import Saved, read_run, resumable
from workbench.runs.scenario import Scenario, choose_scenario
from workbench.runs.verification.choosing import device_for


def new(
    scenario: Scenario | PathLike | None = None,
    *,
    model: str | None = None,
    preset: str | None = None,
    seed: str | int | None = None,
    device: DeviceChoice = None,
    sample_every: int | None = None,
    statistics: Measures | None = None,
    **parameters: object,
) -> Run:
    """A new world from a scenario file, a preset or the defaults, with any parameters changed.

    `statistics` are measures to sample beside the model's own: expressions, or functions of the world.
    """
    if not isinstance(scenario, Scenario):
        scenario = choose_scenario(model, preset, scenario)
    elif preset is not None:
        raise InputError("give a preset or a scenario, not both")
    elif model not in (None, scenario.model.name):
        raise InputError(f"that is a scenario of {scenario.model.name}, not of {model}")
    run = Run(History(changed_by_user(scenario, seed, parameters)), None, device, sample_every)
    if statistics is not None:
        run.track(statistics)
    return run


PAST_IS_LOST = (
    "this run was stored by an earlier version, and replaying its past does not give its saved state, so it continues "
    "in a new branch and cannot be rewound"
)


def verified(saved: Saved, device: DeviceChoice = None, progress: Progress | None = None) -> Saved:
    """A run that is in doubt is replayed. If that gives another state, its branches are marked as past replaying."""
    history = saved.history
    if not saved.is_in_doubt or not history.can_replay(history.branch):
        return saved
    if retraced(history, saved.present, device_for(history.scenario.model, device), progress):
        return replace(saved, is_in_doubt=False)
    return replace(saved, history=history.without_replays(), is_in_doubt=False)


def resume(
    saved: Saved, device: DeviceChoice = None, sample_every: int | None = None, progress: Progress | None = None
) -> Run:
    """Goes on from a run that has been read, with all its samples."""
    saved = verified(saved, device, progress)
    has_lost_its_past = saved.history.branch.rules_version == NO_RULES
    run = Run(saved.history, resumable(saved), device, sample_every)
    if has_lost_its_past:
        run.add_notice(PAST_IS_LOST)
    run.take_owed_samples(progress)
    return run


def load(
    path: PathLike,
    *,
    device: DeviceChoice = None,
    sample_every: int | None = None,
    statistics: Measures | None = None,
    progress: Progress | None = None,
) -> Run:
    """Opens a .microcosm file. `progress` is called only if it must be replayed, as for new `statistics`."""
    run = resume(read_run(path), device, sample_every, progress)
    if statistics is not None:
        run.track(statistics, progress)
    return run
