"""A world's cells and fields, for other programs."""

import numpy as np

from workbench.errors import InputError
from workbench.files import PathLike, replacing
from workbench.runs.run import Progress, Run
from workbench.runs.tabular import write_csv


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


def write_own_file(run: Run, path: PathLike) -> None:
    """The world as it stands, in its model's own kind of file."""
    if run.model.own_file is None:
        raise InputError(f"the model {run.model.name} has no kind of file of its own")
    run.model.own_file.write(path, run.saved().present.state)


def write_phylogeny(run: Run, path: PathLike, progress: Progress | None = None) -> None:
    """A run that was saved without its tree is replayed, to trace all of it."""
    tree = run.phylogeny()
    if tree.traced_from and not run.history.branch.rules_change:
        history = run.history.ending_at(run.saved().present)
        history.keyframe_budget = 0
        tree = Run(history, None, run.device, 0).step(run.tick, progress).phylogeny()
    tree.save(path)
