"""Turns one shot into a picture: its frames, their fades and its cards."""

from dataclasses import replace

from PIL import Image

from ..view.frame import Frame
from ..view.offscreen import Offscreen
from .settings import Shot

_SMOOTHING = 2
"""The samples along each side of a smooth picture's pixel."""


def developed(shot: Shot, offscreen: Offscreen, size: tuple[int, int], *, smooth: bool) -> Image.Image:
    samples = _SMOOTHING if smooth else 1
    offscreen.resize((size[0] * samples, size[1] * samples))

    def drawn(frames: tuple[Frame, ...]) -> Image.Image:
        camera = frames[0].camera
        assert camera is not None
        camera = replace(camera, density=camera.density * samples)
        return Image.fromarray(offscreen.draw(frames, camera, shot.background)).reduce(samples)

    image = drawn(shot.frames)
    for frames, opacity in shot.fading_in:
        image = Image.blend(image, drawn(frames), opacity)
    for card in shot.cards:
        image.paste(card.image, card.corner, card.image)
    return image
