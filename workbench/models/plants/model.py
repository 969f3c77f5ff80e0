"""Plants, as the workbench sees them."""

from workbench.models.plants import HOME, narration
from workbench.models.plants.edits import EDITS, create
from workbench.models.plants.engine import PlantsEngine
from workbench.models.plants.invariants import check_state
from workbench.models.plants.layers import CHANNELS, TRAITS
from workbench.models.plants.looks import LOOKS
from workbench.models.plants.memory import new_world_bytes
from workbench.models.plants.nursery import grown
from workbench.models.plants.parameters import PARAMETERS, UNIT
from workbench.models.plants.presenting import present_cells, present_table
from workbench.models.plants.statistics import STATISTICS
from workbench.models.plants.tables import TABLES
from workbench.models.plants.taxa import GENEALOGY
from workbench.sdk.declarations import Cells, Kinship, Milestone, Noun
from workbench.sdk.flow_tables import food_web_tables
from workbench.sdk.inspection import InspectorWords
from workbench.sdk.lattices import TORUS
from workbench.sdk.model import Model
from workbench.sdk.specimens import Specimens

PLANTS = Model(
    name="plants",
    title="Plants",
    author="Simulife Hub (CLANS3)",
    rules_version=1,
    home=HOME,
    order=2,
    showcase="meadow",
    lattice=TORUS,
    looks=LOOKS,
    parameters=PARAMETERS,
    tables=TABLES,
    edits=EDITS,
    statistics=STATISTICS,
    introduction=narration.INTRODUCTION,
    headlines=lambda _: narration.HEADLINES,
    turning_points=lambda _: narration.TURNING_POINTS,
    milestones=[Milestone("One clan is left", "clans", 1), Milestone("Life dies out", "population", 0)],
    channels=lambda _: CHANNELS,
    traits=lambda _: TRAITS,
    cells=Cells(
        narration.CELL,
        population="population",
        lineage=narration.CLAN,
        body=Kinship("organism", Noun("organism", "organisms")),
    ),
    device_bytes=new_world_bytes,
    create=create,
    inspector_words=InspectorWords(knockout="a gene"),
    specimens=Specimens(pose=grown),
    genealogy=GENEALOGY,
    flow_tables=food_web_tables(UNIT),
    check_state=check_state,
    present_cells=present_cells,
    present_table=present_table,
    open_engine=PlantsEngine,
)

MODEL = PLANTS
