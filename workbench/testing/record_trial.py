"""Records what a trial must give: `python -m workbench.testing.record_trial SCENARIO --ticks N [--replicates N]`.

It writes a JSON file beside the scenario. The device is taken on trust, so run the contract tests afterwards: they
repeat the trial under other schedules and drivers.
"""

import argparse
import json
import sys
from dataclasses import asdict
from pathlib import Path

from workbench.device.discovery import open_device
from workbench.errors import InputError, WorkbenchError
from workbench.files import write_text
from workbench.runs.scenario import read_scenario
from workbench.runs.verification.trials import outcome_of


def record_trial(path: Path, ticks: int, replicates: int = 1) -> None:
    scenario = read_scenario(path)
    if path.resolve() != (scenario.model.home.trials / f"{path.stem}.toml").resolve():
        raise InputError(f"a trial of {scenario.model.name} is a .toml file in {scenario.model.home.trials}")
    if min(ticks, replicates) < 1:
        raise InputError("a trial needs at least one tick and one replicate")
    outcome = outcome_of(scenario, ticks, replicates, open_device())
    write_text(path.with_suffix(".json"), json.dumps(asdict(outcome), indent=1) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m workbench.testing.record_trial", allow_abbrev=False)
    parser.add_argument("scenario", type=Path, help="a .toml file in the model's folder of trials")
    parser.add_argument("--ticks", metavar="N", type=int, required=True, help="ticks to run")
    parser.add_argument("--replicates", metavar="N", type=int, default=1, help="worlds to run, each with its own seed")
    options = parser.parse_args()
    try:
        record_trial(options.scenario, options.ticks, options.replicates)
    except WorkbenchError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
