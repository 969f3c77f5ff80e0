"""Finds the models: the built-in ones by their folders, and plug-ins through an entry-point group.

A built-in model is `MODEL` in `workbench/models/M/model.py`. A plug-in's entry point is `name = "module:ATTRIBUTE"`.

Plug-ins are loaded when they are first asked for, and not when this module is imported, as each of them imports the
workbench itself. One that is broken is left out and listed by `problems`.
"""

import pkgutil
import re
import sys
import threading
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Literal

from workbench.errors import InputError, MissingModelError, WorkbenchError, quoted, suggestion
from workbench.files import read_text
from workbench.sdk.model import Model
from workbench.sdk.reference import reference

GROUP = "workbench.models"
"""The entry-point group, and also the package that holds the built-in models."""
DEFAULT_MODEL = "microcosm"

_NAME = re.compile("[a-z][a-z0-9-]*")
_OUR_SUFFIXES = (".toml", ".microcosm", ".replay")


def _find_built_in() -> dict[str, Model]:
    folders = [found.name for found in pkgutil.iter_modules([str(Path(__file__).parent)]) if found.ispkg]
    models: list[Model] = [import_module(f"{GROUP}.{folder}.model").MODEL for folder in folders]
    return {model.name: model for model in sorted(models, key=lambda model: (model.order, model.name))}


BUILT_IN: Mapping[str, Model] = _find_built_in()
"""The models that come with the workbench, by name."""

_problems: dict[tuple[str, str], str] = {}
"""By the plug-in's name and the part of it that failed."""
_plugin_checks: list[Callable[[Model], object]] = []


@contextmanager
def guarding(name: str, part: str) -> Iterator[None]:
    """Runs a part of a model, such as its "commands". If a plug-in's fails, it is listed and the program goes on."""
    if name in BUILT_IN:
        yield
        return
    with _noting_failure(name, part):
        yield


def _place(error: BaseException) -> str:
    """Where it was raised, for the plug-in's author."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f" ({Path(frame.filename).name}, line {frame.lineno})" if frame.filename.endswith(".py") else ""


@contextmanager
def _noting_failure(name: str, part: str) -> Iterator[None]:
    try:
        with redirect_stdout(sys.stderr):  # What a plug-in prints must not get into a command's results.
            yield
    except (Exception, SystemExit) as error:
        cause = str(error) if isinstance(error, WorkbenchError) else f"{type(error).__name__}: {error}{_place(error)}"
        lost = "was not loaded" if part == "model" else f"goes without its {part}"
        _problems.setdefault((name, part), f"the plug-in {quoted(name)} {lost}: {' '.join(cause.split())}")


def _load(entry: EntryPoint, others: Mapping[str, Model]) -> Model:
    if entry.name in others:
        raise InputError(f"{entry.value} takes a name that is in use")
    model = entry.load()
    if not isinstance(model, Model):
        raise InputError(f"{entry.value} is a {type(model).__name__}, not a Model")
    if model.name != entry.name:
        raise InputError(f"its entry point must have its model's name, {quoted(model.name)}")
    if not _NAME.fullmatch(model.name):
        raise InputError("a model's name is made of lower-case letters, digits and hyphens")
    owners = [other.own_file for other in others.values() if other.own_file]
    for suffix in model.own_file.suffixes if model.own_file else ():
        if suffix in _OUR_SUFFIXES or any(suffix in owner.suffixes for owner in owners):
            raise InputError(f"its own kind of file takes the suffix {suffix}, which is in use")
    if not model.home.manual.is_file():
        raise InputError(f"it has no manual page at {model.home.manual}")
    read_text(model.home.manual)
    reference(model)  # The manual shows it, and making it tries every declaration.
    for check in _plugin_checks:
        check(model)
    return model


class _Models(Mapping[str, Model]):
    """The built-in models, and then the plug-ins that work."""

    def __init__(self) -> None:
        self._found: dict[str, Model] | None = None
        self._lock = threading.RLock()

    def found(self) -> dict[str, Model]:
        with self._lock:
            if self._found is None:
                self._found = dict(BUILT_IN)  # A plug-in that asks for models as it loads gets those found so far.
                for entry in sorted(entry_points(group=GROUP), key=lambda entry: (entry.name, entry.value)):
                    with _noting_failure(entry.name, "model"):
                        self._found[entry.name] = _load(entry, self._found)
            return self._found

    def __getitem__(self, name: str) -> Model:
        return BUILT_IN[name] if name in BUILT_IN else self.found()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(list(self.found()))

    def __len__(self) -> int:
        return len(self.found())


_models = _Models()
MODELS: Mapping[str, Model] = _models
"""Every model that can be used, by name. Do not read it while a module of the workbench is being imported."""


def check_plugins_with(check: Callable[[Model], object]) -> None:
    """Lets a higher layer add a check of its own. A plug-in for which it raises is broken."""
    _plugin_checks.append(check)


def problems() -> list[str]:
    """A message in lower case for each broken plug-in, which names it.

    Broken panels or commands are listed once `interface_module` has been asked for them.
    """
    _models.found()
    return list(_problems.values())


def model_named(name: object) -> Model:
    """The model with this name. Raises MissingModelError, which says what is needed, if there is none."""
    if not isinstance(name, str):
        raise InputError(f"a model is given by its name, such as {DEFAULT_MODEL!r}, not as {quoted(name)}")
    if name in MODELS:
        return MODELS[name]
    if problem := _problems.get((name, "model")):
        raise MissingModelError(f"this needs the model {quoted(name)}, but {problem}")
    raise MissingModelError(
        f"unknown model {quoted(name)}: this needs its plug-in, which is not installed{suggestion(name, MODELS)}"
    )


def _exists(module: str) -> bool:
    package = module.rpartition(".")[0]
    return (not package or _exists(package)) and find_spec(module) is not None


def interface_module(model: Model, part: Literal["panels", "commands", "colourings"]) -> ModuleType | None:
    """The module that adds that part of the model's interface, or None if it has none or a plug-in's is broken."""
    if (model.name, part) in _problems:
        return None
    name = f"{model.home.interface}.{part}"
    with guarding(model.name, part):
        if _exists(name):
            return import_module(name)
    return None
