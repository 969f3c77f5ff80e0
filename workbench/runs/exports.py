"""A world's cells and fields, for other programs."""

from pathlib import Path

import numpy as np

from workbench.errors import InputError
from workbench.files import PathLike, replacing
from workbench.runs.playhead import Progress
from workbench.runs.retracing import retraced
from workbench.runs.run import Run
from workbench.runs.scenario import scenario_kinds
from workbench.sdk.model import Model
from workbench.tabular import write_csv


def write_cells(run: Run, path: PathLike) -> None:
    if not run.traits:
        raise InputError(f"the model {run.model.name} has no cells; export its fields instead")
    write_csv(path, run.cells())


def write_statistics(run: Run, path: PathLike) -> None:
    """The present branch's samples, each with the seed that was in force."""
    run.take_owed_samples()
    write_csv(path, run.history.seeded_series())


def write_fields(run: Run, path: PathLike) -> None:
    """Each channel as an array in one .npz file, indexed [y, x]."""
    fields = {channel.name: run.channel(channel.name) for channel in run.channels}
    with replacing(path) as temporary, temporary.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, **fields)


def check_own_suffix(model: Model, path: PathLike) -> None:
    """Refuses a name by which the file would later be opened as something else."""
    suffix = Path(path).suffix.lower()
    if model.own_file and suffix in scenario_kinds() and suffix not in model.own_file.suffixes:
        raise InputError(f"{model.own_file.label} are written as {model.own_file.suffixes[0]}, not as {suffix}")


def write_own_file(run: Run, path: PathLike) -> None:
    """The world as it stands, in its model's own kind of file."""
    if run.model.own_file is None:
        raise InputError(f"the model {run.model.name} has no kind of file of its own")
    check_own_suffix(run.model, path)
    run.model.own_file.write(path, run.state())


def write_phylogeny(run: Run, path: PathLike, progress: Progress | None = None) -> None:
    """A run that was saved without its tree is replayed, to trace all of it."""
    tree = run.phylogeny(progress)
    if tree.traced_from and (keyframes := retraced(run.history, run.saved().present, run.device, progress)):
        tree = Run(run.history.ending_at(keyframes[-1]), keyframes[-1], run.device, 0).phylogeny()
    tree.save(path)
