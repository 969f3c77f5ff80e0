"""The only place that knows the models by name."""

from workbench.errors import unknown
from workbench.models.contract import Model
from workbench.models.microcosm.model import MICROCOSM

MODELS = {model.name: model for model in (MICROCOSM,)}
DEFAULT_MODEL = MICROCOSM.name


def model_named(name: object) -> Model:
    if not isinstance(name, str) or name not in MODELS:
        raise unknown("model", name, MODELS)
    return MODELS[name]
