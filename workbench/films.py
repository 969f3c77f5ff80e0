"""Directs films from a program. docs/films.md says what a film holds.

A film is given as its TOML file, as a dict of the same, or as the run or the run's file that it is saved with.
"""

from __future__ import annotations

from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any

from workbench.files import PathLike
from workbench.runs.playhead import Progress
from workbench.runs.run import DeviceChoice, Run

if TYPE_CHECKING:
    from PIL.Image import Image

FilmSource = Mapping[str, Any] | PathLike | Run
Size = str | tuple[int, int] | None


def _interface() -> Any:
    """It is found by name, so that the core imports no graphics."""
    return import_module("workbench.ui.film.scripting")


def render_film(
    film: FilmSource,
    path: PathLike,
    *,
    run: Run | PathLike | None = None,
    size: Size = None,
    fps: int | None = None,
    device: DeviceChoice = None,
    progress: Progress | None = None,
) -> int:
    """Writes an .mp4, .webm or .gif, or numbered .png files, in place of what is there. Gives the number of frames.

    `run`, `size` and `fps` take the place of the film's own. `progress` is told the frames done and the frames in all,
    and may raise to stop. An open run stays where it is.
    """
    frames: int = _interface().render_film(film, path, run, size, fps, device, progress)
    return frames


def film_still(
    film: FilmSource,
    at: float = 0,
    *,
    run: Run | PathLike | None = None,
    size: Size = None,
    device: DeviceChoice = None,
) -> Image:
    """The film's frame at so many seconds, with its overlays, as a Pillow image."""
    picture: Image = _interface().film_still(film, at, run, size, device)
    return picture


def draft_film(run: Run, *, size: Size = None, progress: Progress | None = None) -> dict[str, Any]:
    """A film of the chief events in the chronicle of the run's present branch, as a dict to edit."""
    film: dict[str, Any] = _interface().draft_film(run, size, progress)
    return film


def attach_film(run: Run, film: Mapping[str, Any] | PathLike | None) -> None:
    """Makes it the run's own film, which is saved with the run and which the Film panel shows. None removes that."""
    _interface().attach_film(run, film)


def save_film(film: Mapping[str, Any] | PathLike, path: PathLike, *, run: PathLike | None = None) -> None:
    """Writes it as a TOML file. `run` is the run's file, if the film names none or another."""
    _interface().save_film(film, path, run)
