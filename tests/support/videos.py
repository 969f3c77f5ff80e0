import av
import numpy as np
from PIL import Image


def decoded(path):
    """Every frame as an array. A PNG sequence is named as it was when recorded."""
    if path.suffix == ".png":
        return [np.asarray(Image.open(file)).astype(int) for file in sorted(path.parent.glob(f"{path.stem}-*.png"))]
    with av.open(str(path)) as container:
        return [frame.to_ndarray(format="rgb24").astype(int) for frame in container.decode(video=0)]


def assert_alike(frame, picture, suffix):
    """Exactly for PNG; within what lossy formats may lose otherwise."""
    errors = np.abs(frame[: picture.shape[0], : picture.shape[1]] - picture)
    if suffix == "png":
        assert errors.max() == 0
    assert errors.mean() < 3
    assert np.percentile(errors, 95) < 10
