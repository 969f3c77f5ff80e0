"""Pair rules, as the workbench sees them."""

from pathlib import Path

from workbench.files import read_text, write_text
from workbench.models.pair_rules import HOME, narration
from workbench.models.pair_rules.edits import EDITS
from workbench.models.pair_rules.engine import PairRulesEngine
from workbench.models.pair_rules.memory import device_bytes
from workbench.models.pair_rules.parameters import PARAMETERS, channels, check_parameters, type_labels
from workbench.models.pair_rules.statistics import STATISTICS, statistics_of
from workbench.models.pair_rules.stored import RuleArchive
from workbench.models.pair_rules.tables import OPTIONAL_TABLES, TABLES, check_state, create, present_table
from workbench.models.pair_rules.variables import idle_parameters
from workbench.sdk.declarations import Imported, Milestone, OwnFile
from workbench.sdk.lattices import SHEET, TORUS
from workbench.sdk.looks import Looks
from workbench.sdk.model import Model


def _read_rule_file(path: Path) -> Imported:
    return Imported({"rule": read_text(path)})


PAIR_RULES = Model(
    name="pair-rules",
    title="Pair rules",
    author="the Evolutionary Dynamics Simulator at algostream.com",
    rules_version=1,
    home=HOME,
    order=3,
    showcase="chain",
    lattice=TORUS,
    world_lattice=lambda parameters: SHEET if parameters["walls"] else TORUS,
    looks=Looks(grid=True),
    parameters=PARAMETERS,
    tables=TABLES,
    optional_tables=OPTIONAL_TABLES,
    present_table=present_table,
    edits=EDITS,
    statistics=STATISTICS,
    introduction=narration.INTRODUCTION,
    headlines=narration.headlines,
    turning_points=narration.turning_points,
    milestones=[Milestone("Only one type is left", "types", 1)],
    pause_value=0.5,
    channels=channels,
    check_parameters=check_parameters,
    idle_parameters=idle_parameters,
    device_bytes=device_bytes,
    create=create,
    check_state=check_state,
    open_engine=PairRulesEngine,
    own_file=OwnFile(
        "Pair rules", (".js",), _read_rule_file, lambda path, world: write_text(path, world.parameters["rule"])
    ),
    archive=RuleArchive,
    pace=10,
    sample_every=5,
    world_statistics=statistics_of,
    plotted=lambda parameters: [f"share_{number}" for number in range(len(type_labels(parameters)))],
)

MODEL = PAIR_RULES
