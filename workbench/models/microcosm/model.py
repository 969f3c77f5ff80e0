"""Microcosm, as the workbench sees it."""

from workbench.models.microcosm import HOME, narration
from workbench.models.microcosm.chemistry import FLOW_TABLES
from workbench.models.microcosm.describing import narrate
from workbench.models.microcosm.edits import EDITS
from workbench.models.microcosm.engine import MicrocosmEngine
from workbench.models.microcosm.enzyme_layers import ENZYMES
from workbench.models.microcosm.events import EVENTS
from workbench.models.microcosm.genesis import create
from workbench.models.microcosm.idle_parameters import idle_parameters
from workbench.models.microcosm.invariants import check_state
from workbench.models.microcosm.landscape_tables import OPTIONAL_TABLES
from workbench.models.microcosm.layers import CHANNELS, TRAITS
from workbench.models.microcosm.layout import new_world_bytes
from workbench.models.microcosm.looks import LOOKS
from workbench.models.microcosm.parameters import PARAMETERS, check_parameters
from workbench.models.microcosm.presenting import present_table
from workbench.models.microcosm.specimens import SPECIMENS
from workbench.models.microcosm.statistics import STATISTICS, world_statistics
from workbench.models.microcosm.tables import TABLES
from workbench.models.microcosm.taxa import GENEALOGY
from workbench.sdk.declarations import Cells, Milestone, Noun
from workbench.sdk.inspection import InspectorWords
from workbench.sdk.lattices import TORUS
from workbench.sdk.model import Model

MICROCOSM = Model(
    name="microcosm",
    title="Microcosm",
    author="Zushah",
    rules_version=1,
    home=HOME,
    order=1,
    showcase="wild",
    lattice=TORUS,
    looks=LOOKS,
    parameters=PARAMETERS,
    tables=TABLES,
    optional_tables=OPTIONAL_TABLES,
    events=EVENTS,
    edits=EDITS,
    statistics=STATISTICS,
    world_statistics=world_statistics,
    introduction=narration.INTRODUCTION,
    headlines=lambda _: narration.HEADLINES,
    turning_points=lambda _: narration.TURNING_POINTS,
    milestones=[Milestone("An attackase appears", "attackases", 1), Milestone("Life dies out", "population", 0)],
    channels=lambda _: CHANNELS,
    traits=lambda _: TRAITS,
    cells=Cells(
        narration.CELL,
        population="population",
        lineage=narration.LINEAGE,
        parts=ENZYMES,
    ),
    check_parameters=check_parameters,
    idle_parameters=idle_parameters,
    device_bytes=new_world_bytes,
    create=create,
    check_state=check_state,
    present_table=present_table,
    narrate=narrate,
    inspector_words=InspectorWords(
        chart="Response",
        no_chart="No metabolic enzyme is inspected",
        event=Noun("reaction", "reactions"),
        knockout="an enzyme",
    ),
    specimens=SPECIMENS,
    genealogy=GENEALOGY,
    flow_tables=FLOW_TABLES,
    open_engine=MicrocosmEngine,
)

MODEL = MICROCOSM
