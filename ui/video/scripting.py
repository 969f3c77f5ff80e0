"""Pictures and videos of a run, as `Run.picture` and `Run.record` make them."""

import tempfile
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from PIL import Image
from vispy.gloo import get_current_canvas

from workbench.errors import InputError, quoted, unknown
from workbench.files import PathLike, user_path, writing
from workbench.outputs import claiming
from workbench.runs.drawing import PictureOptions
from workbench.runs.playhead import Progress, check_progress
from workbench.runs.run import Run
from workbench.runs.verification.choosing import device_for
from workbench.sdk.fields import Switch, Whole
from workbench.sdk.model import Model
from workbench.sdk.state import LAST_TICK

from ..platforms import prepare_offscreen_drawing
from ..view.frame import LayerChoice
from .background import BackgroundRecorder
from .choices import check_key, check_plot, extent_of, layer_choice_in, switched, usual_size
from .filming import ShotTaker, film
from .portraits import at_size, portrait_shot
from .settings import EVERY, FRAME_RATE, WIDTH, Shot, VideoSettings, parse_size

_NOTEBOOK_PIXELS = 720, 540
_SPECIMEN_SIZE = Whole("size", None, "", 16, 2048, unit="pixels")
_USUALLY_SHOWN = {"counter": False, "legend": False, "key": False, "marks": True, "detail": True}


def _size(run: Run, size: object) -> tuple[int, int]:
    if size is None:
        return usual_size(run)
    if not isinstance(size, str) and (not isinstance(size, tuple | list) or len(size) != 2):
        raise InputError(f"size is a width and a height in pixels, such as (1280, 720), not {quoted(size)}")
    return parse_size(size)


def _chosen(run: Run, options: PictureOptions) -> tuple[LayerChoice, tuple[bool, bool, bool]]:
    """The layers, and whether to show the counter, the legend and the key."""
    for name in options:
        if name not in PictureOptions.__optional_keys__:
            raise unknown("option", name, sorted(PictureOptions.__optional_keys__))
    on = {name: Switch(name, usual, "").parse(options.get(name, usual)) for name, usual in _USUALLY_SHOWN.items()}
    check_key(run, on["key"])
    layers = layer_choice_in(run, options.get("channel"), options.get("colour"))
    choice = switched(run, layers, marks=on["marks"], detail=on["detail"])
    return choice, (on["counter"], on["legend"], on["key"])


@contextmanager
def replacing_recorder(settings: VideoSettings) -> Iterator[ShotTaker]:
    """It replaces what is there. Beside an open window it needs a process of its own, as vispy has one context."""
    is_beside_a_window = get_current_canvas() is not None or threading.current_thread() is not threading.main_thread()
    with claiming([settings.output], force=True):
        with writing(settings.path):
            for old in settings.existing_pictures():
                old.unlink()
        if not is_beside_a_window:
            prepare_offscreen_drawing()
            from .recorder import Recorder

            with closing(Recorder(settings)) as recorder:
                yield recorder
            return
    with closing(BackgroundRecorder(settings)) as background:
        yield background


def picture(run: Run, options: PictureOptions) -> Image.Image:
    layer_choice, (counter, legend, key) = _chosen(run, options)
    with tempfile.TemporaryDirectory() as folder:
        settings = VideoSettings(
            Path(folder) / "picture.png", _size(run, options.get("size")), counter=counter, legend=legend, key=key
        )
        with replacing_recorder(settings) as recorder:
            film(recorder, run, 0, layer_choice, Shot(()), lambda *_: None)
        with Image.open(settings.picture_path(0)) as image:
            return image.convert("RGB")


def picture_of(shot: Shot, size: tuple[int, int], *, smooth: bool) -> Image.Image:
    with tempfile.TemporaryDirectory() as folder:
        settings = VideoSettings(Path(folder) / "picture.png", size, smooth=smooth)
        with replacing_recorder(settings) as recorder:
            recorder.add(shot)
        with Image.open(settings.picture_path(0)) as image:
            return image.convert("RGB")


def specimen_picture(model: Model, specimen: object, size: object) -> Image.Image:
    side = _SPECIMEN_SIZE.parse(size)
    shot = portrait_shot(model, specimen, device_for(model, None))
    return picture_of(at_size(shot, side), (side, side), smooth=True)


def notebook_picture(run: Run) -> Image.Image:
    extent = extent_of(run)
    scale = min(room / side for room, side in zip(_NOTEBOOK_PIXELS, extent, strict=True))
    size = [max(WIDTH.low, round(side * (int(scale) or scale))) for side in extent]
    return run.picture(size=(size[0], size[1]), counter=True)


def record(
    run: Run,
    path: PathLike,
    ticks: int,
    every: int | None,
    fps: int | None,
    plot: str | None,
    progress: Progress | None,
    options: PictureOptions,
) -> None:
    ticks = Whole("ticks", None, "", 0, LAST_TICK - run.tick).parse(ticks)
    layer_choice, (counter, legend, key) = _chosen(run, options)
    check_plot(run, plot)
    check_progress(progress)
    every = EVERY.parse(EVERY.default if every is None else every)
    rate = FRAME_RATE.parse(FRAME_RATE.default if fps is None else fps)
    settings = VideoSettings(user_path(path), _size(run, options.get("size")), every, rate, counter, legend, plot, key)
    if settings.format == "png" and fps is not None:
        raise InputError("fps is for videos: a sequence of PNG pictures has no frame rate")
    goal = run.tick + ticks
    with replacing_recorder(settings) as recorder:
        film(recorder, run, ticks, layer_choice, Shot(()), progress or (lambda *_: None))
    run.step(goal - run.tick)
