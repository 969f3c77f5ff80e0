"""The Film panel's files: videos, still pictures, and the film's own TOML."""

import itertools
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from platformdirs import user_pictures_path

from workbench import InputError
from workbench.errors import within
from workbench.files import replacing
from workbench.outputs import claiming

from ..film.checking import checked
from ..film.film import Film, Key
from ..film.previewing import Previewer
from ..film.rendering import render, video_settings
from ..film.sources import Source, write_film
from ..kit.widgets import ask_path, confirm
from ..session.open_run import OpenRun
from ..session.worker import CancelledError
from ..video.scripting import picture_of
from ..video.settings import FORMATS, FRAME
from .declarations import Context

_FILM = {"toml": "Films"}


def _suggested_name(context: Context, suffix: str) -> str:
    path = context.session.status.path if context.session.status else None
    return str(path.with_suffix(suffix)) if path else f"film{suffix}"


def render_film(context: Context, film: Film) -> None:
    session = context.session

    def ask(_: object) -> None:
        if path := ask_path(context.window, "Render the film", FORMATS, _suggested_name(context, ".mp4")):
            session.do(lambda open_run: work(open_run, path), session.message.emit, label="Rendering the film")

    def work(open_run: OpenRun, path: Path) -> str:
        settings, written = video_settings(film, path), 0
        if settings.existing_pictures():
            raise InputError(f"{settings.picture_path(0).name} exists; choose another name or folder")

        def progress(done: int, total: int) -> None:
            nonlocal written
            written = done
            session.worker.progress(done, total)

        try:
            render(film, open_run.run, path, progress)
        except CancelledError:
            return f"stopped; {path} holds the first {written:,} frames" if written else "stopped before any frame"
        return f"saved {FRAME.counted(film.frames)} as {path}"

    session.play(False)
    session.do(lambda open_run: checked(film, open_run.run), ask)


def save_still(context: Context, previewer: Previewer, film: Film, like: Key) -> None:
    """Of the view, in the film's size and with these overlays. It is saved under a new name, with no questions."""
    viewport, session = context.viewport, context.session
    choice, seen = viewport.layer_choice, viewport.camera
    if choice is None:
        return

    def work(open_run: OpenRun) -> str:
        # It shows as much from top to bottom as the view does. Of the whole world, it shows all.
        view = film.view[0] / open_run.comparison.panes, film.view[1]
        camera = replace(seen, view=view, density=film.size[1] / view[1], zoom=1)
        if seen.zoom != 1:
            camera = replace(camera, zoom=seen.scale * view[1] / seen.view[1] / camera.scale)
        shot = previewer.still(open_run, film, like, open_run.frames(choice, camera))
        picture = picture_of(shot, film.size, smooth=film.smooth)
        folder, stem = user_pictures_path(), f"Microcosm tick {open_run.run.tick}"
        names = (f"{stem} ({number}).png" if number > 1 else f"{stem}.png" for number in itertools.count(1))
        path = next(folder / name for name in names if not (folder / name).exists())
        with replacing(path) as temporary:
            folder.mkdir(parents=True, exist_ok=True)
            picture.save(temporary, "png")
        return f"saved {path}"

    session.do(work, session.message.emit, label="Drawing the picture")


def open_film(context: Context, take: Callable[[Film], None]) -> None:
    """It is taken as a film of the open run, whichever run its file names."""

    def read(open_run: OpenRun, path: Path) -> Film:
        source = Source.of(path, open_run.run)
        with within(path):
            return checked(source.film_of(open_run.run), open_run.run)

    if path := ask_path(context.window, "Open a film of this run", _FILM):
        context.session.do(lambda open_run: read(open_run, path), take)


def save_film(context: Context, film: Film) -> None:
    session = context.session

    def write(open_run: OpenRun, path: Path) -> str:
        assert open_run.path is not None
        with claiming([path], [open_run.path], force=True):
            write_film(path, checked(film, open_run.run), open_run.path)
        return f"saved {path.name}, which `microcosm film` can render"

    def ask() -> None:
        if path := ask_path(context.window, "Save the film", _FILM, _suggested_name(context, ".toml")):
            session.do(lambda open_run: write(open_run, path), session.message.emit)

    def save_the_run_first() -> None:
        if session.status and session.status.path and not session.status.unsaved:
            ask()
        elif confirm(context.window, "A film's file refers to its run's file, so the run must be saved. Save it now?"):
            context.documents.save(then=ask)

    session.after_jobs(save_the_run_first)
