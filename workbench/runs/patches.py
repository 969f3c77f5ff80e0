"""A run's channels, traits and figures on the sites that a picture shows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.device.device import device_errors
from workbench.runs.run import Run
from workbench.sdk.declarations import layer_named
from workbench.sdk.figures import Armour, Stems
from workbench.sdk.flows import HasFormulas
from workbench.sdk.patches import Patch
from workbench.sdk.showing import DrawsBodies, DrawsSprites, ShowsPatches, Wanted


def reads_patches(run: Run) -> bool:
    """Whether its model reads a patch without reading the whole world, which `clade_at` needs."""
    return isinstance(run.engine, ShowsPatches)


def has_bodies(run: Run) -> bool:
    """Whether `sizes_at` and `bodies_at` can be asked of it."""
    return isinstance(run.engine, DrawsBodies)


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


@device_errors()
def sizes_at(run: Run, patch: Patch) -> NDArray[np.uint8]:
    """As `DrawsBodies.sizes_at`."""
    return DrawsBodies.of(run.engine).sizes_at(0, patch)


@device_errors()
def bodies_at(run: Run, patch: Patch) -> Stems | Armour:
    """As `DrawsBodies.bodies_at`."""
    return DrawsBodies.of(run.engine).bodies_at(0, patch)


@device_errors()
def sprites_of(run: Run, wanted: Wanted) -> NDArray[Any] | None:
    """As `DrawsSprites.sprites`, or None if its model has none."""
    return run.engine.sprites(0, wanted) if isinstance(run.engine, DrawsSprites) else None


@device_errors()
def formula_at(run: Run, formula: str, patch: Patch, *, held: bool) -> NDArray[np.float32]:
    """As `HasFormulas.count_formula`."""
    return HasFormulas.of(run.engine).count_formula(formula, patch.sites, held=held)


@device_errors()
def enzyme_at(run: Run, enzyme_type: str, specificity: str, patch: Patch) -> NDArray[np.float32]:
    """As `HasFormulas.count_enzyme`."""
    return HasFormulas.of(run.engine).count_enzyme(enzyme_type, specificity, patch.sites)
