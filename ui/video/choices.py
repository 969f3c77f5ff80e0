"""Checks what a command or a script asks to see of a run against what that run has."""

from dataclasses import replace

from workbench.errors import InputError, unknown
from workbench.runs.run import Run
from workbench.runs.statistic_names import statistic_names
from workbench.sdk.declarations import layer_named

from ..view.frame import LayerChoice
from .settings import crisp_size

NO_CELLS = "none"
"""In place of a trait, it hides the cells."""


def layer_choice_in(run: Run, channel: str | None, colour: str | None, option: str = "colour") -> LayerChoice:
    """The names are those of the world as it stands, since an edit may have added or removed a layer."""
    usual = LayerChoice.usual(run.model, run.parameters)
    tiles = usual.channel if channel is None else layer_named("channel", run.channels, channel).name
    if colour is None or colour == NO_CELLS:
        return LayerChoice(tiles, None if colour else usual.trait)
    if not run.traits:
        raise InputError(f"{option} colours cells, and the model {run.model.name} has none")
    return LayerChoice(tiles, layer_named("trait", run.traits, colour).name)


def switched(run: Run, layer_choice: LayerChoice, *, marks: bool, detail: bool) -> LayerChoice:
    if not marks and not run.model.looks.has_marks:
        raise InputError(f"the model {run.model.name} has no marks to leave out")
    return replace(layer_choice, marks=marks, detail=detail)


def check_key(run: Run, wanted: bool) -> None:
    if wanted and not run.model.looks.symbols:
        raise InputError(f"the model {run.model.name} has no key, as it draws only colours, which the legend explains")


def check_plot(run: Run, name: str | None) -> None:
    names = [*statistic_names(run.history.scenario, [run.parameters]), *run.measures]
    if name is not None and name not in names:
        raise unknown("statistic", name, names)


def extent_of(run: Run) -> tuple[float, float]:
    return run.model.lattice.extent(run.parameters["width"], run.parameters["height"])


def usual_size(run: Run) -> tuple[int, int]:
    return crisp_size(extent_of(run))
