"""The ways to change a world by hand."""

from dataclasses import replace

from workbench.errors import InputError
from workbench.models.pair_rules.parameters import channels, type_labels
from workbench.models.pair_rules.table import MOST_TYPES
from workbench.models.pair_rules.tables import drawn_types
from workbench.sdk.edit_kinds import DENSITY, Draft, Edits
from workbench.sdk.fields import Named

EDITS = Edits()


@EDITS.declare(
    "Paint",
    Named(
        "type",
        1,
        "The type to paint.",
        0,
        MOST_TYPES - 1,
        lambda values: dict(enumerate(channels(values)[0].categories)),
    ),
    replace(DENSITY, help="The chance that each pixel is painted."),
)
def paint(draft: Draft, type: int, density: float) -> None:
    """Gives each pixel one type."""
    if type >= (types := len(type_labels(draft.parameters))):
        raise InputError(f"this rule has only the types 0 to {types - 1}")
    draft.tables["pixels"]["type"][draft.rows(draft.thinned(density))] = type


@EDITS.declare("Shuffle")
def shuffle(draft: Draft) -> None:
    """Gives each pixel a random type, in the proportions that a new world starts with."""
    types = drawn_types(draft.parameters["rule"], draft.draws(draft.sites))
    draft.tables["pixels"]["type"][draft.rows(draft.sites)] = types
