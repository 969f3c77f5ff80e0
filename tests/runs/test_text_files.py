"""Text files as people really save and type them."""

import json

import pytest

import workbench
from workbench import InputError
from workbench.analysis.plans import read_plan
from workbench.models.atoms.experiment import Experiment
from workbench.models.microcosm.genomes import check_patch
from workbench.models.registry import MODELS
from workbench.parsing import parse_json, parse_toml
from workbench.runs.scenario import read_scenario
from workbench.runs.specimens import read_specimen

POND = '# étang\nseed = "é"\n[parameters]\nwidth = 16\nheight = 12\n'


def copy_preset(model, name):
    return lambda path: path.write_bytes((MODELS[model].home.presets / name).read_bytes())


def write(text):
    return lambda path: path.write_text(text, "utf-8")


def scenario_in(path):
    return read_scenario(path).to_json()


KINDS = {
    "a.toml": (write(POND), scenario_in),
    "a.js": (copy_preset("pair-rules", "contact.js"), scenario_in),
    "a.csim": (copy_preset("morphogenesis", "spots.csim"), scenario_in),
    "plan.toml": (write(f"steps = 5\n{POND}"), lambda path: read_plan(path).scenario.to_json()),
    "specimen.json": (
        write(json.dumps({"enzymes": [{"enzyme_type": "attackase"}]}, indent=1)),
        lambda path: read_specimen(MODELS["microcosm"], path),
    ),
    "a.replay": (
        lambda path: workbench.save_replay(workbench.new(width=8, height=8), path),
        lambda path: workbench.replay(path).digest(),
    ),
    "experiment.json": (Experiment.begin("random", "é").save, Experiment.load),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("name", KINDS)
def test_every_kind_of_file_is_read_as_windows_saves_it(tmp_path, name, encoding):
    make, read = KINDS[name]
    make(path := tmp_path / name)
    clean = read(path)
    path.write_bytes(("\ufeff" + path.read_text("utf-8").replace("\n", "\r\n")).encode(encoding))
    assert read(path) == clean


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le", "utf-32"])
def test_an_encoding_that_cannot_be_told_is_refused(tmp_path, encoding):
    (path := tmp_path / "a.toml").write_bytes(POND.encode(encoding))
    with pytest.raises(InputError, match="save it with the encoding UTF-8"):
        read_scenario(path)


@pytest.mark.parametrize(
    ("parse", "text", "advice"),
    [
        (parse_toml, r'scenario = "worlds\pond.toml"', "backslash.*write a path with /"),
        (parse_toml, r'scenario = "C:\Users\me\pond.toml"', "backslash.*write a path with /"),
        (parse_toml, "a = 1\r\nb = 2\r\nwidth =\u00a016", r"line 3.*no-break space \(U\+00A0\).*ordinary space"),
        (parse_toml, "width\u00a0= 16", "no-break space"),
        (parse_toml, "\u200bwidth = 16", "zero width space"),
        (parse_toml, "seed = “pond”", "curly quotation mark"),
        (parse_toml, 'seed = "pond”\n', "curly quotation mark"),
        (parse_toml, "amount = −0.3", "type a plain -"),
        (parse_toml, "amount = 0,3", "decimal point"),
        (parse_toml, "predation = False", "small letters"),
        (parse_toml, "seed = pond", "double quotes"),
        (parse_json, '{"a":\u00a01}', "no-break space"),
        (parse_json, "{“a”: 1}", "curly quotation mark"),
        (parse_toml, "a = 1\rb = 2\r", "carriage return"),
        (parse_toml, "```toml\na = 1\n```", "``` lines"),
        (parse_json, '// mine\n{"a": 1}', "no comments"),
        (parse_json, '{"a": 1,\n}', "comma after the last"),
        (parse_json, "", "it is empty"),
        (parse_json, '{"a": True}', "small letters"),
    ],
)
def test_a_usual_slip_is_named_with_its_cure(parse, text, advice):
    with pytest.raises(InputError, match=advice):
        parse(text)


def test_a_path_from_windows_opens_and_one_with_an_escape_in_it_is_explained(tmp_path):
    (tmp_path / "worlds").mkdir()
    (tmp_path / "worlds" / "tank.toml").write_text(POND, "utf-8")
    (plan := tmp_path / "plan.toml").write_text("steps = 5\nscenario = 'worlds\\tank.toml'")
    assert read_plan(plan).scenario.parameters["width"] == 16
    plan.write_text('steps = 5\nscenario = "worlds\\tank.toml"')
    with pytest.raises(InputError, match=r"backslash.*write a path with /"):
        read_plan(plan)


def test_a_name_that_hides_a_files_kind_is_explained(tmp_path):
    for name in ("rule.js.txt", "rule.txt"):
        copy_preset("pair-rules", "contact.js")(tmp_path / name)
    for name, advice in (
        ("rule.js.txt", r"rename it to rule\.js$"),
        ("rule.js", r"added \.txt to its name"),
        ("rule.txt", r"rename it to end in \.js or \.csim"),
    ):
        with pytest.raises(InputError, match=advice):
            read_scenario(tmp_path / name)
    (tmp_path / "pond.toml.txt").write_text(POND, "utf-8")
    assert read_scenario(tmp_path / "pond.toml.txt").seed == "é"


def test_a_null_in_a_patch_is_absent():
    operations = [{"op": "update", "index": 0, "fields": {"enval_sigma": 0.3}}, {"op": "remove", "index": 1}]
    nulls = dict.fromkeys(("index", "fields", "enzyme"))
    with_nulls = {"schema": None, "genome": None, "enzymes": [nulls | operation for operation in operations]}
    assert check_patch(with_nulls) == check_patch({"enzymes": operations})


def test_a_null_in_a_plants_specimen_is_absent(tmp_path):
    (path := tmp_path / "a.json").write_text(json.dumps({"energy": None, "genes": [[0] * 21]}))
    assert read_specimen(MODELS["plants"], path)["energy"] == 500
