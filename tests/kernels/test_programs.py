"""A Program's generated C and its binding by name, with kernels that are written here."""

from dataclasses import replace

import numpy as np
import pytest

from workbench.device.arrays import DeviceArray
from workbench.device.device import Device
from workbench.device.discovery import open_device
from workbench.device.schedule import Schedule
from workbench.device.structs import Struct
from workbench.models.plants.taxa import GENEALOGY
from workbench.sdk.device_worlds import DeviceWorlds
from workbench.sdk.fields import Whole, by_name
from workbench.sdk.homes import Home
from workbench.sdk.kernel_arguments import Derived, Number, ParameterRecords, PerTile, PerWorld, Shared, Sums
from workbench.sdk.opcodes import Opcode, Opcodes
from workbench.sdk.patches import Patch
from workbench.sdk.programs import Program

KERNELS = """
kernel void advance(WORLD_ARGUMENTS) {
    OPEN_SPAN
    FOR_OWN_TILES {
        w->next[tile] = w->now[tile] * w->parameters->factor + w->table[MOVE_LEAP] + w->twice_the_tick;
        w->pairs[2 * tile + 1] = w->points[w->room - 1].y;
        add_to_total(w->totals + TOTALS_VISITS, w->index + 1);
    }
}

kernel void copy_out(COPY_OUT_ARGUMENTS) {
    OPEN_WORLD(chosen)
    if (get_global_id(0) < 2) out[get_global_id(0)] = w->now[get_global_id(0)];
}

kernel void lacks_its_arguments(int only) {}
"""
MOVES = Opcodes("MOVE", Opcode("stay", "stay put"), Opcode("leap", "leap", "It goes far."))
POINT = Struct("Point", [("x", "u1"), ("y", "i4")])
RECORDS = ParameterRecords(by_name(Whole("factor", 1, "", 0, 9)))
WIDTH, HEIGHT, TILES = 5, 3, 15


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    (folder / "trial.cl").write_text(KERNELS)
    members = [
        PerTile("now", "i4"),
        PerTile("next", "i4"),
        PerTile("pairs", "i2", items=2, fill=0xFF),
        Number("room"),
        PerWorld("points", POINT, items="room", read_only=True),
        Shared("table", "i4"),
        Sums("totals", ["unused", "visits"]),
        RECORDS.argument,
        Derived("twice_the_tick", "int", "2 * tick"),
    ]
    own = {"copy_out": [Number("chosen"), Shared("out", "i4")]}
    return Program(Home(folder, folder, folder, ""), ["common/spans", "trial"], members, own, MOVES.constants)


def two_worlds(program, device=None):
    device = device or open_device()
    worlds = DeviceWorlds(device, program, WIDTH, HEIGHT, 2, room=3, table=device.upload(np.array([0, 100], "i4")))
    for world in (0, 1):
        worlds.write(world, "now", np.arange(TILES))
        worlds.write(world, "parameters", RECORDS.record("seed", {"factor": 2 + world}))
        worlds.write(world, "points", np.array([(0, 0), (0, 0), (0, 7 + world)], POINT))
    return worlds


@pytest.mark.parametrize("schedule", [None, Schedule(1, (4, 2))], ids=["spans", "tiles"])
def test_each_world_sees_its_own_part_of_every_array(program, schedule):
    worlds = two_worlds(program, Device(open_device().handle, schedule))
    worlds.set(tick=4)
    worlds.launch("advance")
    for world in (0, 1):
        assert worlds.read(world, "next").tolist() == [tile * (2 + world) + 108 for tile in range(TILES)]
        assert worlds.read(world, "pairs").tolist() == [-1, 7 + world] * TILES
        assert worlds.sums["totals"].read(world) == {"unused": 0, "visits": TILES * (world + 1)}


def test_a_change_reaches_kernels_that_have_already_run(program):
    worlds, out = two_worlds(program), DeviceArray(open_device(), "i4", 2)
    worlds.launch_over_items("copy_out", 2, chosen=1, out=out)
    assert out.read().tolist() == [0, 1]
    worlds.launch("advance")
    worlds.swap("now", "next")
    worlds.set(tick=500, table=worlds.device.upload(np.zeros(2, "i4")))
    worlds.launch("advance")
    worlds.launch_over_items("copy_out", 2, out=out, chosen=1)
    assert out.read().tolist() == [100, 103]
    assert worlds.read_item(1, "next", 1) == 103 * 3 + 1000


def test_the_declared_sizes_are_those_that_are_allocated(program):
    made = DeviceWorlds(open_device(), program, WIDTH, HEIGHT, 1, room=3).arrays
    sizes = [made[name].buffer.size for name in ("now", "next", "pairs", "points", "parameters")]
    assert program.array_bytes(TILES, room=3) == sizes


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda worlds: worlds.set(tock=1), "no number or array called tock"),
        (lambda worlds: worlds.set(table=1), "table must be a DeviceArray of int32"),
        (lambda worlds: worlds.set(table=worlds.arrays["pairs"]), "table must be a DeviceArray of int32"),
        (lambda worlds: worlds.set(tick=worlds.arrays["now"]), "tick is a number"),
        (lambda worlds: worlds.set(now=worlds.arrays["table"]), "now needs 30 items"),
        (lambda worlds: worlds.write(0, "now", np.zeros(16)), "15 items of now, not 16"),
        (lambda worlds: worlds.read(0, "table"), "no PerTile or PerWorld array called table"),
        (lambda worlds: worlds.launch("copy_out", chosen=0), r"takes \['chosen', 'out'\]"),
        (lambda worlds: worlds.launch("advance", tick=1), r"was given \['tick'\]"),
        (lambda worlds: worlds.launch("advanec"), "no kernel called advanec"),
        (lambda worlds: worlds.launch("lacks_its_arguments"), r"lacks_its_arguments\(WORLD_ARGUMENTS\)"),
    ],
)
def test_a_mistake_is_refused_by_name(program, mistake, message):
    with pytest.raises(TypeError, match=message):
        mistake(two_worlds(program))


def test_no_kernel_runs_without_a_shared_array(program):
    with pytest.raises(TypeError, match="before table is set"):
        DeviceWorlds(open_device(), program, WIDTH, HEIGHT, 1, room=1).launch("advance")


def test_names_that_would_clash_are_refused(program):
    with pytest.raises(ValueError, match="width is taken"):
        replace(program, members=[Number("width")])
    with pytest.raises(ValueError, match="distinct names"):
        Opcodes("MOVE", Opcode("stay", ""), Opcode("stay", ""))
    with pytest.raises(ValueError, match="parent is taken"):
        replace(GENEALOGY, marks=by_name(Whole("parent", None, "", 0, 1)))


def test_opcodes_give_their_constants_and_their_table():
    assert (MOVES.constants, MOVES.number("leap")) == ({"MOVE_STAY": 0, "MOVE_LEAP": 1, "MOVE_COUNT": 2}, 1)
    assert MOVES.markdown("Move").splitlines()[2:] == ["| 0 | stay put |  |", "| 1 | leap | It goes far. |"]


def test_packed_planes_share_a_buffer_on_a_gpu_and_behave_as_their_own(program):
    packed = replace(program, packed_planes=["now", "next"])
    worlds = two_worlds(packed, Device(open_device().handle, Schedule(1, (4, 2))))
    assert worlds.arrays["now"].buffer is worlds.arrays["next"].buffer
    worlds.launch("advance")
    assert worlds.read(1, "next").tolist() == [tile * 3 + 100 for tile in range(TILES)]
    worlds.put(1, "next", np.array([2]), -5)
    assert worlds.take(1, "next", np.array([2, 3])).tolist() == [-5, 109]
    assert Patch.whole((WIDTH, HEIGHT)).read(worlds.arrays["next"], TILES)[0].tolist() == [100, 103, -5, 109, 112]
    assert worlds.arrays["next"].grown(40).read(TILES, 3).tolist() == [100, 103, -5]
    worlds.arrays["next"].clear(0xFF)
    assert worlds.arrays["now"].read().tolist() == [*range(TILES)] * 2
    worlds.arrays["now"].clear()
    assert worlds.arrays["next"].read().tolist() == [-1] * 2 * TILES
    with pytest.raises(TypeError, match="now is one of the packed planes"):
        worlds.swap("now", "next")
    with pytest.raises(TypeError, match="cannot be given a section"):
        worlds.launch_over_items("copy_out", 2, chosen=0, out=worlds.arrays["next"])
