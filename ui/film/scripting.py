"""Films from Python. workbench/films.py has the documented functions, and finds these by name."""

from typing import Any

from PIL import Image

from workbench import InputError, Run
from workbench.errors import quoted
from workbench.files import PathLike, user_path
from workbench.outputs import refuse_if_claimed_elsewhere
from workbench.runs.playhead import Progress, check_progress
from workbench.runs.run import DeviceChoice

from .checking import checked
from .drafting import drafted
from .film import Film
from .rendering import render, still
from .sources import Source, attach, resized, write_film
from .writing import film_data


def _require_a_run(run: object) -> None:
    if not isinstance(run, Run):
        raise InputError(f"expected a run, as `workbench.new` and `workbench.load` give, not {quoted(run)}")


def render_film(
    given: Any, path: PathLike, run: Any, size: object, fps: object, device: DeviceChoice, progress: Progress | None
) -> int:
    check_progress(progress)
    source = Source.of(given, run)
    opened = source.opened_run(device)
    film = resized(source.film_of(opened), size, fps)
    render(film, opened, user_path(path), progress or (lambda *_: None))
    return film.frames


def film_still(given: Any, at: object, run: Any, size: object, device: DeviceChoice) -> Image.Image:
    source = Source.of(given, run)
    opened = source.opened_run(device)
    return still(resized(source.film_of(opened), size, None), opened, at, lambda *_: None)


def draft_film(run: Run, size: object, progress: Progress | None) -> dict[str, Any]:
    _require_a_run(run)
    check_progress(progress)
    return film_data(drafted(run, resized(Film(), size, None), progress))


def attach_film(run: Run, given: Any) -> None:
    _require_a_run(run)
    attach(run, Film() if given is None else checked(Source.of(given, run).film_of(run), run))


def save_film(given: Any, path: PathLike, run: PathLike | None) -> None:
    source = Source.of(given, run)
    if source.run is None or isinstance(source.run, Run):
        raise InputError("a film's file names its run's file, so save the run, and give that file as `run`")
    if user_path(path).suffix.lower() != ".toml":
        raise InputError(f"a film is saved as .toml, not as {user_path(path).name}")
    refuse_if_claimed_elsewhere(path)
    opened = source.opened_run()
    write_film(path, checked(source.film_of(opened), opened), source.run)
