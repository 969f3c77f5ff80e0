"""Atoms, as the workbench sees them."""

from workbench.models.atoms import HOME, narration
from workbench.models.atoms.edits import EDITS
from workbench.models.atoms.engine import AtomsEngine
from workbench.models.atoms.genesis import create
from workbench.models.atoms.idle import idle_rules
from workbench.models.atoms.layers import CHANNELS, TRAITS
from workbench.models.atoms.looks import LOOKS
from workbench.models.atoms.meeting import arrival
from workbench.models.atoms.memory import new_world_bytes
from workbench.models.atoms.parameters import PARAMETERS, check_parameters
from workbench.models.atoms.posing import pose
from workbench.models.atoms.presenting import present_cells, present_table
from workbench.models.atoms.specimens import specimen_of, summary
from workbench.models.atoms.statistics import STATISTICS
from workbench.models.atoms.tables import TABLES, check_state
from workbench.sdk.declarations import Cells, Kinship, Milestone, Noun
from workbench.sdk.lattices import BOX
from workbench.sdk.model import Model
from workbench.sdk.specimens import Specimens

ATOMS = Model(
    name="atoms",
    title="Atoms",
    author="Thomas E. Portegys",
    rules_version=1,
    home=HOME,
    order=5,
    showcase="maxwell",
    lattice=BOX,
    looks=LOOKS,
    parameters=PARAMETERS,
    tables=TABLES,
    edits=EDITS,
    statistics=STATISTICS,
    introduction=narration.INTRODUCTION,
    headlines=lambda _: narration.HEADLINES,
    turning_points=lambda _: narration.TURNING_POINTS,
    milestones=[Milestone("The first food is eaten", "food_eaten", 1), Milestone("The food runs out", "food", 0)],
    channels=lambda _: CHANNELS,
    traits=lambda _: TRAITS,
    cells=Cells(
        Noun("atom", "atoms"),
        population="population",
        lineage=Kinship("type", Noun("type", "types")),
        body=Kinship("molecule", Noun("molecule", "molecules")),
    ),
    specimens=Specimens(
        noun=Noun("molecule", "molecules"), summary=summary, pose=pose, gather=specimen_of, arrival=arrival
    ),
    check_parameters=check_parameters,
    idle_entries=idle_rules,
    device_bytes=new_world_bytes,
    create=create,
    check_state=check_state,
    present_cells=present_cells,
    present_table=present_table,
    suits_gpu=False,
    open_engine=AtomsEngine,
    pace=30,
    plotted=lambda _: ["food_eaten"],
)

MODEL = ATOMS
