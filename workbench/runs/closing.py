"""How a run gives back its memory, whether it is closed or only forgotten."""

import sys
from typing import NoReturn, TypeVar

from workbench.device.heap import return_freed_memory
from workbench.errors import InputError

_Closable = TypeVar("_Closable", bound="Closable")


class Closable:
    def close(self) -> None:
        """Frees the world and its history now. It is not saved, and cannot be used again."""
        vars(self).clear()
        self.__class__ = _Closed
        return_freed_memory()

    def __enter__(self: _Closable) -> _Closable:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __del__(self) -> None:
        if not sys.is_finalizing():
            self.close()


class _Closed(Closable):
    def __repr__(self) -> str:
        return "<closed run>"

    def __getattr__(self, name: str) -> NoReturn:
        # A notebook asks every object for methods such as `_repr_html_`.
        if name.startswith("_"):
            raise AttributeError(name)
        raise InputError(f"this run has been closed, so {name} cannot be used")
