"""Record a video of a run, with no display."""

import argparse
from contextlib import closing

from workbench.errors import InputError
from workbench.outputs import claiming
from workbench.runs.run import Run
from workbench.sdk.state import LAST_TICK

from ..platforms import prepare_offscreen_drawing
from ..terminal import options as shared
from ..terminal.console import noting_signals, progress_bar, say, show_progress, stop_if_signalled
from ..video.choices import check_key, check_plot, layer_choice_in, switched, usual_size
from ..video.settings import EVERY, FRAME_RATE, HEIGHT, WIDTH, Shot, VideoSettings, parse_size

_ANY_SIZE = WIDTH.low, HEIGHT.low
"""Stands for the usual size until the world is known."""


def add_options(parser: argparse.ArgumentParser) -> None:
    shared.add_world_options(parser)
    add = parser.add_argument
    add("--steps", metavar="N", type=shared.count_from(0), required=True, help="how many ticks to record")
    add("--every", metavar="N", default=EVERY.default, help=f"ticks per frame (default: {EVERY.default})")
    add(
        "--out",
        metavar="FILE",
        type=shared.path,
        required=True,
        help="an .mp4, .webm or .gif, or .png for numbered frames",
    )
    add(
        "--from",
        dest="first",
        metavar="TICK",
        type=shared.count_from(0),
        help="start recording at this tick, which may be in a saved run's past",
    )
    add(
        "--size",
        metavar="WxH",
        help="such as 1280x720, or 720p, 1080p, 4K, square or upright (default: a size that suits the world)",
    )
    add("--fps", metavar="N", default=FRAME_RATE.default, help=f"frames per second (default: {FRAME_RATE.default})")
    add("--channel", metavar="C", help="the value that colours the tiles, such as enval")
    add("--colour", metavar="TRAIT", help="the value that colours the cells, such as energy; none hides them")
    add("--counter", action="store_true", help="show the tick")
    add("--legend", action="store_true", help="show what the colours mean")
    add("--key", action="store_true", help="show what the shapes and marks mean")
    add("--no-marks", action="store_true", help="leave out the marks of births and deaths")
    add("--no-detail", action="store_true", help="draw every cell flat, in exactly the colour of its value")
    add("--plot", metavar="STATISTIC", help="show a plot of this statistic, which grows with the run")
    shared.add_force_option(parser)


def _settings(options: argparse.Namespace, usual_size: tuple[int, int]) -> VideoSettings:
    size = parse_size(options.size, "--size") if options.size else usual_size
    timing = EVERY.parse(options.every), FRAME_RATE.parse(options.fps)
    return VideoSettings(options.out, size, *timing, options.counter, options.legend, options.plot, options.key)


def check_options(options: argparse.Namespace) -> None:
    if _settings(options, _ANY_SIZE).format == "png" and "--fps" in options.given:
        raise InputError("--fps is for videos: a sequence of PNG pictures has no frame rate")


def _starting_run(options: argparse.Namespace, signals: list[int]) -> Run:
    """At the tick of the first frame."""
    with progress_bar(0) as bar:

        def report(done: int, total: int) -> None:
            show_progress(bar, done, total)
            if signals:
                raise KeyboardInterrupt

        run = shared.run_maker(options, options.first)(options.device, report)
        run.history.keyframe_budget = 0
        check_plot(run, options.plot)
        first = run.tick if options.first is None else options.first
        if first + options.steps > LAST_TICK:
            raise InputError(f"a run cannot go past tick {LAST_TICK:,}")
        return run.seek(first, report)


def execute(options: argparse.Namespace) -> None:
    output, inputs = _settings(options, _ANY_SIZE).output, [options.snapshot_in, options.scenario]
    with claiming([output], inputs, force=options.force), noting_signals() as signals:
        run = _starting_run(options, signals)
        layer_choice = layer_choice_in(run, options.channel, options.colour, "--colour")
        layer_choice = switched(run, layer_choice, marks=not options.no_marks, detail=not options.no_detail)
        check_key(run, options.key)
        settings = _settings(options, usual_size(run))

        prepare_offscreen_drawing()
        from ..video.filming import film
        from ..video.recorder import Recorder

        def report(done: int, total: int) -> None:
            show_progress(bar, done, total)
            for notice in run.take_notices():
                say(notice)
            stop_if_signalled(signals, run.tick)

        with progress_bar(0) as bar, closing(Recorder(settings)) as recorder:
            report(0, options.steps)
            for old in settings.existing_pictures():
                old.unlink()
            film(recorder, run, options.steps, layer_choice, Shot(()), report)
    where = f"{settings.picture_path(0)} and on" if settings.format == "png" else settings.path
    print(f"{options.steps // settings.every + 1} frames in {where}")
