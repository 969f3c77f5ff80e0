"""Arguments and regions that are gradients, arrays or images."""

import base64
import io
import zlib

import numpy as np
import pytest
from PIL import Image

import workbench
from workbench import InputError
from workbench.runs.replays import replay, save_replay
from workbench.runs.scenario import Scenario, read_scenario

WIDTH, HEIGHT = 12, 8
Y, X = np.mgrid[:HEIGHT, :WIDTH]
GREYS = (X * 20 + Y).astype(np.uint8)
HEADER = f"[parameters]\nwidth = {WIDTH}\nheight = {HEIGHT}\ninitial_cells = 9\nbase_enval = 0\n"


def world():
    return workbench.new(width=WIDTH, height=HEIGHT, initial_cells=0, base_enval=0)


def enval_from(value, where=None):
    run = world()
    run.edit("set_enval", where, value=value)
    run.check_invariants()
    return run.channel("enval")


def walls_from(where):
    run = world()
    run.edit("build_wall", where)
    return run.channel("wall") == 1


@pytest.mark.parametrize(
    ("gradient", "way"),
    [
        ({"gradient": "x"}, X / 11),
        ({"gradient": "y"}, Y / 7),
        ({"gradient": "y", "wave": True}, np.sin(np.pi * Y / 8) ** 2),
        ({"gradient": "radius"}, np.minimum(1, np.hypot(X - 6, Y - 4) / 4)),
    ],
)
def test_a_gradient_goes_from_one_value_to_the_other(gradient, way):
    assert enval_from(gradient | {"from": 2, "to": -1}) == pytest.approx(2 - 3 * way, abs=2e-6)


def test_an_array_lies_over_the_whole_world_and_a_region_picks_part_of_it():
    values = (X - Y) / 7
    assert enval_from(values) == pytest.approx(values, abs=1e-6)
    assert enval_from(values.tolist(), X > 5) == pytest.approx(values * (X > 5), abs=1e-6)


def test_a_small_array_is_stretched_into_blocks():
    assert enval_from({"array": [[1, 2, 3], [4, 5, 6]], "stretch": True}).tolist() == (1 + X // 4 + Y // 4 * 3).tolist()


@pytest.mark.parametrize(
    ("name", "image"),
    [
        ("grey.png", Image.fromarray(GREYS)),
        ("colour.bmp", Image.fromarray(GREYS).convert("RGB")),
        ("palette.gif", Image.fromarray(GREYS).convert("P")),
        ("deep.png", Image.fromarray(GREYS.astype(np.uint16) * 257)),
        ("deep.tiff", Image.fromarray(GREYS.astype(np.uint16) * 257)),
        ("ink on nothing.png", Image.fromarray(np.dstack([0 * GREYS, 255 - GREYS]))),
    ],
)
def test_an_image_gives_its_brightness_however_it_was_saved(tmp_path, name, image):
    image.save(tmp_path / name)
    assert enval_from({"image": tmp_path / name, "from": -1, "to": 1}) == pytest.approx(GREYS / 127.5 - 1, abs=1e-5)


def test_a_photograph_is_turned_as_its_camera_says(tmp_path):
    turned = Image.Exif()
    turned[0x0112] = 6
    Image.fromarray(np.rot90(GREYS)).save(tmp_path / "a.png", exif=turned)
    assert enval_from({"image": tmp_path / "a.png", "from": 0, "to": 1}) == pytest.approx(GREYS / 255, abs=1e-5)


def test_an_array_comes_from_numpys_file_or_a_spreadsheets(tmp_path):
    np.save(tmp_path / "a.npy", np.asfortranarray(X - Y))
    rows = "".join(",".join(map(str, row)) + "\r\n" for row in X - Y)
    (tmp_path / "a.csv").write_text(rows + ",,,\r\n", "utf-8-sig", newline="")
    for name in ("a.npy", "a.csv"):
        assert enval_from({"array": str(tmp_path / name)}).tolist() == (X - Y).tolist()


def test_the_dark_pixels_are_a_region_and_shrinking_keeps_a_thin_line_whole(tmp_path):
    page = np.full((80, 120), 255, np.uint8)
    page[:, 31] = 0
    Image.fromarray(page).save(tmp_path / "line.png")
    Image.fromarray(GREYS).save(tmp_path / "greys.png")
    assert walls_from({"image": tmp_path / "line.png", "stretch": True}).tolist() == (X == 3).tolist()
    assert walls_from({"image": tmp_path / "greys.png", "chosen": "light"}).tolist() == (GREYS >= 128).tolist()


def test_a_scenario_finds_its_images_beside_it_and_nothing_stored_needs_them_again(tmp_path, monkeypatch):
    (folder := tmp_path / "study").mkdir()
    monkeypatch.chdir(tmp_path)
    Image.fromarray(GREYS).save(folder / "hills.png")
    hold = 'kind = "hold_enval"\nvalue = { image = "hills.png", from = 0, to = 1 }\ntick = 3'
    walls = 'kind = "build_wall"\nwhere = { image = "hills.png", chosen = "light" }'
    (folder / "a.toml").write_text(f"{HEADER}[[edits]]\n{hold}\n[[edits]]\n{walls}")
    run = workbench.new(folder / "a.toml").step(5)
    values = X / 100
    run.edit("set_flow", rate=values)
    values[:] = 1
    run.edit("add_enval", amount={"image": "study/hills.png", "from": 0, "to": 0.1})
    digest = run.step(5).digest()
    (folder / "hills.png").unlink()

    run.save("a.microcosm")
    save_replay(run, "a.replay")
    run.history.scenario.save("b.toml")
    assert workbench.load("a.microcosm").seek(0).seek(10).digest() == replay("a.replay").digest() == digest
    assert read_scenario("b.toml") == run.history.scenario


def test_stored_data_that_names_a_file_is_refused_without_reading_it(tmp_path):
    Image.fromarray(GREYS).save(tmp_path / "a.png")
    edit = {"kind": "build_wall", "where": {"image": str(tmp_path / "a.png"), "stretch": True}}
    with pytest.raises(InputError, match="can be named only in a scenario's file"):
        Scenario.from_json({"edits": [edit]})


@pytest.mark.parametrize("key", ["value", "where"])
def test_a_scenario_with_an_array_changes_size_only_if_the_array_stretches(key):
    def larger(**more):
        edit = {"kind": "set_enval", "value": 1} | {key: {"array": X < 6, **more}}
        scenario = Scenario.from_json({"parameters": {"width": WIDTH, "height": HEIGHT}, "edits": [edit]})
        return workbench.new(scenario, width=24, base_enval=0).channel("enval")

    assert larger(stretch=True)[0].tolist() == [1] * 12 + [0] * 12
    with pytest.raises(InputError, match="12 wide and 8 high, and the world is 24 × 8; give stretch = true"):
        larger()


def packed(data):
    return {"array": {"width": WIDTH, "height": HEIGHT, "packed": base64.b64encode(zlib.compress(data)).decode()}}


@pytest.mark.parametrize(
    ("rate", "cause"),
    [
        (np.zeros((WIDTH, HEIGHT)), r"index it \[y, x\]"),
        (np.zeros(WIDTH * HEIGHT), r"its shape is \(96,\)"),
        (np.zeros((HEIGHT, WIDTH, 3)), "must have rows and columns"),
        (np.where((X == 5) & (Y == 2), np.nan, 0), "it has nan at x = 5, y = 2"),
        (X / 10, "from 0 to 1, and it has 1.1 at x = 11, y = 0"),
        (X * 1e-9, "would round to 0"),
        (np.ma.masked_equal(X * 0, 0), "masked"),
        ([[0, 1], [0]], "rows differ in length"),
        ([["0", "a"]], "only real numbers"),
        ([[]], "each side must be from 1"),
        ({"array": [[0]], "strech": True}, "did you mean stretch"),
        ({"gradient": "z", "from": 0, "to": 1}, "gradient must be one of x, y, radius"),
        ({"gradient": "x", "from": 0}, "to must be a number from 0 to 1"),
        ({"slope": 1}, "a table with gradient, array or image"),
        (packed(bytes(10**7)), "damaged"),
        (packed(bytes(5)), "damaged"),
    ],
)
def test_a_bad_array_or_gradient_is_refused_by_its_cause(rate, cause):
    run = world()
    with pytest.raises(InputError, match=f"rate: .*{cause}"):
        run.edit("set_flow", rate=rate)
    assert not run.log


def encoded(save):
    save(data := io.BytesIO())
    return data.getvalue()


def png(image):
    return encoded(lambda file: image.save(file, "PNG"))


@pytest.mark.parametrize(
    ("key", "name", "data", "cause"),
    [
        ("image", "absent.png", None, "No such file"),
        ("image", "text.png", b"not a picture", "not an image"),
        ("image", "cut.png", png(Image.fromarray(GREYS))[:45], "cut off or damaged"),
        ("image", "long.png", png(Image.new("1", (5000, 1))), "each side must be from 1 to 4,096"),
        ("image", "white.png", png(Image.new("L", (WIDTH, HEIGHT), 255)), "no dark pixel"),
        ("image", "floats.tif", encoded(lambda file: Image.new("F", (9, 9)).save(file, "TIFF")), "32-bit pixels"),
        ("array", "objects.npy", encoded(lambda file: np.save(file, np.array([[{}]]))), "plain numbers"),
        ("array", "empty.npy", b"", "damaged"),
        ("array", "header.npy", encoded(lambda file: np.save(file, GREYS)).replace(b"}", b" ", 1), "damaged"),
        ("array", "header.csv", b"a,b\n0,1", "only rows of numbers"),
        ("array", "ragged.csv", b"0,1\n0", "only rows of numbers, but in row 2: it has 1 in place of 2"),
        ("array", "gap.csv", b"0,1,1\n\n0,,1", "row 3: a cell is empty"),
        ("array", "grouped.csv", b"1,000\t1", "is not a number"),
        ("array", "a.png", b"", "name a picture with `image`"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_a_bad_file_is_refused_by_its_name_and_its_cause(tmp_path, key, name, data, cause):
    if data is not None:
        (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        walls_from({key: tmp_path / name})


def test_a_region_whose_array_is_not_a_mask_is_refused():
    with pytest.raises(InputError, match="only 0 and 1, and it has 2 at x = 2, y = 0"):
        walls_from({"array": X})
