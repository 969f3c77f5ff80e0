"""Finds the panels and actions that the models add to the window."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from types import ModuleType
from typing import TypeVar

from workbench import InputError
from workbench.errors import quoted
from workbench.models.registry import MODELS, guarding, interface_module
from workbench.sdk.model import Model

from ..docks.declarations import ActionSpec, PanelSpec

_Spec = TypeVar("_Spec", PanelSpec, ActionSpec)


def full_id(owner: Model | None, own_id: str) -> str:
    """The id of a panel or an action in the whole window. The shared ones have no owner."""
    return f"{owner.name}/{own_id}" if owner else own_id


def own_panels() -> Iterator[tuple[Model, PanelSpec]]:
    """Each model's panels, which are offered for that model alone."""
    return _declared("PANELS", PanelSpec)


def own_actions() -> Iterator[tuple[Model, ActionSpec]]:
    """Each model's actions, which are offered for that model alone."""
    return _declared("ACTIONS", ActionSpec)


def _declared(name: str, kind: type[_Spec]) -> Iterator[tuple[Model, _Spec]]:
    for model in MODELS.values():
        specs: list[_Spec] = []
        if module := interface_module(model, "panels"):
            with guarding(model.name, name):
                specs = [_only_for(model, spec) for spec in _checked(module, name, kind)]
        for spec in specs:
            yield model, spec


def _checked(module: ModuleType, name: str, kind: type[_Spec]) -> Sequence[_Spec]:
    if not hasattr(module, "PANELS") and not hasattr(module, "ACTIONS"):
        raise InputError(f"{module.__name__} has neither PANELS nor ACTIONS")
    specs = getattr(module, name, ())
    if not isinstance(specs, Sequence) or not all(isinstance(spec, kind) for spec in specs):
        raise InputError(f"{module.__name__}.{name} must be a list of {kind.__name__}")
    ids = [spec.id for spec in specs]
    for own_id in ids:
        if ids.count(own_id) > 1:
            raise InputError(f"two have the id {quoted(own_id)}")
    return specs


def _only_for(owner: Model, spec: _Spec) -> _Spec:
    """A model's own condition can only ever be asked about that model, so it is asked once."""
    is_offered = spec.offered(owner)
    return replace(spec, offered=lambda model: model is owner and is_offered)
