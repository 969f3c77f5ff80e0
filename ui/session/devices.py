"""Which device the window gives to each model."""

from collections.abc import Callable

from workbench.device.device import Device
from workbench.runs.verification.choosing import Choice, choose_device
from workbench.sdk.model import Model

from .settings import Settings


def _setting_of(model: Model) -> str:
    """A GPU that was chosen for the other models must not take one that belongs on the CPU."""
    return "device" if model.suits_gpu else f"device for {model.name}"


class DeviceChooser:
    def __init__(self, settings: Settings, wanted: str | None, tell: Callable[[str], None]) -> None:
        """`wanted` is the device that the command line named. `tell` shows a message, from any thread."""
        self._settings = settings
        self._wanted = wanted
        self._tell = tell
        self._picked: dict[str, int] = {}
        """The numbers of those that the user has picked since, which unlike names tell two cards of one make apart."""
        self._told: set[str] = set()

    def pick(self, model: Model, number: int, name: str) -> None:
        """The user has chosen this device for the model, and for those like it."""
        self._picked[_setting_of(model)] = number
        self._settings.set(_setting_of(model), name)

    def choose(self, model: Model) -> Device:
        """The one that was asked for; else the one chosen last time, if it is there and passes; else the best.

        It may have to try a device, so call it off the window's thread.
        """
        choice = self._choice_for(model)
        for notice in choice.notices:
            if notice not in self._told:
                self._told.add(notice)
                self._tell(notice)
        return choice.device

    def _choice_for(self, model: Model) -> Choice:
        setting = _setting_of(model)
        if setting not in self._picked and self._wanted is not None:
            return choose_device(model, self._wanted)
        return choose_device(model, favourite=self._picked.get(setting, self._settings.get(setting, "")))
