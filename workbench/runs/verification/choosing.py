"""Chooses the device for a model: the one that suits it best among those that pass its trials."""

import logging
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import pyopencl as cl

from workbench.device.device import Device, name_of
from workbench.device.discovery import INSTALL_ADVICE, candidates_for, list_devices, open_once, refuse_if_forked
from workbench.errors import DeviceError, InputError
from workbench.models.registry import MODELS
from workbench.runs.verification.verdicts import examine, is_settled_here, known_verdict
from workbench.sdk.model import Model

DeviceChoice = Device | str | int | Callable[[Model], Device] | None
"""A number, `cpu`, `gpu` or part of a name; None for the best; an open device; or a function that chooses one."""

SWITCH = "MICROCOSM_TRIALS"
"""With this variable set to `off`, devices are used untried. It is for tests, and for work on a model's rules."""
LOG = logging.getLogger("workbench.devices")
"""It warns of each device that is passed over."""

_choosing = threading.Lock()
"""Threads that begin together wait for one verdict."""
_told: set[str] = set()


@dataclass(frozen=True)
class Choice:
    device: Device
    notices: list[str]
    """A message in lower case for each better device that was passed over."""


def _is_to_be_tried(model: Model) -> bool:
    """Another process finds a model by its name, so one that is not installed cannot be tried."""
    return os.environ.get(SWITCH) != "off" and model.name in MODELS


def _open_verified(candidate: cl.Device, model: Model) -> Device:
    if _is_to_be_tried(model):
        verdict = known_verdict(candidate, model) or examine(candidate, model)
        if verdict.problem:
            raise DeviceError(verdict.problem)
    return open_once(candidate)


def _called(device: cl.Device) -> str:
    """Two cards of one make differ only in their numbers."""
    return f"device {list_devices().index(device)}, {name_of(device)}"


def _first_that_works(candidates: list[cl.Device], model: Model) -> Choice:
    problems: list[tuple[str, str]] = []
    for candidate in candidates:
        try:
            device = _open_verified(candidate, model)
        except DeviceError as error:
            problems.append((_called(candidate), str(error)))
        else:
            ending = f"{model.title} runs on {_called(candidate)}. `microcosm devices --verify` tries them again"
            return Choice(device, [f"{name}, was passed over, as {problem}. {ending}" for name, problem in problems])
    listed = "; or on ".join(f"{name}, as {problem}" for name, problem in problems)
    advice = "choose another device" if len(candidates) < len(list_devices()) else INSTALL_ADVICE
    raise DeviceError(f"the model {model.name} cannot run on {listed}; {advice}")


def choose_device(model: Model, wanted: str | int | None = None, *, favourite: str | int = "", turn: int = 0) -> Choice:
    """The best device for the model among those that match `wanted`. One that does not match is never used.

    A `favourite` goes before them all, if it is there. Several processes on one host give different `turn`s, and
    so take its GPUs in turn.
    """
    candidates = candidates_for(wanted, prefer_cpu=not model.suits_gpu, turn=turn)
    if favourite != "":
        with suppress(InputError):
            candidates = list(dict.fromkeys([*candidates_for(favourite), *candidates]))
    with _choosing:
        failed_before = [one for one in candidates if _is_to_be_tried(model) and _may_have_recovered(one, model)]
        try:
            return _first_that_works(candidates, model)
        except DeviceError:
            # With nothing else to use, an old verdict must not be the last word.
            if all(examine(candidate, model).problem for candidate in failed_before):
                raise
        return _first_that_works(candidates, model)


def _may_have_recovered(candidate: cl.Device, model: Model) -> bool:
    verdict = known_verdict(candidate, model)
    return verdict is not None and bool(verdict.problem) and not is_settled_here(candidate, model)


def warn_once(notice: str) -> None:
    if notice not in _told:
        _told.add(notice)
        LOG.warning("%s", notice)


def device_for(model: Model, wanted: DeviceChoice = None) -> Device:
    """As `choose_device`, with its notices logged. A device that is already open is taken as it is."""
    refuse_if_forked()
    if isinstance(wanted, Device):
        return wanted
    if callable(wanted):
        return wanted(model)
    choice = choose_device(model, wanted)
    for notice in choice.notices:
        warn_once(notice)
    return choice.device
