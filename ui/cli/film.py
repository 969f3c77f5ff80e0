"""Render a film, with camera moves and captions, from its TOML file or a saved run."""

import argparse
import signal
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path

from workbench.errors import InputError, WorkbenchError, within
from workbench.files import PathLike, replacing
from workbench.outputs import Output, claiming
from workbench.runs.playhead import Progress

from ..platforms import prepare_offscreen_drawing
from ..terminal import options as shared
from ..terminal.console import noting_signals, progress_bar, show_progress
from ..video.filming import ShotTaker
from ..video.settings import VideoSettings


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("film", metavar="FILM", type=shared.path, help="a film's .toml file, or a .microcosm file")
    kinds = "an .mp4, .webm or .gif video; .png for numbered frames; or .toml for a film that you can edit"
    add("--out", metavar="FILE", type=shared.path, required=True, help=kinds)
    add("--run", metavar="FILE", type=shared.path, help="film this run, in place of the one that the TOML file names")
    add("--size", metavar="WxH", help="such as 1280x720, or 720p, 1080p, 4K, square or upright (default: the film's)")
    add("--fps", metavar="N", help="frames per second (default: the film's)")
    add("--at", metavar="SECONDS", help="write only the frame at this time, as one .png")
    add("--draft", action="store_true", help="draft a film of the main events in the .microcosm file")
    add("--device", metavar="D", help=shared.DEVICE_HELP)
    shared.add_force_option(parser)


def _is_named(path: Path, suffix: str) -> bool:
    return path.suffix.lower() == suffix


def check_options(options: argparse.Namespace) -> None:
    if options.at is not None and not _is_named(options.out, ".png"):
        raise InputError("--at writes one picture, so --out must end in .png")
    if options.at is not None and options.fps is not None:
        raise InputError("--fps is for videos: one picture has no frame rate")
    if options.draft and not _is_named(options.film, ".microcosm"):
        raise InputError("--draft makes a film of a run, so give a .microcosm file")


def _output(options: argparse.Namespace) -> Output | PathLike:
    if options.at is not None or _is_named(options.out, ".toml"):
        return Path(options.out)
    return VideoSettings(options.out, (16, 16), frame_rate=1).output


@contextmanager
def _recorder(settings: VideoSettings) -> Iterator[ShotTaker]:
    prepare_offscreen_drawing()
    from ..video.recorder import Recorder

    with closing(Recorder(settings)) as recorder:
        for old in settings.existing_pictures():
            old.unlink()
        yield recorder


@contextmanager
def _reporting(unit: str) -> Iterator[Progress]:
    with noting_signals() as signals, progress_bar(0, unit) as bar:

        def report(done: int, total: int) -> None:
            show_progress(bar, done, total)
            if signals:
                raise WorkbenchError(f"stopped by {signal.Signals(signals[0]).name} after {done:,} {unit}s")

        yield report


def execute(options: argparse.Namespace) -> None:
    # They bring OpenGL with them, which no other command should wait for.
    prepare_offscreen_drawing()
    from ..film.checking import checked
    from ..film.drafting import drafted
    from ..film.film import Film
    from ..film.rendering import render, still
    from ..film.sources import Source, resized, write_film

    source = Source.of(options.film, options.run)
    blank = resized(Film(), options.size, options.fps)
    run_file = source.run if isinstance(source.run, Path) else None
    with claiming([_output(options)], [options.film, run_file], force=options.force):
        with _reporting("tick") as report, within(options.film) if source.film else nullcontext():
            run = source.opened_run(options.device, report)
        with within(options.film):
            with _reporting("tick") as report:
                film = drafted(run, blank, report) if options.draft else source.film_of(run)
            film = checked(resized(film, options.size, options.fps), run)
            with _reporting("frame") as report:
                if _is_named(options.out, ".toml"):
                    assert run_file is not None
                    write_film(options.out, film, run_file)
                    print(f"{len(film.keys)} keys, lasting {film.seconds:g} s, in {options.out}")
                elif options.at is not None:
                    picture = still(film, run, options.at, report)
                    with replacing(options.out) as temporary:
                        picture.save(temporary, "png")
                    print(f"the frame is in {options.out}")
                else:
                    render(film, run, options.out, report, _recorder)
                    print(f"{film.frames} frames, lasting {film.seconds:g} s, in {options.out}")
