"""The fields of enzymes, as plots name them."""

from workbench.models.microcosm.tables import ELEMENTS, ENZYME_FIELDS, ENZYME_TYPES
from workbench.sdk.declarations import Layer, Noun, Parts

_SETS = (ENZYME_FIELDS["specificity"].decode(bits) for bits in range(1, 1 << len(ELEMENTS)))
_CATEGORIES = {
    "enzyme_type": ENZYME_TYPES,
    "specificity": tuple(sorted(_SETS, key=lambda letters: (len(letters), letters))),
}
_WORDS = {"enzyme_type": "class", "enval_sigma": "tolerance σ", "secretion_prob": "chance of secretion"}


def _layer(name: str) -> Layer:
    label, categories = f"Enzyme's {_WORDS.get(name, name.replace('_', ' '))}", _CATEGORIES.get(name, ())
    return Layer(name, label, ENZYME_FIELDS[name].help, "categorical" if categories else "sequential", categories)


ENZYMES = Parts("enzymes", Noun("enzyme", "enzymes"), [_layer(name) for name in ENZYME_FIELDS])
