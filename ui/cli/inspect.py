"""Print what a saved run holds: its model, seed, tick and statistics."""

import argparse
import json

from workbench.runs.log import log_until
from workbench.runs.runfile import read_run
from workbench.sdk.field_values import defaults
from workbench.sdk.fields import Document

from ..terminal import options as shared
from ..terminal.console import print_fields, summary


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=shared.path, help="a run that was saved as a .microcosm file")
    parser.add_argument("--json", action="store_true", help="print JSON, with every parameter and edit")


def execute(options: argparse.Namespace) -> None:
    saved = read_run(options.file, with_keyframes=False)
    history, state = saved.history, saved.present.state
    model, log = history.scenario.model, log_until(history.branch.log, state.tick)
    result = {"rules_version": history.branch.rules_version, "branches": len(history.branches)}
    if options.json:
        edits = [{"tick": entry.tick, **entry.edit.to_json()} for entry in log]
        details = {"parameters": dict(state.parameters), "edits": edits}
        print(json.dumps(summary(model.name, state, saved.statistics) | result | details))
    else:
        usual, fields = defaults(model.parameters.values()), model.parameters
        unusual = {
            name: "(see --json)" if isinstance(fields[name], Document) else value
            for name, value in state.parameters.items()
            if value != usual[name]
        }
        print_fields(
            summary(model.name, state, saved.statistics) | result | {"edits": len(log), "changed parameters": unusual}
        )
