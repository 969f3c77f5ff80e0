"""Sets the window as a lesson asks, and says how it is set."""

from dataclasses import replace

from workbench import InputError
from workbench.runs.lessons import HIDDEN, Lesson, Link, View

from ..tools.viewport import Viewport
from ..view.camera import Camera
from .declarations import Context
from .time_series import TimeSeriesPanel


def show_view(viewport: Viewport, view: View) -> None:
    """Raises InputError, and changes nothing, if the open world lacks its place or a colouring."""
    status, camera = viewport.session.status, viewport.camera
    assert status is not None
    view.check(status.model, status.parameters)
    if view.tiles:
        viewport.colour_tiles(view.tiles)
    if view.cells and viewport.layer_choice:
        trait = None if view.cells == HIDDEN else view.cells
        viewport.set_layer_choice(replace(viewport.layer_choice, trait=trait, trait_range=None))
    if view.x is not None and view.y is not None:
        camera = replace(camera, centre=camera.lattice.middle(view.x, view.y), following=None)
    if view.tiles_across is not None:
        zoom = camera.zoom * camera.view[0] / (view.tiles_across * camera.lattice.pitch) / camera.scale
        camera = replace(camera, zoom=camera.within_limits(zoom), following=None)
    viewport.set_camera(camera)


def view_in(viewport: Viewport) -> View:
    """What the view shows. It has no place while it shows the whole world, and only the model's own colourings."""
    camera, choice, view = viewport.camera, viewport.layer_choice, View()
    if (camera.centre, camera.zoom) != (Camera.fitted(camera.world, camera.view, camera.lattice).centre, 1):
        x = round((camera.centre[0] - camera.lattice.middle(0, 0)[0]) / camera.lattice.pitch, 1)
        y = round(camera.centre[1] - camera.lattice.middle(x, 0)[1], 1)
        across = camera.view[0] / camera.scale / camera.lattice.pitch
        view = View(x, max(y, -1), round(across, 1))
    if choice and isinstance(choice.channel, str):
        view = replace(view, tiles=choice.channel)
    if choice and isinstance(choice.trait, str | None) and (status := viewport.session.status) and status.traits:
        view = replace(view, cells=choice.trait or HIDDEN)
    return view


def follow_link(context: Context, address: str) -> None:
    try:
        link = Link.parse(address)
        show_view(context.viewport, link.view)
    except InputError as error:
        context.session.message.emit(str(error))
        return
    if link.tick is not None:
        context.session.run_to(link.tick)


def as_shown(context: Context, lesson: Lesson) -> Lesson:
    """The lesson, opening with the window's present view, panels and plots."""
    plots = context.panel("time-series", TimeSeriesPanel).described()
    shown = replace(lesson, view=view_in(context.viewport), panels=tuple(context.panels_in_front()), plots=plots)
    return shown.showing_notes()
