"""Record a video of a run, with no display."""

import argparse
import re
from contextlib import closing

from workbench.errors import InputError, quoted, unknown
from workbench.models.contract import layer_named

from ..platforms import prepare_offscreen_drawing
from ..video.settings import EVERY, FRAME_RATE, HEIGHT, WIDTH, Shot, VideoSettings, crisp_size
from ..view.frame import Look
from . import options as shared
from .console import noting_signals, progress_bar, say, show_progress, stop_if_signalled


def add_options(parser: argparse.ArgumentParser) -> None:
    shared.add_world_options(parser)
    add = parser.add_argument
    add("--steps", metavar="N", type=shared.count_from(0), required=True, help="ticks to record")
    add("--every", metavar="N", default=EVERY.default, help=f"ticks per frame (default: {EVERY.default})")
    add("--out", metavar="FILE", type=shared.path, required=True, help="an .mp4, .webm or .gif, or .png for a sequence")
    add("--from", dest="first", metavar="TICK", type=shared.count_from(0), help="start at this tick, even a past one")
    add("--size", metavar="WxH", help="in pixels, up to 4096 each (default: whole pixels per tile, up to about 1080p)")
    add("--fps", metavar="N", default=FRAME_RATE.default, help=f"frames per second (default: {FRAME_RATE.default})")
    add("--channel", metavar="C", help="what colours the tiles")
    add("--colour", metavar="TRAIT", help="what colours the cells; none hides them")
    add("--counter", action="store_true", help="show the tick")
    add("--legend", action="store_true", help="show what the colours mean")
    add("--plot", metavar="STATISTIC", help="show a plot that grows with the run")
    shared.add_force_option(parser)


def _size(text: str) -> tuple[int, int]:
    sides = re.split("[xX×]", text)
    if len(sides) != 2:
        raise InputError(f"--size is written as 1280x720, not {quoted(text)}")
    return WIDTH.parse(sides[0]), HEIGHT.parse(sides[1])


def execute(options: argparse.Namespace) -> None:
    model, parameters, make_run = shared.run_maker(options)
    usual = Look.usual(model, parameters)
    channel = layer_named("channel", model.channels(parameters), options.channel or usual.channel).name
    trait = None if options.colour == "none" else options.colour or usual.trait
    if trait:
        layer_named("trait", model.traits(parameters), trait)
    if options.plot and options.plot not in (statistics := [statistic.name for statistic in model.statistics]):
        raise unknown("statistic", options.plot, statistics)
    size = (
        _size(options.size)
        if options.size
        else crisp_size(model.lattice.extent(parameters["width"], parameters["height"]))
    )
    timing = EVERY.parse(options.every), FRAME_RATE.parse(options.fps)
    settings = VideoSettings(options.out, size, *timing, options.counter, options.legend, options.plot)
    first_file = settings.picture_path(0) if settings.format == "png" else settings.path
    shared.check_outputs([first_file], [options.snapshot_in, options.scenario], options.force)

    prepare_offscreen_drawing()
    from ..video.filming import film
    from ..video.recorder import Recorder

    with noting_signals() as signals:
        run = make_run(options.device)
        run.history.keyframe_budget = 0

        def report(done: int, total: int) -> None:
            show_progress(bar, done, total)
            for notice in run.take_notices():
                say(notice)
            stop_if_signalled(signals, run.tick)

        with progress_bar(0) as bar:
            if options.first is not None:
                run.seek(options.first, report)
                bar.reset()
            for old in settings.existing_pictures():
                old.unlink()
            with closing(Recorder(settings)) as recorder:
                film(recorder, run, options.steps, Look(channel, trait), Shot(()), report)
    print(f"{options.steps // settings.every + 1} frames in {first_file}{' and on' * (settings.format == 'png')}")
