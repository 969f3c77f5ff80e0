"""The only place that knows the models by name."""

from workbench.errors import unknown
from workbench.models.atoms.model import ATOMS
from workbench.models.microcosm.model import MICROCOSM
from workbench.models.morphogenesis.model import MORPHOGENESIS
from workbench.models.pair_rules.model import PAIR_RULES
from workbench.models.plants.model import PLANTS
from workbench.sdk.model import Model

MODELS = {model.name: model for model in (MICROCOSM, PLANTS, PAIR_RULES, MORPHOGENESIS, ATOMS)}
DEFAULT_MODEL = MICROCOSM.name


def model_named(name: object) -> Model:
    if not isinstance(name, str) or name not in MODELS:
        raise unknown("model", name, MODELS)
    return MODELS[name]
