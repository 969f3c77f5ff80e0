"""Records what a trial must give: `python -m workbench.testing.record_trial SCENARIO [--ticks N] [--replicates N]`.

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
from workbench.models.registry import MODELS
from workbench.runs.verification.trials import outcome_of, read_outcome, read_trial_scenario


def record_trial(path: Path, ticks: int | None = None, replicates: int | None = None) -> None:
    """A number that is not given is as in the earlier record."""
    owners = [model for model in MODELS.values() if model.home.trials.resolve() == path.resolve().parent]
    if not owners or path.suffix != ".toml":
        raise InputError(f"{path} is not a .toml file in the folder `trials` of an installed model")
    record = path.with_suffix(".json")
    earlier = read_outcome(record) if record.exists() else None
    if ticks is None:
        if earlier is None:
            raise InputError("a new trial needs --ticks")
        ticks = earlier.ticks
    if replicates is None:
        replicates = len(earlier.digests) if earlier else 1
    if min(ticks, replicates) < 1:
        raise InputError("a trial needs at least one tick and one replicate")
    outcome = outcome_of(read_trial_scenario(owners[0], path), ticks, replicates, open_device())
    write_text(record, json.dumps(asdict(outcome), indent=1) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m workbench.testing.record_trial", allow_abbrev=False)
    parser.add_argument("scenario", type=Path, help="a .toml file in the model's folder of trials")
    parser.add_argument("--ticks", metavar="N", type=int, help="ticks to run")
    parser.add_argument("--replicates", metavar="N", type=int, help="worlds to run, each with its own seed")
    options = parser.parse_args()
    try:
        record_trial(options.scenario, options.ticks, options.replicates)
    except WorkbenchError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
