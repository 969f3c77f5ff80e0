"""The abelian sandpile, as a model for Microcosm Workbench."""

import numpy as np

from workbench import sdk

HOME = sdk.Home.in_package(__name__)
PARAMETERS = sdk.by_name(
    *sdk.sides(65),
    sdk.Whole("pile", 1000, "The grains on the middle tile at first.", 0, 10**9),
    sdk.Real("rain", 0.001, "The chance that a grain lands on a tile in a tick.", 0, 1, live=True),
)
STATISTICS = [
    sdk.Statistic("topplings", "The times that a tile has toppled since tick 0.", label="Topplings"),
    sdk.Statistic("grains", "The grains on the table.", "grains", label="Grains"),
]
TABLES = {
    "tiles": sdk.by_name(sdk.Whole("grains", None, "The grains on the tile.", 0, 2**60)),
    "totals": sdk.by_name(*(sdk.counter(statistic.name, statistic.help) for statistic in STATISTICS)),
}
RECORDS = sdk.ParameterRecords(PARAMETERS)
ARRAYS = [sdk.PerTile("grains", "i8"), sdk.PerTile("next", "i8"), sdk.Sums("totals", list(TABLES["totals"]))]
PROGRAM = sdk.Program(HOME, ["common/spans", "topple"], [*ARRAYS, RECORDS.argument, sdk.TICK_KEY])
EDITS = sdk.Edits()


@EDITS.declare("Pour sand", sdk.Whole("grains", 4, "How many land on each tile.", 1, 10**6))
def pour(draft, grains):
    """Adds grains to each tile."""
    draft.tables["tiles"]["grains"][draft.sites] += grains
    draft.add_to_totals(grains=grains * len(draft.sites))


def create(seed, parameters):
    grains = np.zeros((parameters["height"], parameters["width"]), np.int64)
    grains[parameters["height"] // 2, parameters["width"] // 2] = parameters["pile"]
    totals = {"grains": np.array([parameters["pile"]]), "topplings": np.array([0])}
    return sdk.State(seed, parameters, tick=0, edits=0, tables={"tiles": {"grains": grains.ravel()}, "totals": totals})


def check_state(state):
    sdk.check_tables(TABLES, state.tables)
    grains = state.tables["tiles"]["grains"]
    sdk.require(len(grains) == state.parameters["width"] * state.parameters["height"], "each tile needs a row")
    sdk.require(state.tables["totals"]["grains"].tolist() == [grains.sum()], "grains have appeared or vanished")


class SandpileEngine(sdk.TickByTickEngine):
    edits = EDITS

    def lay_out(self, states):
        worlds = sdk.DeviceWorlds(self.device, PROGRAM, self.width, self.height, len(states))
        for world, state in enumerate(states):
            worlds.write(world, "parameters", RECORDS.record(state.seed, state.parameters))
            worlds.write(world, "grains", state.tables["tiles"]["grains"])
            worlds.sums["totals"].add(world, state.tables["totals"])
        return worlds

    def read_tables(self, worlds, world):
        return {"tiles": {"grains": worlds.read(world, "grains")}, "totals": worlds.sums["totals"].table(world)}

    def run_tick(self, worlds, tick):
        worlds.set(tick=tick)
        worlds.launch("topple")
        worlds.swap("grains", "next")

    def statistics(self):
        return self.memory.sums["totals"].read_all()

    def channel(self, world, name):
        return self.memory.read(world, name).reshape(self.height, self.width).astype(np.float32)


MODEL = sdk.Model(
    name="sandpile",
    title="Sandpile",
    author="Per Bak, Chao Tang and Kurt Wiesenfeld",
    rules_version=1,
    home=HOME,
    showcase="heap",
    lattice=sdk.BOX,
    parameters=PARAMETERS,
    tables=TABLES,
    edits=EDITS,
    statistics=STATISTICS,
    channels=lambda _: [sdk.Layer("grains", "Grains", "The grains on the tile.", range=(0, 4))],
    device_bytes=lambda parameters: PROGRAM.array_bytes(parameters["width"] * parameters["height"]),
    create=create,
    check_state=check_state,
    open_engine=SandpileEngine,
)
