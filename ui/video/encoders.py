"""Writes frames as they come, so that memory stays flat and a killed process leaves a file that plays."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace
from numpy.typing import NDArray
from PIL import Image

from workbench import OutputError
from workbench.files import open_afresh, replacing, writing

from .settings import VideoSettings

_BT709, _SRGB_CURVE = 1, 13
# For each format: the codec, its options and the container's. No encoder may hold frames back.
_CODECS: dict[str, tuple[str, dict[str, str], dict[str, str]]] = {
    "mp4": (
        "libx264",
        {"crf": "14", "preset": "veryfast", "tune": "zerolatency"},
        {"movflags": "frag_keyframe+empty_moov+default_base_moof", "frag_duration": "200000"},
    ),
    "webm": (
        "libvpx-vp9",
        {
            "crf": "14",
            "b": "0",
            "deadline": "realtime",
            "cpu-used": "7",
            "lag-in-frames": "0",
            "tune-content": "screen",
        },
        {"cluster_time_limit": "200"},
    ),
    "gif": ("gif", {}, {}),
}


def _indexed(image: Image.Image) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """Its pixels as places in a palette of 256 opaque colours, and that palette."""
    # This method keeps a rare colour, such as that of a lone cell, but gives each group the colour of any one member.
    places = np.asarray(image.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE))
    counts = np.maximum(1, np.bincount(places.ravel(), minlength=256))
    palette = np.full((256, 4), 255, np.uint8)
    for column, band in enumerate(image.split(), 1):
        palette[:, column] = np.rint(np.bincount(places.ravel(), np.asarray(band).ravel(), 256) / counts)
    return places, palette


class PictureSequence:
    def __init__(self, settings: VideoSettings) -> None:
        self._settings, self._count = settings, 0

    def add(self, image: Image.Image) -> None:
        with replacing(self._settings.picture_path(self._count)) as temporary:
            image.save(temporary, "png", compress_level=3)
        self._count += 1

    def close(self) -> None:
        pass


class Movie:
    def __init__(self, settings: VideoSettings) -> None:
        self._settings, self._count = settings, 0
        codec, codec_options, container_options = _CODECS[settings.format]
        with self._reporting():
            # Through a file object, so that FFmpeg never takes the name for an address.
            self._file = open_afresh(settings.path)
            self._container = av.open(self._file, "w", settings.format, container_options | {"flush_packets": "1"})
            self._stream = cast(Any, self._container.add_stream(codec, settings.frame_rate, codec_options))
        # H.264 as players know it has even sides, so an odd one gains a pixel.
        padded = (side + side % 2 * (settings.format == "mp4") for side in settings.size)
        self._stream.width, self._stream.height = padded
        context = self._stream.codec_context
        context.pix_fmt, context.gop_size = "pal8" if codec == "gif" else "yuv420p", 2 * settings.frame_rate
        if codec != "gif":
            context.colorspace = context.color_primaries = _BT709
            context.color_trc, context.color_range = _SRGB_CURVE, ColorRange.MPEG

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            with writing(self._settings.path):
                yield
        except av.FFmpegError as error:
            raise OutputError(f"cannot write {self._settings.path}: the encoder failed: {error}") from error

    def _converted(self, image: Image.Image) -> av.VideoFrame:
        if self._settings.format == "gif":
            return av.VideoFrame.from_ndarray(_indexed(image), "pal8")  # type: ignore[arg-type]
        margins = (0, self._stream.height - image.height), (0, self._stream.width - image.width), (0, 0)
        frame = av.VideoFrame.from_ndarray(np.pad(np.asarray(image), margins, "edge"), "rgb24")
        return frame.reformat(
            format="yuv420p", dst_colorspace=Colorspace.ITU709, dst_color_range=ColorRange.MPEG, interpolation="AREA"
        )

    def add(self, image: Image.Image) -> None:
        with self._reporting():
            frame = self._converted(image)
            frame.pts, self._count = self._count, self._count + 1
            self._container.mux(self._stream.encode(frame))

    def close(self) -> None:
        with self._reporting(), self._file, self._container:
            self._container.mux(self._stream.encode())


def open_encoder(settings: VideoSettings) -> Movie | PictureSequence:
    return PictureSequence(settings) if settings.format == "png" else Movie(settings)
