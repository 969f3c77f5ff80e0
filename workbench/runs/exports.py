"""A world's cells and fields, for other programs."""

import numpy as np

from workbench.files import PathLike, replacing
from workbench.runs.run import Run
from workbench.runs.tabular import write_csv


def write_cells(run: Run, path: PathLike) -> None:
    write_csv(path, run.cells())


def write_fields(run: Run, path: PathLike) -> None:
    """Each channel as an array in one .npz file, indexed [y, x]."""
    fields = {channel.name: run.channel(channel.name) for channel in run.model.channels}
    with replacing(path) as temporary, temporary.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, **fields)
