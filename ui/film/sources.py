"""Where films are kept: in a TOML file that names its run, or with the run itself."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from workbench import InputError, Run, load
from workbench.errors import within
from workbench.files import PathLike, parse_toml, path_to_read, read_text, user_path, write_text
from workbench.runs.filmed_branches import FILM
from workbench.runs.playhead import Progress
from workbench.runs.run import DeviceChoice
from workbench.sdk.fields import Text

from ..video.settings import parse_size
from .film import Film
from .reading import FPS, parse_film
from .writing import film_data, film_toml

ATTACHMENT = FILM
_RUN = Text("run", "", "", longest=4096)


def attached_film(attachments: Mapping[str, Any]) -> Film | None:
    with within("the film that is saved with the run"):
        return parse_film(attachments[ATTACHMENT]) if ATTACHMENT in attachments else None


def attach(run: Run, film: Film) -> None:
    run.history.attach(ATTACHMENT, None if film == Film() else film_data(film))


def write_film(path: PathLike, film: Film, run: Path) -> None:
    write_text(path, film_toml(film, run, user_path(path).absolute().parent))


@dataclass(frozen=True)
class Source:
    """A film that has been read, before its run is opened."""

    film: Film | None
    """None stands for the one that is saved with the run."""
    run: Run | Path | None

    @staticmethod
    def of(given: Run | Mapping[str, Any] | PathLike, run: Run | PathLike | None = None) -> "Source":
        """From a TOML file, the same as a dict, a run or its file. `run` takes the place of the film's own."""
        chosen = run if run is None or isinstance(run, Run) else user_path(run)
        if isinstance(given, Mapping):
            return Source._of_data(given, Path(), chosen)
        if isinstance(given, Run) or user_path(given).suffix.lower() == ".microcosm":
            if chosen is not None:
                raise InputError("a film that is saved with a run is of that run, so it takes no other")
            return Source(None, given if isinstance(given, Run) else user_path(given))
        with within(given):
            return Source._of_data(parse_toml(read_text(given)), path_to_read(given).parent, chosen)

    @staticmethod
    def _of_data(data: Mapping[str, Any], folder: Path, run: Run | Path | None) -> "Source":
        film = parse_film(data, folder)
        named = path_to_read(folder / user_path(_RUN.parse(data["run"]))) if "run" in data else None
        return Source(film, run or named)

    def opened_run(self, device: DeviceChoice = None, progress: Progress | None = None) -> Run:
        if self.run is None:
            raise InputError('the film names no run; begin it with a line such as run = "evolved.microcosm"')
        if not isinstance(self.run, Run):
            return load(self.run, device=device, progress=progress)
        if device is not None:
            raise InputError("device is for a run's file; a run that is open has its device")
        self.run.take_owed_samples(progress)
        return self.run

    def film_of(self, run: Run) -> Film:
        if (film := self.film or attached_film(run.history.attachments)) is None:
            raise InputError("no film is saved with this run; make one in the Film panel, or draft one")
        return film


def resized(film: Film, size: object, fps: object) -> Film:
    """With whichever of them is not None."""
    film = film if size is None else replace(film, size=parse_size(size))
    return film if fps is None else replace(film, fps=FPS.parse(fps))
