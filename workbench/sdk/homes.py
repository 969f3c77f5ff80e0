"""Where a model keeps what is not Python: its kernels, presets, specimens, trials and manual page."""

from __future__ import annotations

from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path


def _folder_of(package: str) -> Path:
    return Path(str(files(package)))


@dataclass(frozen=True)
class Home:
    """The places of one model's files. A folder among its resources that does not exist is taken as empty."""

    kernels: Path
    """The folder of its `.cl` files."""
    resources: Path
    """The folder that holds its `presets`, `specimens` and `trials` folders."""
    manual: Path
    """Its page of the manual, in Markdown."""
    interface: str
    """The package whose modules `panels` and `commands`, where they exist, add to the window and the command line."""

    @staticmethod
    def in_package(package: str) -> Home:
        """For a model in a package of its own, which holds it all. Call it as `Home.in_package(__package__)`."""
        folder = _folder_of(package)
        return Home(folder, folder, folder / "manual.md", package)

    @staticmethod
    def built_in(name: str) -> Home:
        """For a model of the workbench itself, whose folders are named as it is, with _ for a hyphen."""
        folder = name.replace("-", "_")
        return Home(
            _folder_of("workbench.kernels") / folder,
            _folder_of("workbench.resources") / folder,
            _folder_of("workbench.manual") / f"{name}.md",
            f"workbench.ui.models.{folder}",
        )

    @property
    def presets(self) -> Path:
        """Its scenarios, each as NAME.toml, with NAME.png as its picture."""
        return self.resources / "presets"

    @property
    def lessons(self) -> Path:
        """The scenarios that Help → Lessons lists, each as NAME.toml."""
        return self.resources / "lessons"

    @property
    def specimens(self) -> Path:
        """The cells that a new user's library starts with, each as NAME.json."""
        return self.resources / "specimens"

    @property
    def trials(self) -> Path:
        """The short runs that a device must get right, each as a scenario NAME.toml with its results in NAME.json."""
        return self.resources / "trials"
