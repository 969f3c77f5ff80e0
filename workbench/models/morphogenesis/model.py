"""Morphogenesis, as the workbench sees it."""

from workbench.models.morphogenesis import HOME, narration
from workbench.models.morphogenesis.csim.reading import read_csim
from workbench.models.morphogenesis.csim.writing import write_csim
from workbench.models.morphogenesis.edits import EDITS
from workbench.models.morphogenesis.engine import MorphogenesisEngine
from workbench.models.morphogenesis.genesis import create
from workbench.models.morphogenesis.idle_entries import idle_entries
from workbench.models.morphogenesis.layers import CHANNELS, traits
from workbench.models.morphogenesis.looks import LOOKS
from workbench.models.morphogenesis.memory import new_world_bytes
from workbench.models.morphogenesis.parameters import PARAMETERS, check_parameters
from workbench.models.morphogenesis.presenting import present_cells, present_table
from workbench.models.morphogenesis.statistics import STATISTICS, world_statistics
from workbench.models.morphogenesis.tables import TABLES, check_state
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
    looks=LOOKS,
    parameters=PARAMETERS,
    tables=TABLES,
    edits=EDITS,
    statistics=STATISTICS,
    world_statistics=world_statistics,
    introduction=narration.INTRODUCTION,
    headlines=lambda _: narration.HEADLINES,
    turning_points=narration.turning_points,
    milestones=[Milestone("It reaches the edge", "edge_cells", 1), Milestone("It dies out", "population", 0)],
    channels=lambda _: CHANNELS,
    traits=traits,
    cells=Cells(
        Noun("cell", "cells"),
        population="population",
        lineage=Kinship("type", Noun("type", "types")),
    ),
    check_parameters=check_parameters,
    idle_entries=idle_entries,
    device_bytes=new_world_bytes,
    create=create,
    check_state=check_state,
    present_cells=present_cells,
    present_table=present_table,
    open_engine=MorphogenesisEngine,
    own_file=OwnFile("Cellular Swarm organisms", (".csim", ".json"), read_csim, write_csim),
    pace=30,
    sample_every=5,
    worth_sweeping=lambda name: not name.endswith(".id") and not name.startswith("cells."),
    enlargeable=True,
)

MODEL = MORPHOGENESIS
