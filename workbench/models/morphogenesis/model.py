"""Morphogenesis, as the workbench sees it."""

from workbench.models.morphogenesis import HOME, state
from workbench.models.morphogenesis.csim import read_csim, write_csim
from workbench.models.morphogenesis.engine import CHANNELS, STATISTICS, MorphogenesisEngine
from workbench.models.morphogenesis.memory import new_world_bytes
from workbench.models.morphogenesis.parameters import PARAMETERS, check_parameters
from workbench.models.morphogenesis.presenting import present_cells, present_table
from workbench.models.morphogenesis.sensing import traits
from workbench.sdk.declarations import Cells, Kinship, Milestone, Noun, OwnFile
from workbench.sdk.lattices import HEXAGONS
from workbench.sdk.model import Model

MORPHOGENESIS = Model(
    name="morphogenesis",
    title="Morphogenesis",
    author="Emir (aeuludag), in Cellular Swarm",
    rules_version=1,
    home=HOME,
    order=4,
    showcase="three-bands",
    lattice=HEXAGONS,
    parameters=PARAMETERS,
    tables=state.TABLES,
    edits=state.EDITS,
    statistics=STATISTICS,
    milestones=[Milestone("It reaches the edge", "edge_cells", 1), Milestone("It dies out", "population", 0)],
    channels=lambda _: CHANNELS,
    traits=traits,
    cells=Cells(
        Noun("cell", "cells"),
        population="population",
        lineage=Kinship("type", Noun("type", "types")),
        body=Kinship("type", Noun("type", "types")),
    ),
    check_parameters=check_parameters,
    device_bytes=new_world_bytes,
    create=state.create,
    check_state=state.check_state,
    present_cells=present_cells,
    present_table=present_table,
    open_engine=MorphogenesisEngine,
    own_file=OwnFile(
        "Cellular Swarm organisms",
        (".csim", ".json"),
        read_csim,
        lambda path, world: write_csim(path, world.parameters, state.as_starting_cells(world.tables, world.parameters)),
    ),
    pace=30,
    sample_every=5,
    enlargeable=True,
)

MODEL = MORPHOGENESIS
