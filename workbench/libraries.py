"""A folder of the user's own files, each named as the user named it."""

import re
from pathlib import Path

from workbench.errors import InputError, quoted
from workbench.files import write_text, writing

_LONGEST_NAME = 60
_UNFIT_FOR_A_FILE = re.compile(r'[<>:"/\\|?*\x00-\x1f]|^\.')


class NamedFiles:
    def __init__(self, folder: Path, suffix: str, noun: str) -> None:
        self.folder, self._suffix, self._noun = folder, suffix, noun

    def names(self) -> list[str]:
        return sorted((path.stem for path in self.folder.glob(f"[!.]*{self._suffix}")), key=str.casefold)

    def path(self, name: str) -> Path:
        return self.folder / f"{name}{self._suffix}"

    def _new_path(self, name: str) -> Path:
        if not name.strip() or len(name) > _LONGEST_NAME or _UNFIT_FOR_A_FILE.search(name):
            raise InputError(f'a name has 1 to {_LONGEST_NAME} characters, no dot first and none of < > : " / \\ | ? *')
        if self.path(name).exists():
            raise InputError(f"there is already a {self._noun} named {quoted(name)}")
        return self.path(name)

    def free_name(self, wanted: str) -> str:
        wanted = _UNFIT_FOR_A_FILE.sub("", wanted)[: _LONGEST_NAME - 6]
        names = (f"{wanted} ({number})" if number > 1 else wanted for number in range(1, len(self.names()) + 2))
        return next(name for name in names if not self.path(name).exists())

    def add_text(self, name: str, text: str) -> None:
        with writing(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
        write_text(self._new_path(name), text)

    def rename(self, old: str, new: str) -> None:
        with writing(self.path(old)):
            self.path(old).rename(self._new_path(new))

    def remove(self, name: str) -> None:
        with writing(self.path(name)):
            self.path(name).unlink()
