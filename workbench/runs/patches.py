"""A run's channels and traits on the sites that a picture shows."""

import numpy as np
from numpy.typing import NDArray

from workbench.device.device import device_errors
from workbench.runs.run import Run
from workbench.sdk.declarations import layer_named
from workbench.sdk.patches import Patch
from workbench.sdk.showing import ShowsPatches


@device_errors()
def channel_at(run: Run, name: str, patch: Patch) -> NDArray[np.float32]:
    """A value for each of the patch's samples, indexed [row, column]."""
    if isinstance(run.engine, ShowsPatches):
        return run.engine.channel_at(0, layer_named("channel", run.channels, name).name, patch)
    return patch.of(run.channel(name))


@device_errors()
def trait_at(run: Run, name: str, patch: Patch) -> NDArray[np.float32]:
    """The same for a trait of the cells, with NaN where there is none."""
    if isinstance(run.engine, ShowsPatches):
        return run.engine.trait_at(0, layer_named("trait", run.traits, name).name, patch)
    return patch.of(run.trait_map(name))


@device_errors()
def clade_at(run: Run, taxon: int, patch: Patch) -> NDArray[np.bool_]:
    """For each sample, whether its cell is in the clade of this taxon. It refuses what `Run.in_clade` does."""
    names = run.tracer().names_in_clade(taxon)
    return np.isin(ShowsPatches.of(run.engine).taxa_at(0, patch), names)
