"""Pair rules, as the workbench sees them."""

from pathlib import Path

from workbench.files import read_text, write_text
from workbench.models.pair_rules import HOME, state
from workbench.models.pair_rules.engine import PairRulesEngine, device_bytes
from workbench.models.pair_rules.statistics import STATISTICS, statistics_of
from workbench.models.pair_rules.stored import RuleArchive
from workbench.sdk.declarations import Imported, Milestone, OwnFile
from workbench.sdk.lattices import TORUS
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
    parameters=state.PARAMETERS,
    tables=state.TABLES,
    edits=state.EDITS,
    statistics=STATISTICS,
    milestones=[Milestone("Only one type is left", "types", 1)],
    channels=state.channels,
    check_parameters=state.check_parameters,
    device_bytes=device_bytes,
    create=state.create,
    check_state=state.check_state,
    open_engine=PairRulesEngine,
    own_file=OwnFile(
        "Pair rules", (".js",), _read_rule_file, lambda path, world: write_text(path, world.parameters["rule"])
    ),
    archive=RuleArchive,
    pace=10,
    sample_every=5,
    world_statistics=statistics_of,
    plotted=lambda parameters: [f"share_{number}" for number in range(len(state.type_labels(parameters)))],
)

MODEL = PAIR_RULES
