"""Checks a film against its run, as far as that needs no replay."""

from dataclasses import replace

from workbench import InputError, Run
from workbench.analysis.chronicle import parameter_stages
from workbench.errors import quoted, unknown, within
from workbench.runs.branch import Branch
from workbench.runs.descendants import require_descendants
from workbench.runs.statistic_names import statistic_names
from workbench.sdk.fields import Values

from ..session.selection import CLADE, Picked
from ..session.trait_rows import plottable
from ..video.choices import NO_CELLS, check_key
from ..view.frame import LayerChoice
from .colourings import colouring_named, name_of
from .film import HISTOGRAM, LINEAGES, MULLER, PICTURE, PLOT, SCATTER, SHAPES, TREE, Film, Framing, Key, Overlay


def parameters_at(run: Run, branch: Branch, tick: int) -> Values:
    return [parameters for since, parameters in parameter_stages(run.history.scenario, branch) if since <= tick][-1]


def check_letters(text: str) -> None:
    if text.isascii():
        return
    from workbench.analysis.figures.lettering import letters_without_a_font  # Matplotlib takes long to import

    if missing := letters_without_a_font(text):
        raise InputError(f"no font on this system can draw {quoted(missing)}; install one that has these letters")


def _reaching(run: Run, number: int, tick: int) -> Branch:
    branch = run.history.replayable(number)
    if not branch.start <= tick <= branch.end:
        raise InputError(f"tick {tick:,} is not on {branch.name}, which runs from {branch.start:,} to {branch.end:,}")
    return branch


def _camera(run: Run, parameters: Values, framing: Framing) -> Framing:
    if framing.follow or framing == Framing():
        return framing
    places = []
    for name, place, side in (("x", framing.x, parameters["width"]), ("y", framing.y, parameters["height"])):
        # The edge of the world lies a little beyond the middles of its outermost tiles.
        if place is not None and not -1 <= place <= side:
            raise InputError(f"camera: {name} = {place:g} is outside the world, whose tiles run from 0 to {side - 1}")
        places.append((side - 1) / 2 if place is None else place)
    return replace(framing, x=places[0], y=places[1])


def _check_selection(run: Run, parameters: Values, picked: Picked) -> None:
    model = run.model
    if model.cells is None:
        raise InputError(f"the model {model.name} has no cells")
    if picked.heirs_since is not None:
        require_descendants(run)
    if picked.kin:
        groups = [trait.name for trait in model.traits(parameters) if trait.scale == "categorical"]
        groups += [CLADE] if model.genealogy else []
        if picked.kin[0] not in groups:
            raise unknown("kind of selection", picked.kin[0], ["cell", "cells", "descendants", *groups])


def _check_overlay(run: Run, film: Film, branch: Branch, parameters: Values, overlay: Overlay) -> None:
    model, scenario = run.model, run.history.scenario
    check_key(run, overlay.kind == SHAPES)
    if overlay.kind in (MULLER, TREE) and model.genealogy is None:
        raise InputError(f"the model {model.name} has no family tree")
    if overlay.kind in (HISTOGRAM, SCATTER, LINEAGES) and model.cells is None:
        raise InputError(f"the model {model.name} has no cells")
    if overlay.kind == PLOT:
        if not len(branch.series):
            raise InputError("the run was not sampled, so it has no statistics to plot")
        worlds = (world for _, world in parameter_stages(scenario, branch))
        noun, known = "statistic", [*statistic_names(scenario, worlds), *run.measures]
    elif overlay.kind == PICTURE:
        noun, known = "picture", list(film.pictures)
    else:
        noun, known = "trait", [layer.name for layer in plottable(model, parameters)]
    for name in overlay.of:
        if name not in known:
            raise unknown(noun, name, known)


def _checked_key(run: Run, film: Film, key: Key) -> Key:
    number = run.history.branch.number if key.branch is None else key.branch
    tick = run.history.replayable(number).start if key.tick is None else key.tick
    branch = _reaching(run, number, tick)
    if key.beside == number:
        raise InputError(f"beside names {branch.name}, which the key shows already")
    if key.beside is not None:
        with within("beside"):
            _reaching(run, key.beside, tick)
    parameters = parameters_at(run, branch, tick)
    usual = LayerChoice.usual(run.model, parameters)
    channel = name_of(usual.channel) if key.channel is None else key.channel
    colour = name_of(usual.trait or NO_CELLS) if key.colour is None else key.colour
    colouring_named(run, parameters, channel, of_cells=False)
    if colour != NO_CELLS:
        colouring_named(run, parameters, colour, of_cells=True)
    if key.select:
        with within("select"):
            _check_selection(run, parameters, key.select)
    for overlay in key.overlays:
        with within(f"the overlay {overlay.kind}"):
            _check_overlay(run, film, branch, parameters, overlay)
    check_letters(" ".join([key.caption, *key.labels]))
    camera = _camera(run, parameters, key.camera)
    return replace(key, tick=tick, branch=number, channel=channel, colour=colour, camera=camera)


def checked(film: Film, run: Run) -> Film:
    """With every key's branch, tick and colourings spelled out. Raises InputError, which names the key."""
    if not film.keys:
        raise InputError("the film has no keys")
    keys = []
    for place, key in enumerate(film.keys):
        with within(film.name_of(place)):
            keys.append(_checked_key(run, film, key))
    return replace(film, keys=tuple(keys))
