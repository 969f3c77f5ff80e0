"""Atoms, as the workbench sees them."""

from workbench.models.atoms import HOME, state
from workbench.models.atoms.edits import EDITS, create
from workbench.models.atoms.engine import CHANNELS, STATISTICS, TRAITS, AtomsEngine
from workbench.models.atoms.memory import new_world_bytes
from workbench.models.atoms.presenting import present_cells, present_table
from workbench.sdk.declarations import Cells, Kinship, Milestone, Noun
from workbench.sdk.lattices import BOX
from workbench.sdk.model import Model

ATOMS = Model(
    name="atoms",
    title="Atoms",
    author="Thomas E. Portegys",
    rules_version=1,
    home=HOME,
    order=5,
    showcase="maxwell",
    lattice=BOX,
    parameters=state.PARAMETERS,
    tables=state.TABLES,
    edits=EDITS,
    statistics=STATISTICS,
    milestones=[Milestone("The first food is eaten", "food_eaten", 1), Milestone("The food runs out", "food", 0)],
    channels=lambda _: CHANNELS,
    traits=lambda _: TRAITS,
    cells=Cells(
        Noun("atom", "atoms"),
        population="population",
        lineage=Kinship("type", Noun("type", "types")),
        body=Kinship("molecule", Noun("molecule", "molecules")),
    ),
    check_parameters=state.check_parameters,
    device_bytes=new_world_bytes,
    create=create,
    check_state=state.check_state,
    present_cells=present_cells,
    present_table=present_table,
    open_engine=AtomsEngine,
    pace=30,
    plotted=lambda _: ["food_eaten"],
)

MODEL = ATOMS
