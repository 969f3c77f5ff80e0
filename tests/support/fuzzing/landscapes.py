"""The images, arrays, gradients and feeds that landscapes are made from."""

import io

import numpy as np
import tomli_w

import workbench
from support.fuzzing.spoiling import ODD_NUMBERS, spoiled_bytes, spoiled_words, write_spoiled
from support.fuzzing.using import check_that_it_reopens, exercise, run_if_small
from support.lively import lively
from support.samples import HILLS, image_bytes, write_maps
from workbench.models.microcosm.feeds import read_feed
from workbench.runs.scenario import read_scenario

IMAGE_MODES = {
    "PNG": ["L", "1", "P", "LA", "RGBA", "I;16"],
    "JPEG": ["L", "RGB", "CMYK"],
    "BMP": ["L", "1", "RGB"],
    "GIF": ["L", "P"],
    "TIFF": ["L", "1", "RGB", "CMYK", "I;16", "F"],
    "WEBP": ["RGB", "RGBA"],
}
UPSIDE_DOWN = b"Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x03\0\0\0\0\0\0"
"""What a camera notes in a photograph that it took so."""
ARRAY_TYPES = ["<f8", ">f4", "f2", "g", "?", "i1", "u8", "c8", "U4", "m8[s]", "i4,i4", "O"]
ODD_CELLS = [*map(str, ODD_NUMBERS), *',;\t"#\n', "", " .5 ", '"1"', "+1E-1", "1_0", "0x1", "٣", "5%", "NA"]
ODD_TERMS = [*"+,@*×.-0AZa", "1e3", "0.0000001", "9" * 30, "A99999", "A0", "@0", "@nan", "none", "A²", "٣", "(AB)2"]
FEEDS = ["2 A + 0.5 BC@1.2", "1.5 A2B, 0.1 D3@0.8 + 20×F", "100 A + 50 BC"]
PAINTING = [
    {"kind": "hold_enval", "value": {"gradient": "x", "from": -0.5, "to": 0.5, "wave": True}, "rate": 0.2, "swing": 1},
    {"kind": "set_flow", "rate": {"image": "hills.png", "from": 0, "to": 1, "stretch": True}},
    {"kind": "set_feed", "feed": FEEDS[0], "strength": {"array": "hills.npy"}, "where": {"x": "50%", "y": 3}},
    {"kind": "set_enval", "value": {"array": [[0, 1], [2, 3]], "stretch": True}},
    {"kind": "add_enval", "amount": {"gradient": "radius", "from": 0, "to": 2}, "tick": 1, "every": 1},
    {"kind": "build_wall", "where": {"image": "hills.png", "chosen": "light"}},
    {"kind": "remove_wall", "where": {"array": "peaks.csv"}},
]


def _paint(given, random):
    """With an image or an array, as a value or as a region."""
    run = workbench.new(lively("microcosm"))
    if random.random() < (0.5 if "image" in given else 0.1):  # Few of the arrays hold only 0 and 1.
        run.edit("build_wall", given)
    else:
        run.edit("set_flow", rate=given | ({"from": 0, "to": 0.5} if "image" in given else {}))
    run.step(1).check_invariants()


def image(folder, random):
    format = random.choice(list(IMAGE_MODES))
    options = {"exif": UPSIDE_DOWN} if random.random() < 0.3 else {}
    contents = image_bytes(format, random.choice(IMAGE_MODES[format]), **options)
    (path := folder / f"a.{format.lower()}").write_bytes(spoiled_bytes(contents, random))
    _paint({"image": str(path), "stretch": True}, random)


def npy_array(folder, random):
    values = random.choice([HILLS, HILLS.T, HILLS[:1, :1], HILLS[:0], HILLS[0], HILLS[None]]).copy("K")
    if values.size and random.random() < 0.3:
        values.flat[0] = random.choice(ODD_NUMBERS)
    with np.errstate(all="ignore"):
        np.save(file := io.BytesIO(), values.astype(random.choice(ARRAY_TYPES[: random.choice([3, None])])))
    contents = spoiled_bytes(file.getvalue(), random) if random.random() < 0.5 else file.getvalue()
    (folder / "a.npy").write_bytes(contents)
    _paint({"array": str(folder / "a.npy"), "stretch": True}, random)


def csv_array(folder, random):
    rows = [[f"{value:.3f}" for value in row] for row in HILLS]
    random.choice(rows)[random.choice([0, 5, -1])] = random.choice(ODD_CELLS)
    contents = random.choice(["\n", "\r\n"]).join(map(",".join, rows)).encode(random.choice(["utf-8", "utf-16"]))
    (folder / "a.csv").write_bytes(spoiled_bytes(contents, random) if random.random() < 0.2 else contents)
    _paint({"array": str(folder / "a.csv")}, random)


def painting(folder, random):
    """A scenario that paints its world in every way."""
    write_maps(folder)
    parameters = {"width": 19, "height": 13, "initial_cells": 30, "flow_rate": 0.1, "season_length": 4}
    data = {"parameters": parameters, "edits": random.sample(PAINTING, 3)}
    run_if_small(read_scenario(write_spoiled(folder / "a.toml", data, tomli_w.dumps, random)))


def feed(folder, random):
    text = spoiled_words(random.choice(FEEDS), ODD_TERMS, random)
    run = workbench.new(lively("microcosm"), flow_rate=0.5, feed=text)
    assert read_feed(run.parameters["feed"] or "none") == read_feed(text), "it is stored as another feed"
    run.edit("set_feed", {"x": 3, "y": 4, "radius": 2}, feed=text, strength=random.choice([0, 0.001, 1, 3]))
    check_that_it_reopens(exercise(run))


READERS = (image, npy_array, csv_array, painting, feed)
