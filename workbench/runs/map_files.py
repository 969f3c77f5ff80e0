"""Reads the images, arrays and specimens that an edit names, and puts what they hold in their place.

That is done once, where a user gives the edit. A scenario, a log or a stored run then needs no other file, and opening
a stored run never reads one.
"""

import os
import warnings
from collections.abc import Mapping
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.errors import InputError, quoted, within
from workbench.files import path_to_read, read_text, reason, user_path
from workbench.runs.specimen_files import SPECIMEN, given_specimen
from workbench.sdk import grids
from workbench.sdk.columns import LONGEST_SIDE
from workbench.sdk.field_values import parse_record
from workbench.sdk.fields import Choice, Field, by_name
from workbench.sdk.maps import Map
from workbench.sdk.model import Model

IMAGE_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP")
ARRAY_SUFFIXES = (".npy", ".csv")
CHOSEN = Choice("chosen", "dark", "Which pixels of an image are the region.", ("dark", "light"))


def read_brightness(path: Path) -> NDArray[np.float64]:
    """From 0 for black to 1 for white, indexed [y, x]. What is transparent counts as white."""
    from PIL import Image, ImageOps, UnidentifiedImageError

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            opened = Image.open(path, formats=IMAGE_FORMATS)
        with opened:
            grids.check_sides("the image", *opened.size)
            image = ImageOps.exif_transpose(opened)
            assert image is not None
            if image.mode.startswith("I;16") or (image.mode == "I" and opened.format == "PNG"):
                return np.asarray(image, np.float64) / 65_535
            if image.mode in ("I", "F"):
                raise InputError("its 32-bit pixels have no black and white; save it with 8 or 16 bits, or as an array")
            on_white = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
            return np.asarray(on_white.convert("L"), np.float64) / 255
    except InputError:
        raise
    except UnidentifiedImageError as error:
        raise InputError(f"it is not an image in one of the formats {', '.join(IMAGE_FORMATS)}") from error
    except Image.DecompressionBombError as error:
        raise InputError(f"the image has a side of more than {LONGEST_SIDE:,} pixels") from error
    except (OSError, SyntaxError, ValueError) as error:
        if isinstance(error, OSError) and error.errno:
            raise InputError(reason(error)) from error
        raise InputError("the image is cut off or damaged") from error


def read_array(path: Path) -> NDArray[Any]:
    """From a .npy file, or from a CSV file with no header."""
    if path.suffix.lower() not in ARRAY_SUFFIXES:
        raise InputError("an array's file is a .npy or a .csv; name a picture with `image`")
    if path.suffix.lower() == ".npy":
        try:
            return np.lib.format.open_memmap(path, mode="r")
        except OSError as error:
            raise InputError(reason(error)) from error
        except (ValueError, EOFError, SyntaxError, TokenError, TypeError, OverflowError) as error:
            raise InputError("it is damaged, or is not a .npy file of plain numbers") from error
    return _numbers_in(read_text(path))


def _numbers_in(text: str) -> NDArray[np.float64]:
    """A spreadsheet whose numbers have decimal commas puts semicolons between them."""
    separator = next((sign for sign in ";," if sign in text), "\t")
    lines = (text.replace(",", ".") if separator == ";" else text).splitlines()
    rows: list[list[float]] = []
    for row, line in enumerate(lines, 1):
        if cells := line.rstrip(f" \t{separator}"):
            with within(f"it must hold only rows of numbers, but in row {row:,}"):
                rows.append([_number_in(cell) for cell in cells.split(separator)])
                if len(rows[-1]) != len(rows[0]):
                    raise InputError(f"it has {len(rows[-1]):,} in place of {len(rows[0]):,}")
    if not rows:
        raise InputError("the file is empty")
    return np.array(rows)


def _number_in(cell: str) -> float:
    try:
        return float(cell.strip(' "'))
    except ValueError as error:
        raise InputError(f"{quoted(cell)} is not a number" if cell.strip(' "') else "a cell is empty") from error


def _located(name: Any, folder: Path) -> Path:
    return path_to_read(folder / user_path(name))


def _image_as_array(given: Mapping[str, Any], field: Map | None, folder: Path) -> dict[str, Any]:
    """Of a region if there is no field."""
    own: list[Field] = [CHOSEN] if field is None else [field.end("from"), field.end("to")]
    others = {key: value for key, value in given.items() if key != "image"}
    options = parse_record("key of an image", by_name(*own, grids.STRETCH), others)
    path = _located(given["image"], folder)
    with within(given["image"]):
        brightness = read_brightness(path)
        if field is not None:
            values = options["from"] + (options["to"] - options["from"]) * brightness
        elif not (values := (brightness < 0.5) == (options["chosen"] == "dark")).any():
            raise InputError(f"the image has no {options['chosen']} pixel, so the region would be empty")
    return {"array": grids.packed(grids.grid_of(values)), "stretch": options["stretch"]}


def read_map(given: object, field: Map | None, folder: Path | None) -> Any:
    """As `self_contained`, for the value of one field or, without a field, for a region."""
    if field is not None and isinstance(given, np.ndarray):
        given = {"array": given}
    if not isinstance(given, Mapping):
        return given
    if "image" in given and folder is not None:
        return _image_as_array(given, field, folder)
    array = given.get("array")
    if isinstance(array, str | os.PathLike) and folder is not None:
        path = _located(array, folder)
        with within(array):
            return {**given, "array": grids.packed(grids.grid_of(read_array(path)))}
    return {**given, "array": grids.packed(grids.grid_of(array))} if isinstance(array, np.ndarray) else given


def self_contained(model: Model, edit: Any, folder: Path | None) -> Any:
    """An edit as it was written, with NumPy arrays packed, and with the files that it names read from this folder.

    Without a folder no file is read. Whatever else is wrong with the edit is left to be refused when it is checked.
    """
    kind = edit.get("kind") if isinstance(edit, Mapping) else None
    if not isinstance(kind, str) or kind not in model.edits:
        return edit
    maps = {name: field for name, field in model.edits[kind].arguments.items() if isinstance(field, Map)}
    read = dict(edit)
    for name, field in {"where": None, **maps}.items():
        if name in edit:
            with within(name):
                read[name] = read_map(edit[name], field, folder)
    if SPECIMEN in edit and SPECIMEN in model.edits[kind].arguments:
        read[SPECIMEN] = given_specimen(model, edit[SPECIMEN], folder)
    return read
